/** Maps documents to corpus formats, and corpus formats to VS Code language IDs. */

import * as path from "node:path";
import * as vscode from "vscode";

import type { Format } from "./protocol";
import type { StatusStore } from "./statusStore";

const LANGUAGE_IDS: Record<Format, string> = {
  wca: "wca",
  brackets: "treebank",
  conllu: "conllu",
  cdp: "cdp",
};
const FORMATS = Object.keys(LANGUAGE_IDS) as Format[];
const QUERY_LANGUAGE_IDS = ["tregex", "tsurgeon", "grew", "grs"];

interface DocumentFilter {
  scheme: string;
  language?: string;
  pattern?: string;
}

/** Selects the documents synchronized with the server. Excludes schemes such as `git:`. */
export const documentSelector = [
  ...FORMATS.flatMap(createSelector),
  ...QUERY_LANGUAGE_IDS.flatMap(createLanguageSelector),
];

/** Returns the format of `document`, or `undefined` if it is not a corpus file. */
export function getDocumentFormat(document: vscode.TextDocument): Format | undefined {
  return FORMATS.find((format) => vscode.languages.match(createSelector(format), document) > 0);
}

/** Returns the active editor, or else a visible corpus editor if a webview has the focus. */
export function findCurrentEditor(): vscode.TextEditor | undefined {
  const { activeTextEditor, visibleTextEditors } = vscode.window;
  return activeTextEditor ?? visibleTextEditors.find(({ document }) => getDocumentFormat(document));
}

/** Sets the language of each document whose extension `treewright.toml` maps to a format. */
export function registerLanguageAssociation(statusStore: StatusStore): vscode.Disposable {
  // The language is set once per document, so that the user can still select another.
  const associatedDocuments = new WeakSet<vscode.TextDocument>();
  const associateLanguage = (document: vscode.TextDocument): void => {
    const extension = path.extname(document.fileName).slice(1).toLowerCase();
    const status = statusStore
      .findStatuses(document.uri)
      .find(({ extensions }) => extensions.includes(extension));
    if (status && !associatedDocuments.has(document)) {
      associatedDocuments.add(document);
      void vscode.languages.setTextDocumentLanguage(document, LANGUAGE_IDS[status.format]);
    }
  };
  return vscode.Disposable.from(
    vscode.workspace.onDidOpenTextDocument(associateLanguage),
    statusStore.onDidChange(() => {
      for (const document of vscode.workspace.textDocuments) {
        associateLanguage(document);
      }
    }),
  );
}

/**
 * Makes the Tab key insert a tab character in CoNLL-U editors, and gives tabs their configured
 * width. A language's configuration defaults do not apply to a file that is already open at startup.
 */
export function registerTabHandling(): vscode.Disposable {
  const applyTabOptions = (editors: readonly vscode.TextEditor[]): void => {
    for (const editor of editors) {
      const format = getDocumentFormat(editor.document);
      const configuration = vscode.workspace.getConfiguration("editor", editor.document);
      const tabSize = configuration.get<number>("tabSize") ?? "auto";
      if (format === "conllu") {
        editor.options = { insertSpaces: false, tabSize };
      } else if (format === "brackets") {
        editor.options = { tabSize };
      }
    }
  };
  applyTabOptions(vscode.window.visibleTextEditors);
  return vscode.window.onDidChangeVisibleTextEditors(applyTabOptions);
}

function createSelector(format: Format): DocumentFilter[] {
  const filters = createLanguageSelector(LANGUAGE_IDS[format]);
  // Another extension may associate `.conllu` files with a different language ID.
  return format === "conllu" ? [...filters, { scheme: "file", pattern: "**/*.conllu" }] : filters;
}

function createLanguageSelector(language: string): DocumentFilter[] {
  return ["file", "untitled"].map((scheme) => ({ scheme, language }));
}
