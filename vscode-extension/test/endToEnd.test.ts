/** Tests the edit, check and retrain cycle end to end, on a copy of the tutorial. */

import assert from "node:assert/strict";
import * as path from "node:path";
import { test } from "node:test";

import { waitForMatch, waitForNoMatch } from "./polling";
import { CORPORA_DIRECTORY, runWithEditor } from "./workbench";

const FILE_NAME = "tutorial.wca";
const ALL_RULES_CORRECT = /ε 0\.05 · (\d+) of \1 rules$/;

test("a contradiction is reported immediately, and fixing it restores 100% accuracy", (context) =>
  runWithEditor(
    { corpusDirectory: path.join(CORPORA_DIRECTORY, "tutorial"), initialFile: FILE_NAME },
    async (editor) => {
      await context.test("the tutorial's contradictions are reported", async () => {
        await waitForMatch(editor.getStatus, /ε 0\.05 · \d+ of \d+ rules · 2 contradictions/);
        await editor.goToText(FILE_NAME, "dog     n    shift  reduce |vp");
        await editor.waitForDiagnostics("error", 1);
        await waitForMatch(editor.getProblems, /^Error: .*reduce vp.*reduce np/m);
        await editor.runCommand("View: Toggle Panel Visibility");
      });

      await context.test(
        "the edits that the tutorial describes resolve its contradictions",
        async () => {
          await editor.goToText(FILE_NAME, "dog     n    shift  reduce |vp");
          await editor.replaceText(2, "np");
          await editor.waitForDiagnostics("error", 0);
          await editor.goToText(FILE_NAME, "forks  |n");
          await editor.replaceText(1, "tool");
          await editor.saveFile();
          await waitForMatch(editor.getStatus, ALL_RULES_CORRECT);
        },
      );

      await context.test("a typed contradiction is reported before it is saved", async () => {
        await editor.goToText(FILE_NAME, "dog     n    shift  reduce |np");
        await editor.replaceText(2, "pp");
        await editor.waitForDiagnostics("error", 1);
        await editor.saveFile();
        await waitForMatch(editor.getStatus, /1 contradiction$/);
        await waitForMatch(editor.getHints, /parser: reduce np/);
      });

      await context.test(
        "all rules are correct after the contradiction is fixed and saved",
        async () => {
          await editor.goToText(FILE_NAME, "dog     n    shift  reduce |pp");
          await editor.replaceText(2, "np");
          await editor.waitForDiagnostics("error", 0);
          await editor.saveFile();
          await waitForMatch(editor.getStatus, ALL_RULES_CORRECT);
          await waitForNoMatch(editor.getHints, /parser:/);
        },
      );

      await context.test("a quick fix corrects a misspelled action", async () => {
        await editor.goToText(FILE_NAME, "eats   v    |shift");
        await editor.replaceText(5, "shfit");
        await editor.waitForDiagnostics("error", 1);
        await editor.applyQuickFix(/shift/);
        await editor.waitForDiagnostics("error", 0);
        await waitForMatch(editor.getVisibleLines, /^eats +v +shift$/m);
        await editor.saveFile();
      });

      for (const theme of ["Light", "Dark"] as const) {
        await context.test(`a hover renders the parser's tree in the ${theme} theme`, async () => {
          await editor.setTheme(theme);
          await editor.goToText(FILE_NAME, "Sp|ain  n");
          const { text, images } = await editor.openHover();
          assert.match(text, /\d+%/);
          assert.match(images[0] ?? "", />pp<.*>vp</);
          await editor.takeScreenshot(`tutorial-${theme.toLowerCase()}`);
        });
      }

      await context.test("a setting disables sentence hints", async () => {
        await waitForMatch(editor.getHints, /✓ agrees \d+% \(snt .*\(pp from Spain\)/);
        editor.updateSettings({ "treewright.hints.sentence": false });
        await waitForNoMatch(editor.getHints, /✓/);
      });

      await context.test("the server retrains and restarts on command", async () => {
        await editor.runCommand("Treewright: Retrain from Scratch");
        await editor.runCommand("Treewright: Show Log");
        await editor.runCommand("Treewright: Restart Server");
        const getLog = (): Promise<string> => editor.page.locator(".output-view").innerText();
        await waitForMatch(getLog, /Starting[^]*Starting/);
        await waitForMatch(editor.getStatus, ALL_RULES_CORRECT);
        assert.equal(await editor.getNotifications(), "");
      });
    },
  ));
