/** Tests editing a template grammar, on a copy of `corpora/cdp/medium`. */

import assert from "node:assert/strict";
import * as path from "node:path";
import { test } from "node:test";

import { waitForMatch } from "./polling";
import { CORPORA_DIRECTORY, runWithEditor } from "./workbench";

const FILE_NAME = "grammar.cdp";
const ALL_RULES_CORRECT = /(\d+) of \1 rules$/;

test("template edits update the findings, and examples display their trees", (context) =>
  runWithEditor(
    { corpusDirectory: path.join(CORPORA_DIRECTORY, "cdp/medium"), initialFile: FILE_NAME },
    async (editor) => {
      await context.test("an overly general template is reported as a contradiction", async () => {
        await waitForMatch(editor.getStatus, ALL_RULES_CORRECT);
        await editor.goToText(FILE_NAME, "has(-passive) first(verb| -aux)");
        await editor.replaceText(" -aux".length, " -modal");
        await waitForMatch(
          editor.getProblems,
          /^Error: `perfect` asks for .* `main-verb` for `drop`/m,
        );
        await editor.takeScreenshot("grammar-contradiction");
        await editor.runCommand("View: Toggle Panel Visibility");
        await editor.saveFile();
        await waitForMatch(editor.getStatus, /\d+ contradictions$/);
      });

      await context.test(
        "all rules are correct after the template is fixed and saved",
        async () => {
          await editor.goToText(FILE_NAME, "has(-passive) first(verb| -modal)");
          await editor.replaceText(" -modal".length, " -aux");
          await editor.waitForDiagnostics("error", 0);
          await editor.saveFile();
          await waitForMatch(editor.getStatus, ALL_RULES_CORRECT);
        },
      );

      await context.test("an example has a hint and a hover", async () => {
        await editor.goToText(FILE_NAME, "example The boy has w|rote");
        await waitForMatch(
          editor.getHints,
          /✓ strength \d+\.\d \(S \(NP John\) \(AUX should have\)/,
        );
        const { text, images } = await editor.openHover();
        assert.match(text, /Strength \d[^]*Nearest template/);
        assert.match(images[0] ?? "", />VP</);
        await editor.takeScreenshot("grammar-hover");
      });
    },
  ));
