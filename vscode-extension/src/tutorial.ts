/** Opens an editable copy of the tutorial corpus in the extension's global storage. */

import { cp } from "node:fs/promises";
import * as path from "node:path";
import * as vscode from "vscode";

const FILE_NAMES = ["tutorial.wca", "tutorial.conllu", "tutorial.grs"] as const;

/** Opens the tutorial's file `requestedName`, or its first file if it has no such file. */
export async function openTutorial(
  context: vscode.ExtensionContext,
  requestedName?: unknown,
): Promise<void> {
  const sourceDirectory = context.asAbsolutePath("dist/tutorial");
  const targetDirectory = path.join(context.globalStorageUri.fsPath, "tutorial");
  // `force: false` preserves the user's edits to an existing copy.
  await cp(sourceDirectory, targetDirectory, { recursive: true, force: false });
  const fileName = FILE_NAMES.find((name) => name === requestedName) ?? FILE_NAMES[0];
  const tutorialUri = vscode.Uri.file(path.join(targetDirectory, fileName));
  // The walkthrough stays visible beside the tutorial.
  const hasOpenTab = vscode.window.tabGroups.activeTabGroup.tabs.length > 0;
  await vscode.window.showTextDocument(tutorialUri, {
    viewColumn: hasOpenTab ? vscode.ViewColumn.Beside : vscode.ViewColumn.Active,
    preview: false,
  });
}
