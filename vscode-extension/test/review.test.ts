/** Tests the review view on a file that differs from its last commit. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";

import { waitForMatch, waitForNoMatch, waitUntil } from "./polling";
import { runWithEditor } from "./workbench";

const FILE_NAME = "dogs.conllu";

/** Returns a sentence whose rows have FORM, UPOS, HEAD and DEPREL, separated by spaces. */
function formatSentence(id: string, ...rows: string[]): string {
  const lines = rows.map((row, index) => {
    const [form, tag, head, relation] = row.split(" ");
    return [index + 1, form, form, tag, "_", "_", head, relation, "_", "_"].join("\t");
  });
  return `# sent_id = ${id}\n${lines.join("\n")}\n\n`;
}

function formatCorpus(arc: string, verbTag: string, adverbTag: string): string {
  const verb = `chase ${verbTag} 0 root`;
  const rows = ["dogs NOUN 2 nsubj", verb, "cats NOUN 2 obj", "with ADP 5 case"];
  return (
    formatSentence("s1", ...rows, `stripes NOUN ${arc}`) +
    formatSentence("s2", "birds NOUN 2 nsubj", "sing VERB 0 root") +
    formatSentence("s3", "run VERB 0 root", `fast ${adverbTag} 1 advmod`)
  );
}

/** Creates a repository in `directory` whose HEAD has `text`, without changing the working tree. */
function commitText(directory: string, text: string): void {
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"];
  const runGit = (args: string[], input = ""): string =>
    execFileSync("git", [...identity, ...args], {
      cwd: directory,
      input,
      stdio: "pipe",
    }).toString();
  runGit(["init"]);
  const objectId = runGit(["hash-object", "-w", "--stdin"], text).trim();
  runGit(["update-index", "--add", "--cacheinfo", `100644,${objectId},${FILE_NAME}`]);
  runGit(["commit", "--message=Add"]);
}

const committedText = formatCorpus("2 obl", "VERB", "ADV");
const editedText = formatCorpus("3 nmod", "NOUN", "ADJ");

test("the review view lists the changes since HEAD, and takes one side of one", (context) =>
  runWithEditor({ files: { [FILE_NAME]: editedText }, initialFile: FILE_NAME }, async (editor) => {
    commitText(editor.workspaceDirectory, committedText);
    await waitForMatch(editor.getStatus, /rules/);
    const view = editor.page.frameLocator("iframe.webview").frameLocator("#active-frame");
    const getText = (selector: string) => async (): Promise<string> =>
      (await view.locator(selector).allTextContents()).join("\n");
    const getSelectedChange = getText('.changes [aria-selected="true"]');

    await context.test("the changed sentences are listed, and both trees are marked", async () => {
      await editor.runCommand("View: Toggle Primary Side Bar Visibility");
      await editor.runCommand("Treewright: Compare with HEAD");
      await waitForMatch(getText(".sentences li"), /^s1: dogs chase.*3\ns3: run fast1$/);
      await waitForMatch(getSelectedChange, /upos of “chase”: VERB → NOUN/);
      await waitForMatch(getText("g.node.differs text"), /^≠ obl\n≠ nmod$/);
      assert.equal(await view.locator("g.word.differs").count(), 2);
      await editor.takeScreenshot("review");
    });

    await context.test("the left arrow key takes one value from HEAD", async () => {
      await editor.page.keyboard.press("ArrowLeft");
      await waitForNoMatch(getText(".changes li"), /upos/);
      await waitForMatch(getSelectedChange, /head of “stripes”: 2 → 3/);
    });

    await context.test("the right arrow key keeps a change and selects the next", async () => {
      await editor.page.keyboard.press("ArrowRight");
      await waitForMatch(getText(".changes li"), /✓ head/);
      await editor.page.keyboard.press("ArrowRight");
      await waitForMatch(getSelectedChange, /upos of “fast”: ADV → ADJ/);
      await editor.runCommand("File: Save All Files");
      await waitUntil(() => {
        assert.equal(editor.readSavedFile(FILE_NAME), formatCorpus("3 nmod", "VERB", "ADJ"));
        return Promise.resolve();
      });
    });
  }));
