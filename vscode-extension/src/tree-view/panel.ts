/** The extension host's side of the tree view: creates the panel and serves its webview. */

import * as vscode from "vscode";

import { findCurrentEditor, getDocumentFormat } from "../languages";
import type { Server } from "../server";
import type { StatusStore } from "../statusStore";
import { getErrorMessage, loadPage } from "../webview";
import { CursorTracker } from "./cursorTracker";
import { exportTree } from "./export";
import type { HostMessage, WebviewMessage } from "./messages";
import { RequestHandler } from "./requestHandler";

const VIEW_TYPE = "treewright.tree";

/** Throttles requests during key repeat, and lets an edit reach the server before the request. */
const UPDATE_DELAY_MS = 50;

/** Registers the command that shows the singleton panel, and restores the panel after a reload. */
export function registerTreeView(
  context: vscode.ExtensionContext,
  server: Server,
  statusStore: StatusStore,
): vscode.Disposable {
  let currentPanel: vscode.WebviewPanel | undefined;
  const attachPanel = (panel: vscode.WebviewPanel): void => {
    currentPanel = panel;
    const treePanel = new TreePanel(panel, context, server, statusStore);
    panel.onDidDispose(() => {
      currentPanel = undefined;
      treePanel.dispose();
    });
  };
  return vscode.Disposable.from(
    vscode.commands.registerCommand("treewright.showTree", () => {
      if (currentPanel) {
        currentPanel.reveal();
        return;
      }
      // `Beside` is relative to the active tab, and would cover the text if that is a walkthrough.
      const textColumn = findCurrentEditor()?.viewColumn;
      const viewColumn = textColumn === undefined ? vscode.ViewColumn.Beside : textColumn + 1;
      const showOptions = { viewColumn, preserveFocus: true };
      const panelOptions = { retainContextWhenHidden: true };
      attachPanel(vscode.window.createWebviewPanel(VIEW_TYPE, "Tree", showOptions, panelOptions));
    }),
    vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
      deserializeWebviewPanel(panel) {
        attachPanel(panel);
        return Promise.resolve();
      },
    }),
  );
}

class TreePanel implements vscode.Disposable {
  private readonly subscriptions: { dispose(): unknown }[];
  private readonly tracker: CursorTracker;
  private readonly requestHandler: RequestHandler;
  /** Serializes updates and requests, so that the webview never gets an older tree after a newer. */
  private taskQueue = Promise.resolve();
  private isUpdateScheduled = false;
  private isDisposed = false;

  constructor(
    private readonly panel: vscode.WebviewPanel,
    private readonly context: vscode.ExtensionContext,
    server: Server,
    private readonly statusStore: StatusStore,
  ) {
    loadPage(panel.webview, vscode.Uri.joinPath(context.extensionUri, "dist/tree-view"), "Tree");
    this.tracker = new CursorTracker(this.scheduleUpdate);
    this.requestHandler = new RequestHandler(server, this.tracker, panel);
    const updateEvents: vscode.Event<unknown>[] = [
      statusStore.onDidChange,
      server.onDidChangeState,
      panel.onDidChangeViewState,
    ];
    this.subscriptions = [
      ...updateEvents.map((subscribe) => subscribe(this.scheduleUpdate)),
      // An edit to any corpus file can create or resolve a contradiction in the displayed sentence.
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (getDocumentFormat(document)) {
          this.scheduleUpdate();
        }
      }),
      vscode.workspace.onDidChangeConfiguration(this.postKeyOverrides),
      this.tracker,
      panel.webview.onDidReceiveMessage((message: WebviewMessage) =>
        this.handleMessage(message).catch(showError),
      ),
    ];
  }

  dispose(): void {
    this.isDisposed = true;
    vscode.Disposable.from(...this.subscriptions).dispose();
  }

  /** Schedules an update of the webview, with at most one request in flight and one queued. */
  private readonly scheduleUpdate = (): void => {
    if (!this.isUpdateScheduled) {
      this.isUpdateScheduled = true;
      setTimeout(() => {
        this.enqueueTask(this.updateWebview);
      }, UPDATE_DELAY_MS);
    }
  };

  private readonly updateWebview = async (): Promise<void> => {
    this.isUpdateScheduled = false;
    if (!this.isDisposed && this.panel.visible) {
      this.postMessage(this.createTrainingMessage());
      const reportError = (error: unknown): HostMessage => ({
        kind: "notice",
        text: getErrorMessage(error),
      });
      this.postMessage(await this.requestHandler.fetchView().catch(reportError));
    }
  };

  private readonly postKeyOverrides = (): void => {
    const overrides = vscode.workspace.getConfiguration("treewright.treeView").get("keys", {});
    this.postMessage({ kind: "keys", overrides: { ...overrides } });
  };

  private enqueueTask(task: () => Promise<void>): void {
    this.taskQueue = this.taskQueue.then(task).catch(showError);
  }

  private createTrainingMessage(): HostMessage {
    const document = this.tracker.cursor?.document;
    const status =
      document && this.statusStore.findStatus(document.uri, getDocumentFormat(document));
    return { kind: "training", history: status ? this.statusStore.getTrainingHistory(status) : [] };
  }

  private postMessage(message: HostMessage): void {
    if (!this.isDisposed) {
      void this.panel.webview.postMessage(message);
    }
  }

  private async handleMessage(message: WebviewMessage): Promise<void> {
    if (message.kind === "request") {
      const { id, method, params } = message;
      this.enqueueTask(async () => {
        const outcome = await this.requestHandler[method](params as never).then(
          (result: unknown) => ({ result }),
          (error: unknown) => ({ error: getErrorMessage(error) }),
        );
        this.postMessage({ kind: "response", id, ...outcome });
      });
    } else if (message.kind === "select") {
      await this.tracker.selectLocation(message.location);
    } else if (message.kind === "export") {
      await exportTree(this.context, message, this.tracker.cursor?.document);
    } else {
      this.postKeyOverrides();
      this.scheduleUpdate();
    }
  }
}

function showError(error: unknown): void {
  void vscode.window.showErrorMessage(getErrorMessage(error));
}
