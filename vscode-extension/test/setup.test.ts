/** Tests file associations, and the errors reported when the server cannot be started. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";

import { waitForMatch, waitUntil } from "./polling";
import { runWithEditor } from "./workbench";

test("each format in a directory has a separate status and editor configuration", (context) => {
  const files = {
    "treewright.toml": 'extensions = { penn = "brackets" }\n',
    "a.conllu": "1\tdogs\t_\tNOUN\t_\t_\t2\tnsubj\t_\t_\n2\tbark\t_\tVERB\t_\t_\t0\troot\t_\t_\n\n",
    "b.penn": "(S (NP (D the) (N dog)) (V ran))\n(S (VP (D the) (N dog)) (V ran))\n",
  };
  return runWithEditor({ files, initialFile: "a.conllu" }, async (editor) => {
    await context.test("the Tab key inserts a tab character in CoNLL-U", async () => {
      await waitForMatch(editor.getStatus, /(\d+) of \1 rules$/);
      await editor.goToPosition(4, 1);
      await editor.page.keyboard.type("1");
      await editor.page.keyboard.press("Tab");
      await editor.saveFile();
      assert.match(editor.readSavedFile("a.conllu"), /\n1\t$/);
    });

    await context.test("edits to a file with a configured extension are synchronized", async () => {
      await editor.openFile("b.penn");
      await waitForMatch(editor.getStatus, /1 contradiction$/);
      await editor.waitForDiagnostics("error", 2);
      await editor.goToText("b.penn", "(|VP");
      await editor.replaceText(1, "N");
      await editor.waitForDiagnostics("error", 0);
    });

    await context.test("the tutorial opens as a separate corpus", async () => {
      await editor.runCommand("Treewright: Open the Tutorial");
      await waitForMatch(editor.getVisibleLines, /A tour of Treewright/);
      await waitForMatch(editor.getStatus, /2 contradictions$/);
    });
  });
});

test("a missing server executable is reported with instructions", () =>
  runWithEditor(
    { files: { "a.wca": "dog n shift\n" }, initialFile: "a.wca", withoutServer: true },
    async (editor) => {
      await waitForMatch(
        editor.getNotifications,
        /found no server.*cargo install.*treewright\.server\.path/,
      );
      await waitForMatch(editor.getStatus, /Treewright has stopped/);
      // Shortly after startup VS Code may not watch the settings file yet, so the write is retried.
      await waitUntil(async () => {
        editor.updateSettings({ "treewright.server.path": "/no/such/treewright" });
        await setTimeout(1000);
        const expected = /cannot run “\/no\/such\/treewright”\. Correct the setting/;
        assert.match(await editor.getNotifications(), expected);
      });
    },
  ));
