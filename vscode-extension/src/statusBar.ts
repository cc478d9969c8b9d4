/** The status bar item, which shows the training status of the active editor's corpus. */

import * as vscode from "vscode";

import { findCurrentEditor, getDocumentFormat } from "./languages";
import type { Status } from "./protocol";
import type { Server } from "./server";
import type { StatusStore } from "./statusStore";

const STATE_ICONS = {
  idle: "debug-pause",
  training: "sync~spin",
  ready: "list-tree",
  failed: "error",
};

export class StatusBar implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem(
    "status",
    vscode.StatusBarAlignment.Left,
  );
  private readonly subscriptions: vscode.Disposable[];

  constructor(
    private readonly statusStore: StatusStore,
    private readonly server: Server,
  ) {
    this.item.name = "Treewright";
    const events: vscode.Event<unknown>[] = [
      statusStore.onDidChange,
      server.onDidChangeState,
      vscode.window.onDidChangeActiveTextEditor,
      vscode.window.onDidChangeVisibleTextEditors,
      // This event also fires when the language of a document changes.
      vscode.workspace.onDidOpenTextDocument,
    ];
    this.subscriptions = events.map((subscribe) => subscribe(this.updateItem));
    this.updateItem();
  }

  dispose(): void {
    vscode.Disposable.from(this.item, ...this.subscriptions).dispose();
  }

  private readonly updateItem = (): void => {
    const document = findCurrentEditor()?.document;
    const format = document && getDocumentFormat(document);
    if (!document || !format) {
      this.item.hide();
      return;
    }
    const status = this.statusStore.findStatus(document.uri, format);
    if (this.server.isStopped) {
      this.showItem(
        "$(error) Treewright has stopped",
        "Click to start it again.",
        "treewright.restart",
      );
    } else if (status) {
      this.showItem(formatSummary(status), buildTooltip(status), "workbench.actions.view.problems");
    } else {
      this.showItem(
        "$(list-tree) Treewright",
        "No statistics for this file yet.",
        "treewright.showLog",
      );
    }
  };

  private showItem(text: string, tooltip: string | vscode.MarkdownString, command: string): void {
    this.item.text = text;
    this.item.tooltip = tooltip;
    this.item.command = command;
    this.item.show();
  }
}

function formatSummary({ state, epsilon, correct, rules, contradictions }: Status): string {
  const segments: string[] = [];
  if (state === "ready" && rules > 0 && correct === rules) {
    segments.push("100%");
  }
  if (epsilon !== null && rules > 0) {
    segments.push(`ε ${formatNumber(epsilon)}`);
  }
  const total = formatCount(rules, "rule");
  if (correct > 0 || state === "ready") {
    segments.push(`${formatNumber(correct)} of ${total}`);
  } else {
    // Until a verification, `correct` is 0 whatever the parser gets right.
    segments.push(state === "training" ? `Training on ${total}` : total);
  }
  if (contradictions !== 0) {
    segments.push(formatCount(contradictions, "contradiction"));
  }
  return `$(${STATE_ICONS[state]}) ${segments.join(" · ")}`;
}

function buildTooltip(status: Status): vscode.MarkdownString {
  const { corpus, state, epsilon, correct, reachable, rules, heldOut } = status;
  const paragraphs = [`${corpus}: ${state}`, "A rule is one decision in an annotated sentence."];
  if (correct > 0) {
    paragraphs.push(`The parser gets ${formatNumber(correct)} right.`);
  }
  if (reachable < rules) {
    paragraphs.push(`Contradictions make ${formatCount(rules - reachable, "rule")} unreachable.`);
  }
  if (epsilon !== null) {
    paragraphs.push("ε is the error that training still allows. It descends to 0.05.");
  }
  if (typeof heldOut === "string") {
    paragraphs.push(heldOut);
  }
  const tooltip = new vscode.MarkdownString();
  for (const paragraph of paragraphs) {
    tooltip.appendText(paragraph).appendMarkdown("\n\n");
  }
  tooltip.isTrusted = { enabledCommands: ["treewright.retrain", "treewright.showLog"] };
  return tooltip.appendMarkdown(
    "[Retrain](command:treewright.retrain) · [Show log](command:treewright.showLog)",
  );
}

/** Returns `count` followed by `noun`, pluralized unless `count` is 1. */
function formatCount(count: number, noun: string): string {
  return `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
}

function formatNumber(value: number): string {
  return value.toLocaleString("en", { maximumFractionDigits: 2 });
}
