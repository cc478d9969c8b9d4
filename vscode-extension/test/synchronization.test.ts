/** Tests synchronization of unsaved settings and of deleted corpora. */

import { rmSync } from "node:fs";
import * as path from "node:path";
import { test } from "node:test";

import { waitForMatch, waitForNoMatch } from "./polling";
import { runWithEditor } from "./workbench";

test("a quick fix edits the unsaved text of the settings", () => {
  const files = {
    "treewright.toml": 'window = "classes"\n',
    "a.wca": "a d shift\nfish n shift reduce x\n\na d shift\ncod n shift reduce y\n",
  };
  return runWithEditor({ files, initialFile: "a.wca" }, async (editor) => {
    await waitForMatch(editor.getStatus, /1 contradiction$/);
    await editor.openFile("treewright.toml");
    await editor.goToPosition(1, 1);
    await editor.page.keyboard.insertText("# unsaved comment\n");
    await editor.openFile("a.wca");
    await editor.goToText("a.wca", "reduce |y");
    await editor.applyQuickFix(/`words` window.*then save it/);
    await editor.openFile("treewright.toml");
    await waitForMatch(editor.getVisibleLines, /^window = "words"$/m);
    await waitForMatch(editor.getVisibleLines, /^# unsaved comment$/m);
    await editor.saveFile();
    await editor.openFile("a.wca");
    await waitForMatch(editor.getStatus, /(\d+) of \1 rules$/);
    await waitForNoMatch(editor.getStatus, /contradiction/);
  });
});

test("the status of a corpus that no longer exists is discarded", () => {
  const files = {
    "a.wca": "the art shift\ncat n shift reduce np\nran v shift reduce snt\n",
    "part/treewright.toml": "",
    "part/b.wca": "the art shift\ndog n shift reduce np\nran v shift reduce snt\n",
  };
  return runWithEditor({ files, initialFile: "part/b.wca" }, async (editor) => {
    await waitForMatch(editor.getStatus, /6 of 6 rules$/);
    rmSync(path.join(editor.workspaceDirectory, "part/treewright.toml"));
    await waitForMatch(editor.getStatus, /12 of 12 rules$/);
  });
});
