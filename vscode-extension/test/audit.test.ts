/** Tests audit findings on a generated corpus with one label error. */

import { writeFileSync } from "node:fs";
import * as path from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";

import { waitForMatch } from "./polling";
import { runWithEditor } from "./workbench";

const formatTree = (noun: string, verb: string, articleTag = "DT"): string =>
  `(S (NP-SBJ (${articleTag} the) (NN ${noun})) (VP (VBD ${verb})))\n`;

const regularTrees = Array.from({ length: 320 }, (_, index) =>
  formatTree(`dog${index >> 4}`, `ran${index % 16}`),
);
const files = {
  "regular.mrg": regularTrees.join(""),
  "typo.mrg": formatTree("dog2", "ate") + formatTree("dog1", "slept", "VBD"),
};

test("the audit reports a label error, and its quick fix corrects it", (context) =>
  runWithEditor({ files, initialFile: "regular.mrg" }, async (editor) => {
    await context.test("the audit reports the error in a file that is not open", async () => {
      await waitForMatch(
        editor.getProblems,
        /^Info: “the” is probably DT, not VBD\. .* in 321 sentences/m,
      );
    });

    await context.test("the command navigates to the most probable error", async () => {
      await editor.runCommand("Treewright: Go to Next Likely Mistake");
      await waitForMatch(editor.getVisibleLines, /slept/);
      await editor.takeScreenshot("audit-finding");
      await editor.runCommand("View: Toggle Panel Visibility");
    });

    await context.test("the quick fix removes the finding", async () => {
      await editor.goToText("typo.mrg", "(V|BD the)");
      await editor.applyQuickFix(/Change VBD to DT/);
      await waitForMatch(editor.getVisibleLines, /\(DT the\) \(NN dog1\)/);
      await editor.waitForDiagnostics("info", 0);
      await editor.saveFile();
    });

    await context.test(
      "an open file that changes on disk is trained on without a save",
      async () => {
        await waitForMatch(editor.getStatus, /2,254 of 2,254 rules/);
        // Wait for the file events of the save, so that they cannot trigger the next training run.
        await setTimeout(1000);
        writeFileSync(
          path.join(editor.workspaceDirectory, "typo.mrg"),
          formatTree("dog3", "sat").repeat(9),
        );
        await waitForMatch(editor.getStatus, /2,303 of 2,303 rules/);
      },
    );
  }));
