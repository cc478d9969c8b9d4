/** Tests the tree view's LaTeX export of sentences whose reading depends on their file. */

import assert from "node:assert/strict";
import { test } from "node:test";

import { waitForMatch, waitUntil } from "./polling";
import { TreeViewDriver } from "./treeViewDriver";
import { runWithEditor } from "./workbench";

const ROWS = "1 Cats NOUN 0 root\n\n1 Owls NOUN 2 nsubj\n2 hoot VERB 0 root\n\n";
const files = {
  "treewright.toml": 'metadata-labels = ["NOTE"]\n',
  "a.conllu": `# global.columns = ID FORM UPOS HEAD DEPREL\n${ROWS.replaceAll(" ", "\t")}`,
  "b.psd": "( (IP (NP (N Dogs)) (VB bark) (NOTE secret))\n  (ID b,1))\n\n( (IP (VB Run)\n",
};

test("the tree view exports the current sentence as LaTeX", (context) =>
  runWithEditor({ files, initialFile: "a.conllu" }, async (editor) => {
    const { page } = editor;
    const driver = new TreeViewDriver(editor);
    const startExport = async (fileName: string, word: string): Promise<void> => {
      await driver.showSentence(fileName, word);
      await driver.canvas.getByRole("button", { name: "Export" }).click();
      await page.getByRole("option", { name: "LaTeX" }).click();
    };
    const acceptDefaultPath = async (expectedName: string): Promise<string> => {
      const pathInput = page.locator(".quick-input-widget input");
      await waitForMatch(() => pathInput.inputValue(), new RegExp(`/${expectedName}$`));
      await pathInput.press("Enter");
      return waitUntil(() => {
        const content = editor.readSavedFile(expectedName);
        assert.match(content, /\\end\{document\}/);
        return Promise.resolve(content);
      });
    };
    await editor.runCommand("View: Close Primary Side Bar");
    await page.getByRole("button", { name: "Show Tree View" }).click();

    await context.test("the columns of a CoNLL-U Plus file apply", async () => {
      await startExport("a.conllu", "Owls");
      const content = await acceptDefaultPath("a.tex");
      assert.match(content, /\\begin\{dependency\}[^]*Owls[^]*nsubj/);
      assert.doesNotMatch(content, /Cats/);
    });

    await context.test("the settings of the corpus apply", async () => {
      await startExport("b.psd", "Dogs");
      const content = await acceptDefaultPath("b.tex");
      assert.match(content, /\\begin\{forest\}[^]*Dogs[^]*bark/);
      assert.doesNotMatch(content, /secret/);
    });

    await context.test("a syntax error is reported", async () => {
      await startExport("b.psd", "Run");
      await waitForMatch(editor.getNotifications, /as LaTeX\. This tree is not closed/);
    });
  }));
