/** The extension host's side of the review view: fetches the changes, and applies a decision. */

import * as path from "node:path";
import { setTimeout } from "node:timers/promises";
import * as vscode from "vscode";
import type { Range } from "vscode-languageclient/node";

import { type Review, type ReviewBase, type ReviewChange, reviewRequest } from "../protocol";
import type { Server } from "../server";
import { getErrorMessage, loadPage } from "../webview";
import type { HostMessage, WebviewMessage } from "./messages";

/** Lets an edit reach the server before the request, and limits the requests during typing. */
const UPDATE_DELAY_MS = 100;

/** The other version of a file, and its name in the view. */
export interface NamedBase {
  name: string;
  base: ReviewBase;
}

export class ReviewPanel {
  private review: Review | undefined;
  private sentenceIndex = 0;
  private updateQueue = Promise.resolve();
  private isUpdateScheduled = false;
  private isDisposed = false;

  /** Opens a view of the changes from `base` to the file at `uri`. */
  static open(extensionUri: vscode.Uri, server: Server, uri: vscode.Uri, base: NamedBase): void {
    const title = `${base.name} ↔ ${path.basename(uri.fsPath)}`;
    const panel = vscode.window.createWebviewPanel(
      "treewright.review",
      title,
      vscode.ViewColumn.Beside,
      { retainContextWhenHidden: true },
    );
    new ReviewPanel(panel, server, uri, base).subscribe();
    loadPage(panel.webview, vscode.Uri.joinPath(extensionUri, "dist/review"), "Review");
  }

  private constructor(
    private readonly panel: vscode.WebviewPanel,
    private readonly server: Server,
    private readonly uri: vscode.Uri,
    private readonly base: NamedBase,
  ) {}

  private subscribe(): void {
    const comparedUris = [this.uri.toString(), "uri" in this.base.base && this.base.base.uri];
    const subscriptions = vscode.Disposable.from(
      this.panel.onDidChangeViewState(this.scheduleUpdate),
      this.server.onDidChangeState(this.scheduleUpdate),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (comparedUris.includes(document.uri.toString())) {
          this.scheduleUpdate();
        }
      }),
      this.panel.webview.onDidReceiveMessage((message: WebviewMessage) =>
        this.handleMessage(message).catch((error: unknown) => {
          void vscode.window.showErrorMessage(getErrorMessage(error));
        }),
      ),
    );
    this.panel.onDidDispose(() => {
      this.isDisposed = true;
      subscriptions.dispose();
    });
  }

  /** Schedules an update of the page, with at most one request in flight and one queued. */
  private readonly scheduleUpdate = (): void => {
    if (this.isUpdateScheduled) {
      return;
    }
    this.isUpdateScheduled = true;
    this.updateQueue = this.updateQueue.then(async () => {
      await setTimeout(UPDATE_DELAY_MS);
      this.isUpdateScheduled = false;
      const message = await this.fetchReview().catch((error: unknown): HostMessage => ({
        kind: "notice",
        text: getErrorMessage(error),
      }));
      if (!this.isDisposed) {
        void this.panel.webview.postMessage(message);
      }
    });
  };

  private async fetchReview(): Promise<HostMessage> {
    // The server knows the version only of an open document.
    await vscode.workspace.openTextDocument(this.uri);
    const review = await this.server.sendRequest(reviewRequest, {
      uri: this.uri.toString(),
      base: this.base.base,
      sentenceIndex: this.sentenceIndex,
    });
    this.review = review;
    const fileName = path.basename(this.uri.fsPath);
    return { kind: "review", review, baseName: this.base.name, fileName };
  }

  private async handleMessage(message: WebviewMessage): Promise<void> {
    if (message.kind === "ready" || message.kind === "selectSentence") {
      this.sentenceIndex = message.kind === "ready" ? this.sentenceIndex : message.index;
      this.scheduleUpdate();
      return;
    }
    const change = this.review?.selected?.changes[message.index];
    if (change) {
      await (message.kind === "takeBase" ? this.takeBase(change) : this.revealChange(change));
    }
  }

  private async revealChange({ range }: ReviewChange): Promise<void> {
    const editors = vscode.window.visibleTextEditors;
    const editor = editors.find(({ document }) => document.uri.toString() === this.uri.toString());
    if (editor) {
      const { viewColumn } = editor;
      const selection = convertRange(range);
      await vscode.window.showTextDocument(this.uri, {
        selection,
        viewColumn,
        preserveFocus: true,
      });
    }
  }

  private async takeBase({ edits, refusal }: ReviewChange): Promise<void> {
    if (refusal !== null) {
      throw new Error(refusal);
    }
    const version = this.review?.version;
    // A second key press before the next update must not apply the same edits again.
    this.review = undefined;
    const document = await vscode.workspace.openTextDocument(this.uri);
    if (document.version === version) {
      const edit = new vscode.WorkspaceEdit();
      for (const { range, newText } of edits) {
        edit.replace(this.uri, convertRange(range), newText);
      }
      await vscode.workspace.applyEdit(edit);
    }
    this.scheduleUpdate();
  }
}

function convertRange({ start, end }: Range): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}
