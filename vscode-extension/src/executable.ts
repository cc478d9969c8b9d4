/** Locates the `treewright` executable and verifies that it runs. */

import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { promisify } from "node:util";
import * as vscode from "vscode";
import type { Executable } from "vscode-languageclient/node";

const EXECUTABLE_NAME = process.platform === "win32" ? "treewright.exe" : "treewright";
const VERSION_CHECK_TIMEOUT_MS = 30_000;

/**
 * Returns the executable that `treewright.server.path` specifies, else the bundled one, else the
 * one on the PATH. Throws an error with instructions for the user if it cannot be run.
 */
export async function findExecutable(context: vscode.ExtensionContext): Promise<Executable> {
  // In an untrusted workspace VS Code returns the user-level value, not the workspace's.
  const configuration = vscode.workspace.getConfiguration("treewright");
  const configuredPath = configuration.get("server.path", "").trim();
  const isConfigured = configuredPath !== "";
  const bundledPath = context.asAbsolutePath(`dist/${EXECUTABLE_NAME}`);
  const defaultCommand = existsSync(bundledPath) ? bundledPath : EXECUTABLE_NAME;
  const command = isConfigured ? configuredPath.replace(/^~(?=[/\\])/, homedir) : defaultCommand;
  // A relative command is resolved against `cwd`, which therefore must be a trusted directory.
  const workspaceFolder = vscode.workspace.isTrusted
    ? vscode.workspace.workspaceFolders?.[0]
    : undefined;
  const cwd = workspaceFolder && isConfigured ? workspaceFolder.uri.fsPath : context.extensionPath;
  try {
    await promisify(execFile)(command, ["--version"], { cwd, timeout: VERSION_CHECK_TIMEOUT_MS });
  } catch (cause) {
    const message = isConfigured
      ? `Treewright cannot run “${configuredPath}”. Correct the setting treewright.server.path, ` +
        "or clear it to use the bundled server."
      : "Treewright found no server that runs on this computer. Install one with " +
        "“cargo install --path .” in Treewright's source directory, or set treewright.server.path.";
    throw new Error(message, { cause });
  }
  return { command, args: ["lsp"], options: { cwd } };
}
