/** Sends open settings and waivers files to the server, which edits their unsaved text. */

import {
  DidChangeTextDocumentNotification,
  DidCloseTextDocumentNotification,
  DidOpenTextDocumentNotification,
  DidSaveTextDocumentNotification,
  type LanguageClient,
  type StaticFeature,
  TextDocumentSyncKind,
} from "vscode-languageclient/node";

const documentSelector = [
  { scheme: "file", pattern: "**/{treewright.toml,treewright-waivers.toml}" },
];

/**
 * Returns a feature that makes `client` synchronize these files. They are not in the client's own
 * selector, which would also register Treewright as their formatter.
 */
export function createProjectFileSync(client: LanguageClient): StaticFeature {
  const id = "treewright/projectFiles";
  const registration = { id, registerOptions: { documentSelector } };
  return {
    initialize() {
      client.getFeature(DidOpenTextDocumentNotification.method).register(registration);
      client.getFeature(DidChangeTextDocumentNotification.method).register({
        id,
        registerOptions: { documentSelector, syncKind: TextDocumentSyncKind.Incremental },
      });
      client.getFeature(DidSaveTextDocumentNotification.method).register(registration);
      client.getFeature(DidCloseTextDocumentNotification.method).register(registration);
    },
    fillClientCapabilities: () => undefined,
    getState: () => ({ kind: "static" }),
    clear: () => undefined,
  };
}
