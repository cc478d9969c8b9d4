/** Saves a displayed tree as SVG or LaTeX. */

import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { copyFile, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";
import type { Location } from "vscode-languageclient/node";

import { findExecutable } from "../executable";
import { getDocumentFormat } from "../languages";
import type { Format } from "../protocol";
import { getErrorMessage } from "../webview";
import type { ExportMessage } from "./messages";

const SETTINGS_FILE_NAME = "treewright.toml";
const SOURCE_EXTENSIONS: Record<Format, string> = {
  wca: "wca",
  brackets: "mrg",
  conllu: "conllu",
  cdp: "cdp",
};

/** Prompts for a format and a path, by default beside `sourceDocument`, and writes the tree. */
export async function exportTree(
  context: vscode.ExtensionContext,
  { svg, sentence }: ExportMessage,
  sourceDocument: vscode.TextDocument | undefined,
): Promise<void> {
  // `convert` does not accept template grammars.
  const supportsLatex = sentence && sourceDocument && getDocumentFormat(sourceDocument) !== "cdp";
  const formatName = supportsLatex
    ? await vscode.window.showQuickPick(["SVG", "LaTeX"], { title: "Export Tree" })
    : "SVG";
  if (formatName === undefined) {
    return;
  }
  const [extension, content] =
    sentence && formatName === "LaTeX"
      ? ["tex", await convertToLatex(context, sentence)]
      : ["svg", svg];
  const sourceUri = sourceDocument?.uri;
  const defaultUri =
    sourceUri?.scheme === "file"
      ? vscode.Uri.joinPath(sourceUri, "..", `${path.parse(sourceUri.fsPath).name}.${extension}`)
      : undefined;
  const filters = { [formatName]: [extension] };
  const targetUri = await vscode.window.showSaveDialog({ defaultUri, filters });
  if (targetUri) {
    await vscode.workspace.fs.writeFile(targetUri, Buffer.from(content));
  }
}

/** Returns the output of `convert --to latex` for the current, possibly unsaved, text at `uri`. */
async function convertToLatex(
  context: vscode.ExtensionContext,
  { uri, range: { start, end } }: Location,
): Promise<string> {
  const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(uri));
  const text = document.getText(
    new vscode.Range(start.line, start.character, end.line, end.character),
  );
  const format = getDocumentFormat(document);
  if (!format) {
    throw new Error(`${document.fileName} is not a corpus file.`);
  }
  const { command, options } = await findExecutable(context);
  const temporaryDirectory = await mkdtemp(path.join(tmpdir(), "treewright-"));
  try {
    const inputPath = path.join(temporaryDirectory, `sentence.${SOURCE_EXTENSIONS[format]}`);
    await writeFile(inputPath, getColumnDeclaration(document) + text);
    const settingsPath = document.isUntitled ? undefined : findSettingsPath(document.fileName);
    if (settingsPath) {
      await copyFile(settingsPath, path.join(temporaryDirectory, SETTINGS_FILE_NAME));
    }
    const args = ["convert", inputPath, "--to", "latex"];
    return (await promisify(execFile)(command, args, { cwd: options?.cwd })).stdout;
  } catch (cause) {
    // A finding starts with a position in the temporary file, which is of no use to the user.
    const message = getErrorMessage(cause);
    const reason = /error\[.+?\]: (.*)/.exec(message)?.[1] ?? message;
    throw new Error(`The sentence cannot be exported as LaTeX. ${reason}`, { cause });
  } finally {
    await rm(temporaryDirectory, { recursive: true });
  }
}

/** Returns the first line of `document` if it declares CoNLL-U Plus columns, and otherwise "". */
function getColumnDeclaration(document: vscode.TextDocument): string {
  const { text } = document.lineAt(0);
  return /^#\s*global\.columns/.test(text) ? `${text}\n` : "";
}

/** Returns the nearest settings file above `childPath`. Settings such as `dialect` affect trees. */
function findSettingsPath(childPath: string): string | undefined {
  const directory = path.dirname(childPath);
  if (directory === childPath) {
    return undefined;
  }
  const settingsPath = path.join(directory, SETTINGS_FILE_NAME);
  return existsSync(settingsPath) ? settingsPath : findSettingsPath(directory);
}
