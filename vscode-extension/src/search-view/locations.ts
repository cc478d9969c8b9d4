/** Shows a location that the server has returned. */

import * as vscode from "vscode";
import type { Location, Range } from "vscode-languageclient/node";

export function toEditorRange({ start, end }: Range): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}

/** Returns the column of a visible text editor, so that opening a file does not cover the view. */
export function getTextColumn(): vscode.ViewColumn {
  const columns = vscode.window.visibleTextEditors.map((editor) => editor.viewColumn);
  return columns.find(Boolean) ?? vscode.ViewColumn.One;
}

export async function openLocation({ uri, range }: Location): Promise<void> {
  const options = { viewColumn: getTextColumn(), selection: toEditorRange(range) };
  await vscode.window.showTextDocument(vscode.Uri.parse(uri), options);
}
