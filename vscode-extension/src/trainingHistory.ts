/** Accumulates the statuses of a corpus's latest training run. */

import type { Status } from "./protocol";

/** A history of this length exceeds the plot's resolution, and is downsampled. */
const MAX_HISTORY_LENGTH = 400;

/** Returns `history` with `status` appended, or only `status` if it starts a new training run. */
export function appendToHistory(history: readonly Status[], status: Status): Status[] {
  const latest = history.at(-1);
  const hasRestarted = latest?.state === "ready" && status.state === "training";
  if (!latest || hasRestarted || status.epochs < latest.epochs || status.rules !== latest.rules) {
    return [status];
  }
  const retained = history.length < MAX_HISTORY_LENGTH ? history : downsampleHistory(history);
  return [...retained, status];
}

/** Returns every second status of `history`, and each one at which epsilon changes. */
function downsampleHistory(history: readonly Status[]): Status[] {
  return history.filter(
    (status, index) => index % 2 === 0 || status.epsilon !== history[index - 1]?.epsilon,
  );
}
