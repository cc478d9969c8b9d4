/** Adds a query to `treewright.toml` as a project lint. */

import * as vscode from "vscode";

import { saveLintRequest } from "../protocol";
import type { Server } from "../server";

/** Prompts for a code and a message, and saves the lint for the corpus of `corpusFileUri`. */
export async function saveAsLint(
  server: Server,
  { query, enhanced }: { query: string; enhanced: boolean },
  corpusFileUri: vscode.Uri | undefined,
): Promise<void> {
  const options = { title: "Save as Lint", ignoreFocusOut: true };
  const code = await vscode.window.showInputBox({
    ...options,
    prompt: "The code of the findings",
    placeHolder: "project/two-subjects",
  });
  const message =
    code &&
    (await vscode.window.showInputBox({
      ...options,
      prompt: "The message of the findings. {name} is replaced by a named node.",
    }));
  if (!code || !message) {
    return;
  }
  const params = { uri: corpusFileUri?.toString() ?? null, code, query, message, enhanced };
  const { edit = {}, command } = await server.sendRequest(saveLintRequest, params);
  if (!(await vscode.workspace.applyEdit(await server.convertEdit(edit)))) {
    throw new Error("Cannot edit treewright.toml.");
  }
  if (command) {
    const commandArguments: unknown[] = command.arguments ?? [];
    await vscode.commands.executeCommand(command.command, ...commandArguments);
  }
  const reminder = command ? "" : " It takes effect when you save that file.";
  void vscode.window.showInformationMessage(`Added the lint to treewright.toml.${reminder}`);
}
