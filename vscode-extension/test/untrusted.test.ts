/** Tests that an untrusted workspace cannot select the executable or inject markup. */

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import * as path from "node:path";
import { test } from "node:test";

import { waitForMatch } from "./polling";
import { runWithEditor } from "./workbench";

const COMMAND_LINK = "[x](command:treewright.showLog)";
const HTML_TAG = "<img/src=x>";
const formatSentence = (label: string): string =>
  `${HTML_TAG} n shift\n${COMMAND_LINK} v shift reduce ${label}\n`;
const files = {
  "a.wca": [formatSentence("<i>"), formatSentence("s"), formatSentence("s")].join("\n"),
  ".vscode/settings.json": JSON.stringify({ "treewright.server.path": "./treewright" }),
  treewright: '#!/bin/sh\ntouch "$0.ran"\nexit 1\n',
};

test("an untrusted workspace is checked by the bundled server", (context) =>
  runWithEditor({ files, initialFile: "a.wca", isUntrusted: true }, async (editor) => {
    const { page, workspaceDirectory } = editor;
    const hasScriptRun = (): boolean => existsSync(path.join(workspaceDirectory, "treewright.ran"));

    await context.test("the workspace's server path is ignored", async () => {
      await page.locator(".statusbar", { hasText: "Restricted Mode" }).waitFor();
      await waitForMatch(editor.getStatus, /ε 0\.05.*1 contradiction$/);
      assert.equal(hasScriptRun(), false);
    });

    await context.test("a hover escapes markup", async () => {
      await editor.goToPosition(1, 2);
      const { text, images } = await editor.openHover();
      assert.ok(text.includes(`s over “${HTML_TAG} ${COMMAND_LINK}”`), text);
      assert.equal(images.length, 1);
      assert.equal(await page.locator(".monaco-hover .rendered-markdown a").count(), 0);
    });

    await context.test("a waiver stores the entered reason", async () => {
      await editor.goToText("a.wca", "reduce |<i>");
      await editor.applyQuickFix(/Waive/);
      await page.locator(".quick-input-title", { hasText: "Waive Finding" }).waitFor();
      await page.keyboard.type('Meant" # so\n');
      await editor.waitForDiagnostics("error", 0);
      const waivers = editor.readSavedFile("treewright-waivers.toml");
      assert.match(waivers, /^reason = 'Meant" # so'$/m);
    });

    await context.test("the tree view escapes markup", async () => {
      await editor.runCommand("Treewright: Show Tree View");
      const panel = page.frameLocator("iframe.webview.ready").frameLocator("#active-frame");
      await panel.locator(".word text", { hasText: HTML_TAG }).first().waitFor();
      await panel.getByRole("tab", { name: "Steps" }).click();
      await panel.locator(".window", { hasText: HTML_TAG }).waitFor();
      assert.equal(await panel.locator("main").locator("img, a, i").count(), 0);
    });

    await context.test("the workspace's server path is used once trust is granted", async () => {
      assert.equal(hasScriptRun(), false);
      await editor.runCommand("Manage Workspace Trust");
      await page
        .locator(".workspace-trust-editor .monaco-button", { hasText: /^Trust/ })
        .first()
        .click();
      await waitForMatch(editor.getNotifications, /cannot run “\.\/treewright”/);
      assert.ok(hasScriptRun());
    });
  }));
