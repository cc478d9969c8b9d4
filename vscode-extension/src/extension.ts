/** The entry point: creates the server, the status bar item, the tree view and the commands. */

import * as vscode from "vscode";

import { registerLanguageAssociation, registerTabHandling } from "./languages";
import { registerPlaceholderReplacement } from "./placeholder";
import { registerReviewCommands } from "./review/commands";
import { addSentences } from "./runningText";
import { registerSearchCommands } from "./search-view/commands";
import { Server } from "./server";
import { StatusBar } from "./statusBar";
import { StatusStore } from "./statusStore";
import { registerTreeView } from "./tree-view/panel";
import { openTutorial } from "./tutorial";

let activeServer: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const statusStore = new StatusStore();
  const server = new Server(context, statusStore);
  activeServer = server;
  context.subscriptions.push(
    statusStore,
    new StatusBar(statusStore, server),
    registerLanguageAssociation(statusStore),
    registerTabHandling(),
    registerPlaceholderReplacement(),
    registerTreeView(context, server, statusStore),
    registerReviewCommands(context, server),
    registerSearchCommands(context, server),
    ...registerCommands(context, server),
    vscode.commands.registerCommand("treewright.addSentences", () =>
      addSentences(server, statusStore),
    ),
    vscode.workspace.onDidChangeConfiguration((event) => server.applyConfigurationChange(event)),
  );
  void server.restart();
}

export async function deactivate(): Promise<void> {
  await activeServer?.stop();
}

function registerCommands(context: vscode.ExtensionContext, server: Server): vscode.Disposable[] {
  const executeOnActiveDocument = (command: string): Promise<unknown> =>
    server.executeCommand(command, vscode.window.activeTextEditor?.document.uri.toString());
  const handlers: Record<string, (argument: string) => unknown> = {
    "treewright.retrain": () => server.executeCommand("treewright.server.retrain"),
    "treewright.nextUnlikely": () => executeOnActiveDocument("treewright.server.nextUnlikely"),
    "treewright.leastCertain": () => executeOnActiveDocument("treewright.server.leastCertain"),
    "treewright.saveDocument": async (uri) => {
      const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(uri));
      return document.save();
    },
    "treewright.restart": () => server.restart(),
    "treewright.showLog": () => {
      server.outputChannel.show(true);
    },
    "treewright.openTutorial": (fileName) => openTutorial(context, fileName),
  };
  return Object.entries(handlers).map(([command, handler]) =>
    vscode.commands.registerCommand(command, handler),
  );
}
