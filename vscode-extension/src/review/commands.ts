/** The commands that compare the active document with a git revision or another file. */

import * as path from "node:path";
import * as vscode from "vscode";

import { getDocumentFormat } from "../languages";
import type { Server } from "../server";
import { type NamedBase, ReviewPanel } from "./panel";

type BaseSelector = (document: vscode.TextDocument) => Promise<NamedBase | undefined>;

export function registerReviewCommands(
  context: vscode.ExtensionContext,
  server: Server,
): vscode.Disposable {
  const selectors: Record<string, BaseSelector> = {
    "treewright.compareWithHead": () => Promise.resolve(createRevisionBase("HEAD")),
    "treewright.compareWithRevision": promptForRevision,
    "treewright.compareWithFile": promptForFile,
  };
  const openReview = async (selectBase: BaseSelector): Promise<void> => {
    const document = vscode.window.activeTextEditor?.document;
    if (!document || !getDocumentFormat(document)) {
      void vscode.window.showInformationMessage("Open a corpus file to compare it.");
      return;
    }
    const base = await selectBase(document);
    if (base) {
      ReviewPanel.open(context.extensionUri, server, document.uri, base);
    }
  };
  return vscode.Disposable.from(
    ...Object.entries(selectors).map(([command, selectBase]) =>
      vscode.commands.registerCommand(command, () => openReview(selectBase)),
    ),
  );
}

function createRevisionBase(revision: string): NamedBase {
  return { name: revision, base: { revision } };
}

async function promptForRevision(): Promise<NamedBase | undefined> {
  const revision = await vscode.window.showInputBox({
    title: "Compare with a Branch or Commit",
    prompt: "A branch, tag or commit, such as main or HEAD~3.",
  });
  return revision ? createRevisionBase(revision.trim()) : undefined;
}

async function promptForFile(document: vscode.TextDocument): Promise<NamedBase | undefined> {
  const uris = await vscode.window.showOpenDialog({
    title: "Compare with Another File",
    defaultUri: vscode.Uri.joinPath(document.uri, ".."),
  });
  const uri = uris?.[0];
  const name = uri && path.relative(path.dirname(document.uri.fsPath), uri.fsPath);
  return uri && name ? { name, base: { uri: uri.toString() } } : undefined;
}
