/** Tests typing with completion enabled, tab widths, column alignment and the tutorial's layout. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";

import { waitForMatch, waitUntil } from "./polling";
import { runWithEditor } from "./workbench";

const KEY_DELAY_MS = 200;
const TRAINING_TEXT = "the art shift\ndog n shift reduce np\nran v shift reduce snt\n\n";
const CONLLU_TEXT = `1 I I PRON _ _ 2 nsubj _ _
2 misunderstood misunderstand VERB VBD Tense=Past 0 root _ _
3 everything everything PRON _ _ 2 obj _ _

`.replaceAll(" ", "\t");

const fixture = {
  files: {
    "a.wca": `${TRAINING_TEXT}the art\nforks _\nfell _\n`,
    "b.conllu": CONLLU_TEXT,
    "c.psd": "( (IP-MAT (NP-SBJ (PRO he))\n\t  (VBD ran)\n\t  (ADVP (ADV far))))\n",
  },
  initialFile: "c.psd",
};

test("the editor's defaults suit each format", (context) =>
  runWithEditor(fixture, async (editor) => {
    const { page } = editor;
    const typeText = async (text: string): Promise<void> => {
      await page.keyboard.type(text, { delay: KEY_DELAY_MS });
      await setTimeout(KEY_DELAY_MS);
    };
    const saveLastSentence = async (): Promise<string> => {
      await editor.saveFile();
      return editor.readSavedFile("a.wca").slice(TRAINING_TEXT.length);
    };

    await context.test("a .psd file that is open at startup has a tab width of 8", async () => {
      const indentationItem = page.locator('[id="status.editor.indentation"]');
      await waitForMatch(() => indentationItem.innerText(), /: 8\b/);
    });

    await context.test("Enter after a new class replaces the placeholder", async () => {
      await editor.openFile("a.wca");
      await waitForMatch(editor.getStatus, /100%/);
      await editor.goToText("a.wca", "forks _|");
      await typeText("tool");
      // Closing the suggestions has the effect of pressing Enter before they arrive.
      await page.keyboard.press("Escape");
      await page.keyboard.press("Enter");
      await waitForMatch(editor.getVisibleLines, /^forks +tool/m);
      assert.match(await saveLastSentence(), /^the art\nforks +tool *\nfell _\n$/);
    });

    await context.test("Enter after a complete action starts a new line", async () => {
      await editor.goToText("a.wca", "the art|\n");
      await typeText(" shift");
      await page.keyboard.press("Enter");
      await typeText("old");
      assert.match(await saveLastSentence(), /^the art shift\nold\nforks/);
    });

    await context.test("CoNLL-U columns are aligned", async () => {
      await editor.openFile("b.conllu");
      // The editor renders a tab as spaces, so a text offset is a visual column.
      await waitUntil(async () => {
        const lines = (await editor.getVisibleLines()).split("\n");
        const columns = lines.map((line) => line.search(/\b(nsubj|root|obj) +_/));
        const [firstColumn, ...otherColumns] = columns.filter((column) => column >= 0);
        assert.deepEqual(otherColumns, [firstColumn, firstColumn]);
      });
      await editor.takeScreenshot("typing-alignment");
    });

    await context.test("the tutorial opens in the only editor group if that is empty", async () => {
      await editor.runCommand("View: Close All Editors");
      await page.locator(".editor-group-container.empty").waitFor();
      await editor.runCommand("Treewright: Open the Tutorial");
      await waitForMatch(editor.getVisibleLines, /A tour of Treewright/);
      assert.equal(await page.locator(".editor-group-container").count(), 1);
    });
  }));
