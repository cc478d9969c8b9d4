/** Starts a rewrite script from a query, and runs a script through VS Code's refactor preview. */

import * as vscode from "vscode";

import { type Refusal, type RewriteParams, rewriteRequest, type RewriteResult } from "../protocol";
import type { Server } from "../server";
import { getErrorMessage } from "../webview";
import { getTextColumn, openLocation, toEditorRange } from "./locations";

const SHOW_REFUSALS = "Show Refusals";
const ALLOW_WORD_CHANGES = "Allow Word Changes";

/** Opens an untitled script whose pattern is `query`, with the cursor where its operations go. */
export async function openScriptForQuery(query: string): Promise<void> {
  const isGrew = /^\s*(%.*\n\s*)*(pattern|with|without|global)\s*\{/.test(query);
  const instruction = "and then run “Treewright: Rewrite”.";
  const [prefix, suffix] = isGrew
    ? [
        `% Rewrite script\n% Write commands such as \`e1.label = obj\`,\n% ${instruction}\nrule change {\n  ${query}\n  commands {\n    `,
        "\n  }\n}\n",
      ]
    : [
        `% Rewrite script\n% Write operations such as \`relabel node NP\`,\n% ${instruction}\n${query}\n\n`,
        "\n",
      ];
  const language = isGrew ? "grs" : "tsurgeon";
  const document = await vscode.workspace.openTextDocument({ language, content: prefix + suffix });
  const cursor = document.positionAt(prefix.length);
  const selection = new vscode.Range(cursor, cursor);
  await vscode.window.showTextDocument(document, { viewColumn: getTextColumn(), selection });
}

/** Runs `script`, and shows its changes in the refactor preview, where the user applies them. */
export async function previewRewrite(
  server: Server,
  script: vscode.TextDocument,
  language: RewriteParams["language"],
  allowWordChanges = false,
): Promise<void> {
  const enhanced = vscode.workspace.getConfiguration("treewright.rewrite").get("enhanced", false);
  const params = { script: script.getText(), language, enhanced, allowWordChanges };
  const result = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title: "Rewriting…", cancellable: true },
    (_, token) =>
      server.sendRequest(rewriteRequest, params, token).catch((error: unknown) => {
        if (!token.isCancellationRequested) {
          throw error;
        }
      }),
  );
  if (result?.error) {
    const selection = result.error.range ? toEditorRange(result.error.range) : undefined;
    await vscode.window.showTextDocument(script, { selection });
    // A modal message renders no links, and `detail` may quote corpus text.
    const options = { modal: true, detail: result.error.message };
    await vscode.window.showErrorMessage("The script cannot run. No file is changed.", options);
  } else if (result) {
    // The preview stays open until the user closes it, and the summary must not wait for that.
    showPreview(server, script, result).catch((error: unknown) =>
      vscode.window.showErrorMessage(getErrorMessage(error)),
    );
    const choice = await showSummary(result);
    if (choice === ALLOW_WORD_CHANGES) {
      await previewRewrite(server, script, language, true);
    }
  }
}

async function showPreview(
  server: Server,
  script: vscode.TextDocument,
  result: RewriteResult,
): Promise<void> {
  if (result.changeCount === 0) {
    return;
  }
  // VS Code previews an edit only if a part of it needs confirmation, and unticks each such part.
  // An empty insertion in the script is that part, so that all changes start ticked.
  for (const annotation of Object.values(result.edit.changeAnnotations ?? {})) {
    annotation.needsConfirmation = false;
  }
  const edit = await server.convertEdit(result.edit);
  const scriptStart = new vscode.Position(0, 0);
  edit.insert(script.uri, scriptStart, "", { label: "The script", needsConfirmation: true });
  await vscode.workspace.applyEdit(edit);
}

/** Shows the counts of `result`, and returns the button that the user has selected. */
async function showSummary(result: RewriteResult): Promise<string | undefined> {
  const { changeCount, refusals } = result;
  const buttons = [
    ...(refusals.length > 0 ? [SHOW_REFUSALS] : []),
    ...(refusals.some((refusal) => refusal.isWordChange) ? [ALLOW_WORD_CHANGES] : []),
  ];
  const choice = await vscode.window.showInformationMessage(
    `Sentences: ${changeCount} to change, ${refusals.length} refused. Contradictions: ` +
      `+${result.addedContradictionCount}, −${result.removedContradictionCount}.`,
    ...buttons,
  );
  if (choice === SHOW_REFUSALS) {
    await showRefusals(refusals);
  }
  return choice;
}

async function showRefusals(refusals: Refusal[]): Promise<void> {
  const items = refusals.map(({ location, message }) => ({
    label: `${vscode.workspace.asRelativePath(vscode.Uri.parse(location.uri))}:${location.range.start.line + 1}`,
    detail: message,
    location,
  }));
  const item = await vscode.window.showQuickPick(items, { title: "Refused sentences" });
  if (item) {
    await openLocation(item.location);
  }
}
