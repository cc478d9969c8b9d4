/** Detects that VS Code reloaded an open file from disk, which it reports as an ordinary edit. */

import { setTimeout } from "node:timers/promises";
import type * as vscode from "vscode";
import { DidSaveTextDocumentNotification, type LanguageClient } from "vscode-languageclient/node";

/** VS Code sets `isDirty` only after it has reported the first edit. */
const DIRTY_FLAG_DELAY_MS = 200;

/** Sends `didSave` through `client` if the latest change left `document` equal to its file. */
export async function reportReloadAsSave(
  client: LanguageClient,
  document: vscode.TextDocument,
): Promise<void> {
  const { version, isDirty: wasDirty } = document;
  await setTimeout(DIRTY_FLAG_DELAY_MS);
  const matchesDisk = document.version === version && !document.isDirty && !document.isClosed;
  if (!wasDirty && matchesDisk && client.isRunning()) {
    const params = client.code2ProtocolConverter.asSaveTextDocumentParams(document);
    await client.sendNotification(DidSaveTextDocumentNotification.type, params);
  }
}
