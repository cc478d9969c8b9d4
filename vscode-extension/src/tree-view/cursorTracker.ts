/** Tracks the position whose sentence the tree view shows. */

import * as vscode from "vscode";
import type { Location } from "vscode-languageclient/node";

import { getDocumentFormat } from "../languages";

export interface Cursor {
  document: vscode.TextDocument;
  position: vscode.Position;
}

export class CursorTracker implements vscode.Disposable {
  cursor: Cursor | undefined;
  private readonly subscription: vscode.Disposable;
  /**
   * The selection after the last action of the panel. It is not tracked as a cursor movement, which
   * would replace the tree that the user is working on.
   */
  private ownSelection: vscode.Location | undefined;
  private pendingActionCount = 0;

  /** `onMove` is called when the user moves the cursor in a corpus file. */
  constructor(private readonly onMove: () => void) {
    this.subscription = vscode.Disposable.from(
      vscode.window.onDidChangeActiveTextEditor(this.trackCursor),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => {
        if (textEditor === vscode.window.activeTextEditor) {
          this.trackCursor(textEditor);
        }
      }),
    );
    // The active editor is last, so that it takes precedence.
    for (const editor of [...vscode.window.visibleTextEditors, vscode.window.activeTextEditor]) {
      this.trackCursor(editor);
    }
  }

  dispose(): void {
    this.subscription.dispose();
  }

  /** Selects the text at `location` without moving the focus, and returns its editor. */
  selectLocation({ uri, range: { start, end } }: Location): Promise<vscode.TextEditor> {
    const selection = new vscode.Range(start.line, start.character, end.line, end.character);
    return this.runInEditor(vscode.Uri.parse(uri), selection, () => Promise.resolve());
  }

  /**
   * Shows the document at `uri` with `selection`, calls `action` on its editor, and returns that
   * editor. Cursor movements are ignored in the meantime.
   */
  async runInEditor(
    uri: vscode.Uri,
    selection: vscode.Range | undefined,
    action: (editor: vscode.TextEditor) => Promise<void>,
  ): Promise<vscode.TextEditor> {
    const editors = vscode.window.visibleTextEditors;
    const neighbour =
      editors.find(({ document }) => document.uri.toString() === uri.toString()) ??
      editors.find(({ document }) => document === this.cursor?.document) ??
      editors[0];
    const viewColumn = neighbour?.viewColumn ?? vscode.ViewColumn.Beside;
    // A preview editor could replace the tracked document, and close it.
    const options = { selection, viewColumn, preserveFocus: true, preview: false };
    this.pendingActionCount++;
    try {
      const editor = await vscode.window.showTextDocument(uri, options);
      await action(editor);
      this.ownSelection = new vscode.Location(uri, selection ?? editor.selection);
      return editor;
    } finally {
      this.pendingActionCount--;
    }
  }

  /** Records the cursor of `editor` if it shows a corpus file. */
  private readonly trackCursor = (editor: vscode.TextEditor | undefined): void => {
    if (!editor || !getDocumentFormat(editor.document) || this.pendingActionCount > 0) {
      return;
    }
    const { document, selection } = editor;
    const isSameFile = this.ownSelection?.uri.toString() === document.uri.toString();
    if (!isSameFile || !this.ownSelection?.range.isEqual(selection)) {
      this.ownSelection = undefined;
      this.cursor = { document, position: selection.active };
      this.onMove();
    }
  };
}
