/** Loads the page of a webview, and formats the errors that a view shows. */

import { randomUUID } from "node:crypto";
import * as vscode from "vscode";

/** Loads `main.js` and `style.css` from `resourceRoot`. The HTML contains no corpus text. */
export function loadPage(webview: vscode.Webview, resourceRoot: vscode.Uri, title: string): void {
  const getResourceUri = (fileName: string): string =>
    webview.asWebviewUri(vscode.Uri.joinPath(resourceRoot, fileName)).toString();
  const nonce = randomUUID();
  const policy = `default-src 'none'; base-uri 'none'; form-action 'none'; style-src ${webview.cspSource}; script-src 'nonce-${nonce}'`;
  webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [resourceRoot] };
  webview.html = `<!DOCTYPE html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <link rel="stylesheet" href="${getResourceUri("style.css")}">
    <title>${title}</title>
  </head>
  <body><script nonce="${nonce}" src="${getResourceUri("main.js")}"></script></body>
</html>`;
}

export function getErrorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
