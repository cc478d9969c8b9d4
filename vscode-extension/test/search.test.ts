/** Tests the search view, from “Find Similar” through a previewed rewrite to undo. */

import assert from "node:assert/strict";
import { test } from "node:test";

import { waitForMatch, waitForNoMatch, waitUntil } from "./polling";
import { runWithEditor } from "./workbench";

const TREES = `(S (NP (DT the) (NN dog)) (VP (VBD ran)))
(S (NP (DT a) (NN <b>cat</b>)) (VP (VBD sat)))
(S (NP (DT the) (NN bird)) (VP (VBD sang)))
(S (NP (PRP it)) (VP (VBD rained)))
`;

const ROWS = `1 She she PRON _ _ 2 nsubj _ _
2 told tell VERB _ _ 0 root _ _
3 us we PRON _ _ 2 obj _ _

`.replaceAll(" ", "\t");

const fixture = {
  files: { "treewright.toml": "", "search.mrg": TREES, "rows.conllu": ROWS },
  initialFile: "search.mrg",
  settings: { "workbench.activityBar.location": "hidden", "treewright.background.training": false },
};

test("a search becomes a rewrite and a lint", (context) =>
  runWithEditor(fixture, async (editor) => {
    const { page } = editor;
    const view = page.frameLocator("iframe.webview.ready").frameLocator("#active-frame");
    const createTextGetter = (selector: string) => async (): Promise<string> =>
      (await view.locator(selector).allTextContents()).join("\n");
    const getSummary = createTextGetter(".summary");
    const focusCorpusFile = (): Promise<void> =>
      page.locator(".tab", { hasText: "search.mrg" }).first().click();

    await context.test("Find Similar lists the matches, their trees and counts", async () => {
      await editor.runCommand("View: Close Primary Side Bar");
      await editor.goToText("search.mrg", "(N|P (DT the) (NN dog");
      await editor.runCommand("Treewright: Find Similar");
      await waitForMatch(getSummary, /^3 matches in 3 sentences$/);
      await waitForMatch(createTextGetter("mark[data-name=child2]"), /^dog\n<b>cat<\/b>\nbird$/);
      await view.locator("summary").first().click();
      await waitForMatch(createTextGetter(".matched text:not(.class)"), /NP/);
      await view.getByLabel("Count by").fill("child1.form");
      await waitForMatch(createTextGetter("td"), /^2\nthe\n1\na$/);
      await view.getByLabel("Count by").fill("child1.form, child2.label");
      await waitForMatch(createTextGetter("th"), /^child1.form \\ child2.label\nNN\nTotal$/);
      await waitForMatch(createTextGetter("td"), /^the\n2\n2\na\n1\n1$/);
      await editor.takeScreenshot("search-view");
    });

    await context.test("an invalid query is marked, and the history restores one", async () => {
      await view.getByLabel("Query").fill("NP < )");
      await waitForMatch(createTextGetter(".failure mark"), /^\)$/);
      await view.getByLabel("History").selectOption({ index: 1 });
      await waitForMatch(getSummary, /^3 matches/);
    });

    await context.test("a rewrite applies the ticked changes", async () => {
      await view.getByRole("button", { name: "Rewrite…" }).click();
      await waitForMatch(editor.getVisibleLines, /Write operations/);
      await page.keyboard.insertText("relabel child2 NNS");
      await editor.runCommand("Treewright: Rewrite");
      await waitForMatch(editor.getNotifications, /3 to change, 0 refused/);
      const changes = page.locator(".bulk-edit-panel .monaco-list-row");
      await changes.filter({ hasText: "bird" }).locator("input").uncheck();
      await editor.takeScreenshot("rewrite-preview");
      await editor.runCommand("Notifications: Clear All Notifications");
      await page.locator(".bulk-edit-panel").getByRole("button", { name: "Apply" }).click();
      await waitForMatch(getSummary, /^1 match in 1 sentence$/);
      await waitForMatch(createTextGetter("summary"), /^the bird sang$/);
    });

    await context.test("one undo reverts the rewrite", async () => {
      await focusCorpusFile();
      await waitForMatch(editor.getVisibleLines, /NNS dog/);
      await page.keyboard.press("Control+Z");
      await waitForNoMatch(editor.getVisibleLines, /NNS/);
      await waitForMatch(getSummary, /^3 matches/);
    });

    await context.test("a saved lint reports the matches", async () => {
      await view.getByRole("button", { name: "Save as Lint…" }).click();
      for (const [prompt, answer] of [
        ["The code", "project/determiner"],
        ["The message", "A determiner precedes {child2}."],
      ] as const) {
        await page.locator(".quick-input-message", { hasText: prompt }).waitFor();
        await page.locator(".quick-input-widget input[type=text]").fill(answer);
        await page.keyboard.press("Enter");
      }
      await waitUntil(async () => {
        assert.match(editor.readSavedFile("treewright.toml"), /project\/determiner/);
        assert.match(await editor.getProblems(), /A determiner precedes/);
      });
    });

    await context.test("dependencies get a Grew request and a Grew script", async () => {
      await focusCorpusFile();
      await editor.openFile("rows.conllu");
      await editor.goToText("rows.conllu", "u|s\twe");
      await editor.runCommand("Treewright: Find Similar");
      await waitForMatch(createTextGetter("summary"), /^She told us$/);
      await view.locator("summary").click();
      await waitForMatch(createTextGetter(".node.matched text"), /^obj$/);
      await view.getByRole("button", { name: "Rewrite…" }).click();
      await waitForMatch(editor.getVisibleLines, /Write commands/);
      await page.keyboard.insertText("e1.label = iobj");
      await editor.runCommand("Treewright: Rewrite");
      await waitForMatch(editor.getNotifications, /1 to change, 0 refused/);
      await page.locator(".bulk-edit-panel .monaco-list-row", { hasText: "PRON" }).waitFor();
      await editor.takeScreenshot("rewrite-dependencies");
    });
  }));
