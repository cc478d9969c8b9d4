/** Makes Enter confirm a name that was typed after a `_` placeholder. */

import * as vscode from "vscode";

import { getDocumentFormat } from "./languages";

/** A field that is `_`, followed by the first typed character. */
const NAME_START = /[\s(]_[\p{L}\p{N}]$/u;
const NAME_AFTER_PLACEHOLDER = /^_\S+$/;
const LINE_BREAK = /^\r?\n[ \t]*$/;

/**
 * Removes the placeholder and the line break when Enter follows such a name. Accepting a suggestion
 * has the same result, but Enter may arrive before the suggestions do.
 */
export function registerPlaceholderReplacement(): vscode.Disposable {
  let previousText = "";
  let placeholderStart: vscode.Position | undefined;
  return vscode.workspace.onDidChangeTextDocument(({ document, contentChanges, reason }) => {
    const editor = vscode.window.activeTextEditor;
    const [change] = contentChanges;
    if (!change || editor?.document !== document || !getDocumentFormat(document)) {
      return;
    }
    const { start } = change.range;
    const textBefore = document.lineAt(start.line).text.slice(0, start.character);
    // An underscore that was just typed is the start of a name, not a placeholder.
    const followsTypedUnderscore = previousText === "_";
    previousText = change.text;
    if (
      reason !== undefined ||
      contentChanges.length > 1 ||
      placeholderStart?.line !== start.line
    ) {
      placeholderStart = undefined;
    }
    if (textBefore.endsWith("_") && NAME_START.test(textBefore + change.text)) {
      placeholderStart = followsTypedUnderscore ? undefined : start.translate(0, -1);
    } else if (placeholderStart && LINE_BREAK.test(change.text)) {
      if (NAME_AFTER_PLACEHOLDER.test(textBefore.slice(placeholderStart.character))) {
        const lineBreakEnd = document.positionAt(change.rangeOffset + change.text.length);
        deleteRanges(editor, [
          new vscode.Range(placeholderStart, placeholderStart.translate(0, 1)),
          new vscode.Range(start, lineBreakEnd),
        ]);
      }
      placeholderStart = undefined;
    }
  });
}

function deleteRanges(editor: vscode.TextEditor, ranges: vscode.Range[]): void {
  void editor.edit((builder) => {
    for (const range of ranges) {
      builder.delete(range);
    }
  });
}
