/** Tests how the tree view and hovers show traces, tokens, enhanced arcs and syntax errors. */

import assert from "node:assert/strict";
import { test } from "node:test";

import { waitForMatch } from "./polling";
import { runWithEditor } from "./workbench";

const BRACKETS = `( (SBARQ (WHNP-1 (WP What))
         (SQ (VBD did) (NP-SBJ (PRP she)) (VP (VB see) (NP (-NONE- *T*-1))))))

( (S (NP (NNS Dogs)) (VP (VBP bark))
`;

const ROWS = `1-2 We'll _ _ _ _ _ _ _ _
1 We we PRON PRP Number=Plur|Person=1 3 nsubj 3:nsubj|5:nsubj Gloss=1PL
2 'll will AUX MD _ 3 aux 3:aux _
3 sing sing VERB VB _ 0 root 0:root _
4 and and CCONJ CC _ 5 cc 5:cc _
5 dance dance VERB VB _ 3 conj 3:conj:and _

1 Cats cat NOUN NNS _ 2 nsubj _ _
2 purr purr VERB VBP _ 1 acl _ _

`.replaceAll(" ", "\t");

const fixture = {
  files: { "treewright.toml": "", "a.mrg": BRACKETS, "b.conllu": ROWS },
  initialFile: "a.mrg",
  settings: { "workbench.activityBar.location": "hidden" },
};

test("pictures show all annotation, and sentences with errors", (context) =>
  runWithEditor(fixture, async (editor) => {
    const { page } = editor;
    const panel = page.frameLocator("iframe.webview.ready").frameLocator("#active-frame");
    const canvas = panel.locator(".tree-canvas").first();
    const createTextGetter = (selector: string) => async (): Promise<string> =>
      (await canvas.locator(selector).allTextContents()).join("\n");
    const focusEditor = (): Promise<void> => page.locator(".tab.active").first().click();
    const getCursorStatus = async (): Promise<string> => {
      await focusEditor();
      return page.locator('[id="status.editor.selection"]').innerText();
    };

    await context.test("a trace has a hover, a link and a source range", async () => {
      await editor.runCommand("View: Close Primary Side Bar");
      await editor.goToText("a.mrg", "*|T*-1");
      assert.match((await editor.openHover()).text, /Antecedent: WHNP-1 over “What”/);
      await page.getByRole("button", { name: "Show Tree View" }).click();
      await waitForMatch(createTextGetter(".empty.current text"), /^\*T\*-1\n-NONE-$/);
      assert.equal(await canvas.locator(".edge.coindex").count(), 1);
      for (const key of ["ArrowUp", "Enter"]) {
        await canvas.locator(".viewport").press(key);
      }
      await waitForMatch(getCursorStatus, /^Ln 2,.*\(19 selected\)/);
    });

    await context.test("a tree with an unclosed bracket is drawn", async () => {
      await editor.goToText("a.mrg", "Do|gs");
      await waitForMatch(createTextGetter(".word text:not(.class)"), /^Dogs\nbark$/);
      await waitForMatch(createTextGetter(".node.error text"), /^! /);
    });

    await context.test("a word shows its token, enhanced arcs and features", async () => {
      await focusEditor();
      await editor.openFile("b.conllu");
      await editor.goToText("b.conllu", "W|e\twe");
      const expectedDetails = /Lemma: we · XPOS: PRP · Number=Plur, Person=1 · Gloss: 1PL/;
      await waitForMatch(createTextGetter(".details"), expectedDetails);
      await waitForMatch(createTextGetter(".token text"), /^We'll$/);
      await waitForMatch(createTextGetter(".node.enhanced text"), /^conj:and\nnsubj$/);
      assert.match((await editor.openHover()).text, expectedDetails);
      await canvas.locator(".node.enhanced", { hasText: "conj:and" }).click();
      await waitForMatch(getCursorStatus, /^Ln 6,.*\(8 selected\)/);
    });

    await context.test("a cycle is marked, and its message selects the text", async () => {
      await editor.goToText("b.conllu", "Ca|ts");
      await waitForMatch(createTextGetter(".node.error text"), /^! nsubj\n! acl$/);
      await editor.takeScreenshot("tree-view-cycle");
      await panel.locator(".errors button").first().click();
      await waitForMatch(getCursorStatus, /^Ln [89],.*selected/);
    });
  }));
