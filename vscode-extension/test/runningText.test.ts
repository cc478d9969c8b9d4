/** Tests the way from running text to saved sentences, in CoNLL-U and in brackets. */

import assert from "node:assert/strict";
import * as path from "node:path";
import { test } from "node:test";

import type { EditorDriver } from "./editorDriver";
import { waitForMatch, waitForNoMatch } from "./polling";
import { runWithEditor } from "./workbench";

const COMMAND = "Treewright: Add Sentences from Text";

// The annotation of both corpora was written by a language model.
const CONLLU = insertTabs(`# sent_id = web-08
# text = Dogs bark.
1 Dogs dog NOUN NNS Number=Plur 2 nsubj 2:nsubj _
2 bark bark VERB VBP Tense=Pres 0 root 0:root SpaceAfter=No
3 . . PUNCT . _ 2 punct 2:punct _

# sent_id = web-09
# text = Cats can't sing.
1 Cats cat NOUN NNS Number=Plur 4 nsubj 4:nsubj _
2-3 can't _ _ _ _ _ _ _ _
2 ca can AUX MD _ 4 aux 4:aux _
3 n't not PART RB _ 4 advmod 4:advmod _
4 sing sing VERB VB VerbForm=Inf 0 root 0:root SpaceAfter=No
5 . . PUNCT . _ 4 punct 4:punct _

`);

const NEW_CONLLU = insertTabs(`# sent_id = web-10
# text = Dogs can't sing.
1 Dogs dog NOUN NNS Number=Plur 4 nsubj 4:nsubj _
2-3 can't _ _ _ _ _ _ _ _
2 ca can AUX MD _ 4 aux 4:aux _
3 n't not PART RB _ 4 advmod 4:advmod _
4 sing sing VERB VB VerbForm=Inf 0 root 0:root SpaceAfter=No
5 . . PUNCT . _ 4 punct 4:punct _

`);

const FIRST_TREE = `( (IP-MAT (NP-SBJ (D the-the) (NS dogs-dog))
\t  (VBD barked-bark)
\t  (. .-.))
  (ID TALE,.1))

`;

const SECOND_TREE = `( (IP-MAT (CONJ and-and)
\t  (NP-SBJ *con*)
\t  (VBD saw-see)
\t  (NP-OB1 (NS cats-cat)
\t\t  (CP-REL (WNP-1 0)
\t\t\t  (C that-that)
\t\t\t  (IP-SUB (NP-SBJ *T*-1)
\t\t\t\t  (VBD slept-sleep))))
\t  (. .-.))
  (ID TALE,.2))

`;

test("running text becomes complete sentences in the style of their file", (context) => {
  const fixture = {
    files: {
      "web.conllu": CONLLU,
      "tale.psd": FIRST_TREE + SECOND_TREE,
      "story.txt": "Cats bark.\n",
    },
    initialFile: "web.conllu",
  };
  return runWithEditor(fixture, async (editor) => {
    await context.test("CoNLL-U is pasted, accepted and saved", async () => {
      await pasteText(editor, "Dogs can't sing.");
      await editor.applyQuickFix(/Turn the text into sentences/);
      await acceptAndSave(editor);
      assert.equal(editor.readSavedFile("web.conllu"), CONLLU + NEW_CONLLU);
    });

    await context.test("a text file is added to a corpus file that is picked", async () => {
      await editor.openFile("story.txt");
      await editor.runCommand(COMMAND);
      await editor.page.locator(".quick-input-list-row", { hasText: "web.conllu" }).click();
      await waitForMatch(editor.getVisibleLines, /sent_id = web-11/);
      await acceptAndSave(editor);
      assert.match(editor.readSavedFile("web.conllu"), /# text = Cats bark\.\n1\tCats\tcat\tNOUN/);
    });

    await context.test("a corpus file gets a text file that is picked", async () => {
      await editor.runCommand(COMMAND);
      await editor.page.locator(".quick-input-list-row", { hasText: "story.txt" }).waitFor();
      const input = editor.page.locator(".quick-input-widget input[type=text]");
      await input.fill(path.join(editor.workspaceDirectory, "story.txt"));
      await input.press("Enter");
      await waitForMatch(editor.getVisibleLines, /sent_id = web-12/);
    });

    await context.test("a tree is pasted, accepted and saved", async () => {
      await editor.openFile("tale.psd");
      await pasteText(editor, "and saw dogs that slept.");
      await editor.runCommand(COMMAND);
      await waitForMatch(editor.getVisibleLines, /ID TALE,\.3/);
      await acceptAndSave(editor);
      await editor.takeScreenshot("running-text-brackets");
      const newTree = SECOND_TREE.replace("cats-cat", "dogs-dog").replace(",.2", ",.3");
      assert.equal(editor.readSavedFile("tale.psd"), FIRST_TREE + SECOND_TREE + newTree);
    });
  });
});

/** Replaces the spaces in the rows of `text` with tabs. */
function insertTabs(text: string): string {
  return text.replace(/^\d.*$/gm, (row) => row.replaceAll(" ", "\t"));
}

/** Inserts `text` at the end of the active file, once its corpus is trained. */
async function pasteText(editor: EditorDriver, text: string): Promise<void> {
  await waitForMatch(editor.getStatus, /([\d,]+) of \1 rules/);
  await editor.page.keyboard.press("Control+End");
  await editor.page.keyboard.insertText(text);
}

async function acceptAndSave(editor: EditorDriver): Promise<void> {
  await waitForMatch(editor.getHints, /proposes/);
  await editor.applyQuickFix(/Accept the parser's analysis \(/);
  await waitForNoMatch(editor.getHints, /proposes/);
  await editor.saveFile();
}
