/** The extension host's side of the search view: runs its searches and keeps their history. */

import * as vscode from "vscode";
import { type Location, LSPErrorCodes, ResponseError } from "vscode-languageclient/node";

import { getDocumentFormat } from "../languages";
import { searchRequest, treeRequest } from "../protocol";
import type { Server } from "../server";
import { getErrorMessage, loadPage } from "../webview";
import { openLocation } from "./locations";
import type { HostMessage, SearchInput, WebviewMessage } from "./messages";
import { openScriptForQuery } from "./rewrite";
import { saveAsLint } from "./saveLint";

const HISTORY_KEY = "searchHistory";
const MAX_HISTORY_LENGTH = 50;

/** The time without an edit to a corpus after which the search is repeated. */
const REFRESH_DELAY_MS = 300;

export class SearchPanel implements vscode.Disposable {
  /** The last content of the view's form. */
  input: SearchInput | undefined;
  /** The corpus file that was active last, whose corpus gets a saved lint. */
  corpusFileUri: vscode.Uri | undefined;
  private panel: vscode.WebviewPanel | undefined;
  /** The query that a webview gets when it has loaded. */
  private initialQuery = "";
  private searchId = 0;
  private cancellation = new vscode.CancellationTokenSource();
  private refreshTimer: NodeJS.Timeout | undefined;
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly server: Server,
  ) {
    this.recordActiveEditor(vscode.window.activeTextEditor);
    this.subscriptions = vscode.Disposable.from(
      vscode.window.onDidChangeActiveTextEditor(this.recordActiveEditor),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (getDocumentFormat(document)) {
          this.scheduleRefresh();
        }
      }),
      server.onDidChangeState(this.scheduleRefresh),
      server.onSearchProgress(({ searchId, hits }) => {
        if (searchId === this.searchId && !this.cancellation.token.isCancellationRequested) {
          this.postMessage({ kind: "progress", hits });
        }
      }),
    );
  }

  dispose(): void {
    this.subscriptions.dispose();
    this.panel?.dispose();
  }

  /** Shows the view, and searches for `query` or else for the last query. */
  show(query = this.input?.query ?? ""): void {
    this.initialQuery = query;
    void this.addToHistory(query);
    if (this.panel) {
      this.panel.reveal();
      this.postMessage({ kind: "query", query });
      return;
    }
    const { Beside } = vscode.ViewColumn;
    const options = { retainContextWhenHidden: true };
    this.panel = vscode.window.createWebviewPanel("treewright.search", "Search", Beside, options);
    this.panel.webview.onDidReceiveMessage((message: WebviewMessage) =>
      this.handleMessage(message).catch((error: unknown) =>
        vscode.window.showErrorMessage(getErrorMessage(error)),
      ),
    );
    let wasVisible = true;
    this.panel.onDidChangeViewState(({ webviewPanel: { visible } }) => {
      if (visible && !wasVisible) {
        this.scheduleRefresh();
      }
      wasVisible = visible;
    });
    this.panel.onDidDispose(() => {
      this.panel = undefined;
      this.cancellation.cancel();
    });
    const resourceRoot = vscode.Uri.joinPath(this.context.extensionUri, "dist/search-view");
    loadPage(this.panel.webview, resourceRoot, "Search");
  }

  private readonly recordActiveEditor = (editor: vscode.TextEditor | undefined): void => {
    if (editor && getDocumentFormat(editor.document)) {
      this.corpusFileUri = editor.document.uri;
    }
  };

  private readonly scheduleRefresh = (): void => {
    clearTimeout(this.refreshTimer);
    this.refreshTimer = setTimeout(() => void this.runSearch(), REFRESH_DELAY_MS);
  };

  private async handleMessage(message: WebviewMessage): Promise<void> {
    const input = this.input ?? { query: "", enhanced: false };
    switch (message.kind) {
      case "ready":
        this.postMessage({ kind: "history", queries: this.getHistory() });
        this.postMessage({ kind: "query", query: this.initialQuery });
        return;
      case "search":
        this.input = message.input;
        this.initialQuery = message.input.query;
        return this.runSearch();
      case "remember":
        return this.addToHistory(input.query);
      case "rewrite":
        return openScriptForQuery(input.query);
      case "saveLint":
        return saveAsLint(this.server, input, this.corpusFileUri);
      case "open":
        return openLocation(message.location);
      case "tree":
        return this.sendTree(message.requestId, message.location);
    }
  }

  /** Cancels the running search, and starts one for the current input. */
  private async runSearch(): Promise<void> {
    this.cancellation.cancel();
    if (!this.panel?.visible || !this.input?.query.trim()) {
      return;
    }
    const cancellation = (this.cancellation = new vscode.CancellationTokenSource());
    const params = { ...this.input, searchId: ++this.searchId };
    const message = await this.server.sendRequest(searchRequest, params, cancellation.token).then(
      (result): HostMessage => ({ kind: "result", result }),
      (error: unknown): HostMessage | undefined =>
        error instanceof ResponseError && error.code === LSPErrorCodes.ContentModified
          ? undefined
          : { kind: "notice", text: getErrorMessage(error) },
    );
    if (cancellation.token.isCancellationRequested) {
      return;
    }
    // A progress notification may still arrive, and must not replace the result.
    this.searchId++;
    if (message) {
      this.postMessage(message);
    } else {
      this.scheduleRefresh();
    }
  }

  private async sendTree(requestId: number, { uri, range }: Location): Promise<void> {
    const params = { textDocument: { uri }, position: range.start };
    const view = await this.server.sendRequest(treeRequest, params);
    this.postMessage({ kind: "tree", requestId, picture: view?.annotated });
  }

  private getHistory(): string[] {
    return this.context.workspaceState.get<string[]>(HISTORY_KEY, []);
  }

  private async addToHistory(query: string): Promise<void> {
    if (query.trim()) {
      const queries = [...new Set([query, ...this.getHistory()])].slice(0, MAX_HISTORY_LENGTH);
      this.postMessage({ kind: "history", queries });
      await this.context.workspaceState.update(HISTORY_KEY, queries);
    }
  }

  private postMessage(message: HostMessage): void {
    void this.panel?.webview.postMessage(message);
  }
}
