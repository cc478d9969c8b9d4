/** The command that turns a selection, pasted text or a text file into new sentences. */

import * as vscode from "vscode";
import type { Range, WorkspaceEdit } from "vscode-languageclient/node";

import { getDocumentFormat } from "./languages";
import type { Server } from "./server";
import type { StatusStore } from "./statusStore";

const TITLE = "Add Sentences from Text";
const STANDARD_EXTENSIONS = ["wca", "mrg", "ptb", "tree", "psd", "conllu"];

/**
 * In a corpus file, converts the text at the selection, or else appends a text file that the user
 * picks. In any other file, appends the selection or the whole text to a corpus file.
 */
export async function addSentences(server: Server, statusStore: StatusStore): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!editor) {
    throw new Error("Open a corpus file or a text file first.");
  }
  const { document, selection } = editor;
  if (getDocumentFormat(document) === undefined) {
    const text = document.getText(selection.isEmpty ? undefined : selection);
    const target = await pickCorpusFile(statusStore);
    return target && appendText(server, target, text);
  }
  const { start, end } = selection;
  const range = {
    start: { line: start.line, character: start.character },
    end: { line: end.line, character: end.character },
  };
  if (!(await insertSentences(server, document.uri, range))) {
    const [source] = (await vscode.window.showOpenDialog({ title: TITLE, openLabel: "Add" })) ?? [];
    if (source) {
      const text = (await vscode.workspace.openTextDocument(source)).getText();
      await appendText(server, document.uri, text);
    }
  }
}

async function appendText(server: Server, uri: vscode.Uri, text: string): Promise<void> {
  if (!(await insertSentences(server, uri, text))) {
    throw new Error("The text has no words.");
  }
}

/** Writes the sentences of `source` into the file at `uri`. Returns whether there were any. */
async function insertSentences(
  server: Server,
  uri: vscode.Uri,
  source: string | Range,
): Promise<boolean> {
  const editor = await vscode.window.showTextDocument(uri);
  const command = "treewright.server.addSentences";
  const result = await server.executeCommand(command, uri.toString(), source);
  if (result === null) {
    return false;
  }
  const edit = await server.convertEdit(result as WorkspaceEdit);
  const [first] = edit.get(uri);
  if (first && (await vscode.workspace.applyEdit(edit))) {
    const { document } = editor;
    const separatorLength = first.newText.length - first.newText.trimStart().length;
    const start = document.positionAt(document.offsetAt(first.range.start) + separatorLength);
    editor.selection = new vscode.Selection(start, start);
    editor.revealRange(editor.selection, vscode.TextEditorRevealType.AtTop);
  }
  return true;
}

async function pickCorpusFile(statusStore: StatusStore): Promise<vscode.Uri | undefined> {
  const extensions = [...STANDARD_EXTENSIONS, ...statusStore.collectExtensions()];
  const uris = await vscode.workspace.findFiles(`**/*.{${extensions.join(",")}}`);
  if (uris.length === 0) {
    throw new Error("The workspace has no corpus file to add the sentences to.");
  }
  const items = uris.map((uri) => ({ label: vscode.workspace.asRelativePath(uri), uri }));
  items.sort((left, right) => left.label.localeCompare(right.label));
  const options = { title: TITLE, placeHolder: "The corpus file that gets the sentences" };
  return (await vscode.window.showQuickPick(items, options))?.uri;
}
