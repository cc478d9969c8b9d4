/** Tests the tree view on a copy of the tutorial. */

import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import * as path from "node:path";
import { test } from "node:test";

import { waitForMatch, waitForNoMatch } from "./polling";
import { CORPORA_DIRECTORY, runWithEditor } from "./workbench";

const FILE_NAME = "tutorial.wca";
const settings = { "workbench.activityBar.location": "hidden" };

test("the tree view tracks the cursor, and selects source text", (context) =>
  runWithEditor(
    { corpusDirectory: path.join(CORPORA_DIRECTORY, "tutorial"), initialFile: FILE_NAME, settings },
    async (editor) => {
      const { page } = editor;
      const panel = page.frameLocator("iframe.webview.ready").frameLocator("#active-frame");
      const createTextGetter = (selector: string) => async (): Promise<string> =>
        (await panel.locator(selector).filter({ visible: true }).allTextContents()).join("\n");
      const focusEditor = (): Promise<void> => page.locator(".tab", { hasText: FILE_NAME }).click();
      // The status bar displays the cursor position only while the text editor is focused.
      const getCursorStatus = async (): Promise<string> => {
        await focusEditor();
        return page.locator('[id="status.editor.selection"]').innerText();
      };
      const selectTab = (name: string): Promise<void> => panel.getByRole("tab", { name }).click();
      const goToText = async (markedText: string): Promise<void> => {
        await focusEditor();
        await editor.goToText(FILE_NAME, markedText);
      };

      await context.test(
        "the title button opens one tree with the parser's differences, and a key shows both",
        async () => {
          await waitForMatch(editor.getStatus, /ε 0\.05/);
          await editor.runCommand("View: Close Primary Side Bar");
          await goToText("dog     n    shift  reduce |vp");
          await page.getByRole("button", { name: "Show Tree View" }).click();
          await waitForMatch(createTextGetter(".difference text"), /^np \d+%$/);
          await waitForMatch(createTextGetter(".tree-canvas h2"), /^The parser differs · \d+%$/);
          await panel.locator(".viewport").first().press("b");
          await waitForMatch(
            createTextGetter(".tree-canvas h2"),
            /^Annotated\nThe parser differs · \d+%$/,
          );
          await waitForMatch(createTextGetter(".node.differs text"), /^≠ vp\n≠ np \d+%$/);
          for (const theme of ["Light", "Dark"] as const) {
            await editor.setTheme(theme);
            await panel.locator(`body.vscode-${theme.toLowerCase()}`).waitFor();
            await editor.takeScreenshot(`tree-view-${theme.toLowerCase()}`);
          }
        },
      );

      await context.test("a click or the keyboard selects the source text of a part", async () => {
        await panel.locator(".node.differs").first().click();
        await waitForMatch(getCursorStatus, /\(48 selected\)/);
        for (const key of ["ArrowRight", "Enter"]) {
          await panel.locator(".viewport").first().press(key);
        }
        await waitForMatch(getCursorStatus, /Col 7 \(6 selected\)/);
      });

      await context.test("the Steps tab starts at the step under the cursor", async () => {
        await selectTab("Steps");
        await waitForMatch(createTextGetter(".stack b"), /^art\nn$/);
        await waitForMatch(createTextGetter("tr"), /^reduce np\d+%2×$[^]*^reduce vp ← taken/m);
        await page.keyboard.press(".");
        await waitForMatch(createTextGetter(".stack li"), /^vp “the dog”$/);
      });

      await context.test(
        "selecting the conflicting occurrence keeps the contradiction displayed",
        async () => {
          await selectTab("Contradictions");
          const expectedHeadings = /^Here · tutorial\.wca:39\nElsewhere · tutorial\.wca:29$/;
          await waitForMatch(createTextGetter(".tree-canvas h2"), expectedHeadings);
          await panel.locator(".node.differs").last().click();
          await waitForMatch(getCursorStatus, /^Ln 29,/);
          await editor.takeScreenshot("tree-view-contradiction");
          assert.match(await createTextGetter(".tree-canvas h2")(), expectedHeadings);
        },
      );

      await context.test("typing updates the tree, and markup is escaped", async () => {
        await selectTab("Trees");
        await goToText("dog     n    shift  reduce |vp");
        await editor.replaceText(2, "np");
        await waitForMatch(createTextGetter(".tree-canvas h2"), /The parser agrees/);
        await waitForNoMatch(createTextGetter("nav"), /Contradictions \d/);
        await editor.saveFile();
        await goToText("Sp|ain  n");
        await page.keyboard.insertText("<b>&");
        await waitForMatch(createTextGetter(".word.current text:not(.class)"), /^Sp<b>&ain$/m);
      });

      await context.test("keys zoom the tree, and dragging pans it", async () => {
        const viewport = panel.locator(".viewport").first();
        const getWidth = async (): Promise<number> =>
          Number(await viewport.locator("svg").getAttribute("width"));
        const getScrollLeft = (): Promise<number> =>
          viewport.evaluate((element) => element.scrollLeft);
        const initialWidth = await getWidth();
        for (let index = 0; index < 4; index++) {
          await viewport.press("+");
        }
        assert.ok((await getWidth()) > 2 * initialWidth);
        const initialScrollLeft = await getScrollLeft();
        const [sourcePosition, targetPosition] = [
          { x: 100, y: 3 },
          { x: 250, y: 3 },
        ];
        await viewport.dragTo(viewport, { sourcePosition, targetPosition });
        assert.ok((await getScrollLeft()) < initialScrollLeft);
        await viewport.press("0");
        assert.equal(await getWidth(), initialWidth);
      });

      const exportCases = [
        ["SVG", "tutorial.svg", /^<svg xmlns=.*>Sp&lt;b&gt;&amp;ain<.*<\/svg>$/],
        [
          "LaTeX",
          "tutorial.tex",
          /^\\documentclass[^]*\\begin\{forest\}[^]*Sp\\textless.*ain[^]*fish[^]*\\end\{document\}/,
        ],
      ] as const;
      for (const [formatName, fileName, expectedContent] of exportCases) {
        await context.test(`an unsaved tree is exported as ${formatName}`, async () => {
          await panel.getByRole("button", { name: "Export" }).first().click();
          await page.getByRole("option", { name: formatName, exact: true }).click();
          const pathInput = page.locator(".quick-input-widget input");
          await waitForMatch(() => pathInput.inputValue(), new RegExp(`${fileName}$`));
          await pathInput.press("Enter");
          await waitForMatch(
            () => Promise.resolve(editor.readSavedFile(fileName)),
            expectedContent,
          );
        });
      }

      await context.test("the plot tracks training to the final epsilon level", async () => {
        const getChartTitles = createTextGetter(".training h3");
        await selectTab("Training");
        await waitForMatch(getChartTitles, /^ε: 0\.05\nCorrect rules: 75 of 76$/);
        await goToText("forks  |n");
        await editor.replaceText(1, "tool");
        await editor.saveFile();
        await waitForMatch(getChartTitles, /^ε: 0\.05\nCorrect rules: 76 of 76$/);
        // The default preset may reach several epsilon levels at once; `1990` reaches them in order.
        appendFileSync(
          path.join(editor.workspaceDirectory, "treewright.toml"),
          'preset = "1990"\n',
        );
        const getPointTooltips = async (): Promise<string> =>
          (await panel.locator("circle").allTextContents()).join("\n");
        await waitForMatch(
          getPointTooltips,
          /^0\.[1-4] after epoch \d+$[^]*^0\.05 after[^]*^100% after/m,
        );
        await editor.takeScreenshot("tree-view-training");
        assert.equal(await editor.getNotifications(), "");
      });
    },
  ));
