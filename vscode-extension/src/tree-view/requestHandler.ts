/** Serves the webview's requests with the language server and the text editor. */

import * as vscode from "vscode";
import type { Position, TextDocumentPositionParams } from "vscode-languageclient/node";

import {
  editRequest,
  type EditParams,
  labelsRequest,
  nextUnfinishedRequest,
  targetsRequest,
  treeRequest,
} from "../protocol";
import type { Server } from "../server";
import type { Cursor, CursorTracker } from "./cursorTracker";
import type { HostRequests, ViewMessage } from "./messages";

const NO_SENTENCE_TEXT = "Put the cursor in a sentence to see its tree.";
const GROUP_ORDINALS = [
  "First",
  "Second",
  "Third",
  "Fourth",
  "Fifth",
  "Sixth",
  "Seventh",
  "Eighth",
];

export class RequestHandler implements HostRequests {
  constructor(
    private readonly server: Server,
    private readonly tracker: CursorTracker,
    private readonly panel: vscode.WebviewPanel,
  ) {}

  readonly targets: HostRequests["targets"] = (params) =>
    this.server.sendRequest(targetsRequest, params);

  readonly labels: HostRequests["labels"] = (params) =>
    this.server.sendRequest(labelsRequest, params);

  readonly save: HostRequests["save"] = async () => this.requireCursor().document.save();

  readonly edit: HostRequests["edit"] = async (params) => {
    const { document } = this.requireCursor();
    const { documentChanges = [], ...effect } = await this.server.sendRequest(editRequest, params);
    const edit = new vscode.WorkspaceEdit();
    for (const { range, newText } of documentChanges.flatMap((change) =>
      "edits" in change ? change.edits : [],
    )) {
      edit.replace(
        document.uri,
        new vscode.Range(toPosition(range.start), toPosition(range.end)),
        newText,
      );
    }
    const { uri, version } = params.textDocument;
    const isCurrent = document.uri.toString() === uri && document.version === version;
    if (!isCurrent || (edit.size > 0 && !(await vscode.workspace.applyEdit(edit)))) {
      throw new Error("The document has changed or is read-only, so nothing was done.");
    }
    this.tracker.cursor = { document, position: toPosition(getSentencePosition(params)) };
    return { effect, message: await this.fetchView() };
  };

  readonly nextUnfinished: HostRequests["nextUnfinished"] = async () => {
    const location = await this.server.sendRequest(
      nextUnfinishedRequest,
      toParams(this.requireCursor()),
    );
    if (!location) {
      return null;
    }
    const { document } = await this.tracker.selectLocation(location);
    this.tracker.cursor = { document, position: toPosition(location.range.start) };
    return this.fetchView();
  };

  /** Runs VS Code's `command` on the tracked document, and shows the sentence that it changes. */
  readonly history: HostRequests["history"] = async (command) => {
    const { document } = this.requireCursor();
    const subscription = vscode.workspace.onDidChangeTextDocument((event) => {
      const [firstStart] = event.contentChanges
        .map(({ range }) => range.start)
        .sort((left, right) => left.compareTo(right));
      if (event.document === document && firstStart) {
        this.tracker.cursor = { document, position: firstStart };
      }
    });
    try {
      await this.tracker.runInEditor(document.uri, undefined, async ({ viewColumn }) => {
        // The command acts on the focused editor. As one batch, no key press can come in between.
        const commands = [
          getFocusCommand(viewColumn),
          command,
          getFocusCommand(this.panel.viewColumn),
        ];
        await vscode.commands.executeCommand("runCommands", { commands });
      });
    } finally {
      subscription.dispose();
    }
    return this.fetchView();
  };

  /** Returns the sentence at the tracked position. */
  async fetchView(): Promise<ViewMessage> {
    const { cursor } = this.tracker;
    if (!cursor || cursor.document.isClosed) {
      return { kind: "notice", text: NO_SENTENCE_TEXT };
    }
    const params = toParams(cursor);
    const view = await this.server.sendRequest(treeRequest, params);
    return view
      ? { kind: "sentence", view, cursor: params.position }
      : { kind: "notice", text: NO_SENTENCE_TEXT };
  }

  private requireCursor(): Cursor {
    if (!this.tracker.cursor) {
      throw new Error(NO_SENTENCE_TEXT);
    }
    return this.tracker.cursor;
  }
}

function getSentencePosition({ operation }: EditParams): Position {
  return "node" in operation ? operation.node : operation.first;
}

function toPosition({ line, character }: Position): vscode.Position {
  return new vscode.Position(line, character);
}

function toParams({ document, position: { line, character } }: Cursor): TextDocumentPositionParams {
  return { textDocument: { uri: document.uri.toString() }, position: { line, character } };
}

/** Returns the command that focuses the editor group in `viewColumn`. */
function getFocusCommand(viewColumn: vscode.ViewColumn | undefined): string {
  return `workbench.action.focus${GROUP_ORDINALS[(viewColumn ?? 1) - 1] ?? "Last"}EditorGroup`;
}
