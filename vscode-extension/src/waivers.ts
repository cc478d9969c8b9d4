/** Prompts for the reason of a waiver, because LSP has no request for text input. */

import * as vscode from "vscode";
import type { ExecuteCommandSignature } from "vscode-languageclient/node";

/**
 * Middleware that appends the user's reason to `args` if `command` is the server's waive command
 * and has none. If the user dismisses the prompt, `next` is not called and nothing is waived.
 */
export async function promptForWaiverReason(
  command: string,
  args: unknown[],
  next: ExecuteCommandSignature,
): Promise<unknown> {
  if (command !== "treewright.server.waive" || args.length > 1) {
    return next(command, args);
  }
  const reason = await vscode.window.showInputBox({
    title: "Waive Finding",
    prompt: "Why is this annotation correct? The reason is stored in treewright-waivers.toml.",
    ignoreFocusOut: true,
    validateInput: (text) => (text.trim() === "" ? "A waiver needs a reason." : undefined),
  });
  return reason === undefined ? undefined : next(command, [...args, reason]);
}
