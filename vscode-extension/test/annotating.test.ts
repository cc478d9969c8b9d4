/** Tests annotation, from pasted text to an accepted parse, on a copy of an example corpus. */

import assert from "node:assert/strict";
import * as path from "node:path";
import { test } from "node:test";

import { waitForMatch, waitForNoMatch, waitUntil } from "./polling";
import { CORPORA_DIRECTORY, runWithEditor } from "./workbench";

const FILE_NAME = "new.wca";
const ALL_RULES_CORRECT = /([\d,]+) of \1 rules$/;

test("pasted text is annotated with completion and code actions, and then trained on", (context) => {
  const fixture = {
    corpusDirectory: path.join(CORPORA_DIRECTORY, "simmons-yu"),
    files: { [FILE_NAME]: "" },
    initialFile: FILE_NAME,
  };
  return runWithEditor(fixture, async (editor) => {
    const { keyboard } = editor.page;
    const createTextGetter = (selector: string) => (): Promise<string> =>
      editor.page.locator(selector).first().innerText({ timeout: 3000 });

    await context.test("a quick fix tokenizes the pasted text", async () => {
      await waitForMatch(editor.getStatus, ALL_RULES_CORRECT);
      await editor.goToPosition(1, 1);
      await keyboard.insertText("the virus attacks the liver\n");
      await editor.applyQuickFix(/into sentences/);
      await waitForMatch(editor.getVisibleLines, /^liver +_/m);
    });

    await context.test("the key binding navigates to the unfinished sentence", async () => {
      await editor.openFile("news.wca");
      await editor.goToPosition(1, 1);
      await keyboard.press("Control+K");
      await keyboard.press("N");
      await editor.waitForFocus(FILE_NAME);
    });

    await context.test(
      "completion replaces the placeholder, and offers the legal action",
      async () => {
        await keyboard.press("End");
        await keyboard.press("Control+Space");
        await waitForMatch(
          createTextGetter(".suggest-widget .monaco-list-row.focused"),
          /^art\s+\d+%/,
        );
        await keyboard.press("Enter");
        await keyboard.type(" ");
        await waitForMatch(createTextGetter(".suggest-widget .monaco-list-row.focused"), /^shift/);
        await waitForMatch(createTextGetter(".parameter-hints-widget"), /\*\s+art “the”/);
        await editor.takeScreenshot("annotating-completion");
        await keyboard.press("Enter");
        await waitForMatch(editor.getVisibleLines, /^the +art shift/m);
      },
    );

    await context.test("accepting the parser's analysis is a single undo step", async () => {
      await editor.applyQuickFix(/Accept the parser's analysis \(/);
      // Before acceptance, inlay hints display the same actions, but after a `_`.
      await waitForMatch(editor.getVisibleLines, /^liver +n .*reduce snt/m);
      await keyboard.press("Control+Z");
      await waitForMatch(editor.getVisibleLines, /^liver +_/m);
      await keyboard.press("Control+Shift+Z");
      await editor.saveFile();
      assert.match(
        editor.readSavedFile(FILE_NAME),
        /^liver +n +shift +reduce np +reduce vp +reduce snt$/m,
      );
      await waitForMatch(editor.getHints, /✓/);
    });

    await context.test(
      "the quick fix that widens the window resolves a contradiction",
      async () => {
        await keyboard.press("Control+End");
        const conflictingSentence = editor
          .readSavedFile(FILE_NAME)
          .replace("liver", "heart")
          .replace("reduce vp", "reduce pp");
        await keyboard.insertText(`\n${conflictingSentence}`);
        await editor.saveFile();
        await waitForMatch(editor.getStatus, /1 contradiction$/);
        await editor.goToText(FILE_NAME, "reduce |pp");
        await editor.applyQuickFix(/`words` window/);
        await waitUntil(() => {
          assert.match(editor.readSavedFile("treewright.toml"), /^window = "words"$/m);
          return Promise.resolve();
        });
        await waitForNoMatch(editor.getStatus, /contradiction/);
      },
    );
  });
});
