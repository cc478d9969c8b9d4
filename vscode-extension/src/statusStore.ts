/** Stores the latest status and the training history of each corpus. */

import * as path from "node:path";
import * as vscode from "vscode";

import type { Format, Status, StatusUpdate } from "./protocol";
import { appendToHistory } from "./trainingHistory";

export class StatusStore implements vscode.Disposable {
  private readonly statuses = new Map<string, Status>();
  private readonly histories = new Map<string, Status[]>();
  private readonly changeEmitter = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changeEmitter.event;

  /** Returns the statuses of the innermost corpus root that contains `uri`, one per format. */
  findStatuses(uri: vscode.Uri): Status[] {
    const candidates = [...this.statuses.values()].filter(({ root }) => containsUri(root, uri));
    const maxRootLength = Math.max(...candidates.map(({ root }) => root?.length ?? 0));
    return candidates.filter(({ root }) => root?.length === maxRootLength);
  }

  /** Returns the status of the corpus in `format` that contains `uri`, if there is one. */
  findStatus(uri: vscode.Uri, format: Format | undefined): Status | undefined {
    return this.findStatuses(uri).find((status) => status.format === format);
  }

  /** Returns the file extensions that the settings of any corpus add. */
  collectExtensions(): string[] {
    return [...this.statuses.values()].flatMap(({ extensions }) => extensions);
  }

  /** Returns the statuses reported for the corpus of `status` since its training last started. */
  getTrainingHistory(status: Status): Status[] {
    return this.histories.get(getCorpusKey(status)) ?? [];
  }

  applyUpdate(update: StatusUpdate): void {
    const corpusKey = getCorpusKey(update);
    if (update.state === "removed") {
      this.histories.delete(corpusKey);
      this.statuses.delete(corpusKey);
    } else {
      this.histories.set(corpusKey, appendToHistory(this.getTrainingHistory(update), update));
      this.statuses.set(corpusKey, update);
    }
    this.changeEmitter.fire();
  }

  clear(): void {
    this.statuses.clear();
    this.histories.clear();
    this.changeEmitter.fire();
  }

  dispose(): void {
    this.changeEmitter.dispose();
  }
}

function getCorpusKey({ format, root }: StatusUpdate): string {
  return `${format} ${root ?? ""}`;
}

/** Returns whether `uri` equals the URI `root` or is a descendant of it. */
function containsUri(root: string | null, uri: vscode.Uri): boolean {
  const rootUri = root === null ? undefined : vscode.Uri.parse(root);
  if (rootUri?.scheme !== uri.scheme) {
    return false;
  }
  const relativePath = path.relative(rootUri.fsPath, uri.fsPath);
  return relativePath.split(path.sep)[0] !== ".." && !path.isAbsolute(relativePath);
}
