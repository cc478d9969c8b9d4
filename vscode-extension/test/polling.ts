/** Polls assertions, because the editor updates asynchronously. */

import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";

const TIMEOUT_MS = 90_000;
const POLL_INTERVAL_MS = 200;

/** Retries `operation` until it succeeds, and returns its result. Rethrows after `TIMEOUT_MS`. */
export async function waitUntil<Result>(operation: () => Promise<Result>): Promise<Result> {
  const deadline = Date.now() + TIMEOUT_MS;
  for (;;) {
    try {
      return await operation();
    } catch (error) {
      if (Date.now() > deadline) {
        throw error;
      }
      await setTimeout(POLL_INTERVAL_MS);
    }
  }
}

/** Waits until the result of `getText` matches `pattern`. */
export function waitForMatch(getText: () => Promise<string>, pattern: RegExp): Promise<void> {
  return waitUntil(async () => {
    assert.match(await getText(), pattern);
  });
}

/** Waits until the result of `getText` does not match `pattern`. */
export function waitForNoMatch(getText: () => Promise<string>, pattern: RegExp): Promise<void> {
  return waitUntil(async () => {
    assert.doesNotMatch(await getText(), pattern);
  });
}
