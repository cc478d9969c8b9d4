/** The commands that search, rewrite, and save a query as a lint. */

import * as vscode from "vscode";

import { getDocumentFormat } from "../languages";
import { similarQueryRequest } from "../protocol";
import type { Server } from "../server";
import { SearchPanel } from "./panel";
import { openScriptForQuery, previewRewrite } from "./rewrite";
import { saveAsLint } from "./saveLint";

interface CurrentQuery {
  query: string;
  enhanced: boolean;
}

export function registerSearchCommands(
  context: vscode.ExtensionContext,
  server: Server,
): vscode.Disposable {
  const panel = new SearchPanel(context, server);
  /** Returns the query of the active query file, or else of the search view. */
  const findCurrentQuery = (): CurrentQuery | undefined => {
    const query = getActiveQueryText();
    const input = query === undefined ? panel.input : { query, enhanced: false };
    return input?.query.trim() ? input : undefined;
  };
  const getCurrentQuery = (): CurrentQuery => {
    const input = findCurrentQuery();
    if (!input) {
      throw new Error("There is no query. Run “Treewright: Search Trees” or “Find Similar” first.");
    }
    return input;
  };
  const handlers: Record<string, () => unknown> = {
    "treewright.search": () => {
      panel.show(getActiveQueryText());
    },
    "treewright.findSimilar": async () => {
      panel.show(await requestSimilarQuery(server));
    },
    "treewright.rewrite": () => {
      // Without a query to start a script from, a visible script runs even if it lacks the focus.
      const { activeTextEditor, visibleTextEditors } = vscode.window;
      for (const editor of [activeTextEditor, ...(findCurrentQuery() ? [] : visibleTextEditors)]) {
        const language = editor?.document.languageId;
        if (editor && (language === "tsurgeon" || language === "grs")) {
          return previewRewrite(server, editor.document, language);
        }
      }
      return openScriptForQuery(getCurrentQuery().query);
    },
    "treewright.saveAsLint": () => saveAsLint(server, getCurrentQuery(), panel.corpusFileUri),
  };
  return vscode.Disposable.from(
    panel,
    ...Object.entries(handlers).map(([command, handler]) =>
      vscode.commands.registerCommand(command, handler),
    ),
  );
}

function getActiveQueryText(): string | undefined {
  const document = vscode.window.activeTextEditor?.document;
  return document && ["tregex", "grew"].includes(document.languageId)
    ? document.getText().trim()
    : undefined;
}

/** Returns a query for the selection in the active corpus file, or else in a visible one. */
async function requestSimilarQuery(server: Server): Promise<string> {
  const editor = [vscode.window.activeTextEditor, ...vscode.window.visibleTextEditors].find(
    (candidate) => candidate && getDocumentFormat(candidate.document),
  );
  const query =
    editor &&
    (await server.sendRequest(similarQueryRequest, {
      uri: editor.document.uri.toString(),
      range: { start: editor.selection.start, end: editor.selection.end },
    }));
  if (!query) {
    throw new Error("Select a word or a phrase in a corpus file first.");
  }
  return query;
}
