/** Performs each operation in the tree view by keyboard and by mouse, and undoes it. */

import assert from "node:assert/strict";
import { test } from "node:test";

import { waitForMatch, waitUntil } from "./polling";
import { buildFileText, type EditingCase, SUITES } from "./treeEditingCases";
import { TreeViewDriver } from "./treeViewDriver";
import { runWithEditor } from "./workbench";

const TREE = "(S (NP (D the) (N dog)) (VP (V saw) (NP (D a) (N cat))))\n";
const UNFINISHED_TEXT = ["fox", "owl"]
  .map((noun) => `(_ (D the) (N ${noun}) (V saw) (D a) (N cat))\n`)
  .join("");
const HEBREW_TREE = "(S (NP (D זה) (N כלב)) (VP (V רץ)))\n";

const fixture = {
  files: {
    "treewright.toml": "",
    ...Object.fromEntries(SUITES.map((suite) => [suite.fileName, buildFileText(suite)])),
    // These copies are never saved with a change, so the parser keeps their original trees.
    "trained/treewright.toml": "",
    ...Object.fromEntries(
      SUITES.map((suite) => [`trained/copy-${suite.fileName}`, buildFileText(suite)]),
    ),
    "parser/treewright.toml": "",
    "parser/trained.mrg": TREE + HEBREW_TREE,
    "parser/new.mrg": UNFINISHED_TEXT,
  },
  initialFile: "a.conllu",
  settings: {
    "workbench.activityBar.location": "hidden",
    "treewright.treeView.keys": { toggleFold: "q" },
  },
};

async function performByKeyboard(
  driver: TreeViewDriver,
  { node, keys }: EditingCase,
): Promise<void> {
  await driver.goToNode(node);
  for (const step of keys) {
    await (step.startsWith("@") ? driver.typeHint(step.slice(1)) : driver.pressKeys(step));
  }
}

async function performByMouse(driver: TreeViewDriver, { node, mouse }: EditingCase): Promise<void> {
  if (typeof mouse === "function") {
    return mouse(driver);
  }
  await driver.clickNode(node, "right");
  for (const step of mouse) {
    if (step.startsWith("@")) {
      await driver.clickTarget(step.slice(1));
    } else if (step.startsWith("=")) {
      await driver.pressKeys(`${step.slice(1)}{Enter}`);
    } else {
      await driver.chooseItem(step);
    }
  }
}

test("the tree view edits trees", (context) =>
  runWithEditor(fixture, async (editor) => {
    const driver = new TreeViewDriver(editor);
    await editor.runCommand("View: Close Primary Side Bar");
    await editor.page.getByRole("button", { name: "Show Tree View" }).click();

    for (const suite of SUITES) {
      await driver.showSentence(suite.fileName, suite.word);
      await waitForMatch(driver.getHeading, /^The parser/);
      for (const editingCase of suite.cases) {
        await context.test(`${suite.fileName}: ${editingCase.name}`, async () => {
          for (const perform of [performByKeyboard, performByMouse]) {
            await perform(driver, editingCase);
            try {
              await driver.expectFile(suite.fileName, buildFileText(suite, editingCase.changes));
            } finally {
              await driver.undoEdits(1);
              await driver.expectFile(suite.fileName, buildFileText(suite));
            }
          }
        });
      }
    }

    for (const suite of SUITES.slice(0, 2)) {
      await context.test(`${suite.fileName}: accept the parser's choice, and reparse`, async () => {
        const path = `trained/copy-${suite.fileName}`;
        const node = path.endsWith(".psd") ? "X" : "big";
        await driver.showSentence(path, suite.word);
        await waitForMatch(driver.getHeading, /^The parser agrees/);
        await driver.clickNode(path.endsWith(".psd") ? "NP-OB1" : "big");
        const gestures = [
          () => driver.pressKeys("a"),
          () => driver.canvas.locator(".difference").click(),
          () => driver.pressKeys("R"),
          () => driver.chooseCommand(node, "Reparse, keeping pinned nodes"),
        ];
        for (const performGesture of gestures) {
          await driver.pressKeys("rX{Enter}R");
          await waitForMatch(driver.getStatus, /^Reparse: no change/);
          await driver.pressKeys("p");
          await performGesture();
          await driver.expectFile(path, buildFileText(suite));
        }
      });
    }

    await context.test("a refused drag gives its reason", async () => {
      await driver.showSentence("parser/trained.mrg", "dog");
      await driver.dragNode("the", "VP", false);
      await waitForMatch(driver.getStatus, /would reorder the words/);
      await driver.expectFile("parser/trained.mrg", TREE + HEBREW_TREE);
    });

    await context.test("an update of the view does not interrupt a drag", async () => {
      await driver.pressNode("a");
      await driver.canvas.evaluate(() => {
        dispatchEvent(new MessageEvent("message", { data: { kind: "notice", text: "No tree." } }));
      });
      await driver.dropOnNode("VP");
      const expectedTree = TREE.replace("(NP (D a) (N cat))", "(D a) (NP (N cat))");
      await driver.expectFile("parser/trained.mrg", expectedTree + HEBREW_TREE);
      await driver.undoEdits(1);
      await driver.expectFile("parser/trained.mrg", TREE + HEBREW_TREE);
    });

    await context.test(
      "keys without pauses apply in order, and redo restores an edit",
      async () => {
        await driver.goToNode("dog");
        await driver.pressKeys("w{Enter}X{Enter}w{Enter}Y{Enter}rZ{Enter}");
        await driver.undoEdits(1);
        await driver.pressKeys("{Control+y}");
        const expectedTree = TREE.replace("(N dog)", "(Z (X (N dog)))");
        await driver.expectFile("parser/trained.mrg", expectedTree + HEBREW_TREE);
        await driver.undoEdits(3);
        await driver.expectFile("parser/trained.mrg", TREE + HEBREW_TREE);
      },
    );

    await context.test(
      "the vertical layout folds with a rebound key, which the help lists",
      async () => {
        await driver.goToNode("VP");
        await driver.pressKeys("q");
        await driver.canvas.locator(".vertical .summary", { hasText: "saw a cat" }).waitFor();
        await driver.pressKeys("qv?");
        const foldKey = driver.panel.locator('.help dt:has(+ [title="toggleFold"])');
        assert.equal(await foldKey.innerText(), "q");
        await driver.pressKeys("{Escape}");
      },
    );

    await context.test("right-to-left text starts at the right", async () => {
      await driver.showSentence("parser/trained.mrg", "כלב");
      const getX = async (text: string): Promise<number> =>
        (await driver.findNode(text).boundingBox())?.x ?? NaN;
      await waitUntil(async () => {
        assert.ok((await getX("זה")) > (await getX("רץ")));
      });
      await editor.takeScreenshot("tree-view-right-to-left");
    });

    await context.test("a proposal is edited and accepted", async () => {
      const [proposal, nextSentence] = [
        TREE.replace("dog", "fox"),
        UNFINISHED_TEXT.replace(/.*\n/, ""),
      ];
      const expectTree = async (tree: string): Promise<void> => {
        await driver.waitUntilIdle();
        const labels = await driver.canvas.locator(".node text").allTextContents();
        assert.equal(labels.join(" ").replace(/≠ | \d+%/g, ""), tree);
      };
      await driver.showSentence("parser/new.mrg", "fox");
      await waitForMatch(driver.getHeading, /^The parser proposes/);
      await driver.pressKeys("{ArrowUp}u");
      await expectTree("S VP NP");
      await driver.pressKeys("Na");
      await expectTree("S NP VP NP");
      await driver.pressKeys("u");
      await driver.canvas.locator(".difference").click();
      await expectTree("S NP VP NP");
      await driver.undoEdits(4);
      await driver.expectFile("parser/new.mrg", UNFINISHED_TEXT);
      await driver.pressKeys("l");
      await waitForMatch(driver.getStatus, /^\w+: \d+%$/);
      await driver.pressKeys("A");
      await driver.findNode("owl").waitFor();
      await driver.waitUntilIdle();
      await driver.pressKeys("{Control+s}");
      await driver.waitUntilIdle();
      const collapseSpaces = (text: string): string => text.replace(/\s+/g, " ");
      assert.equal(
        collapseSpaces(editor.readSavedFile("parser/new.mrg")),
        collapseSpaces(proposal + nextSentence),
      );
    });
  }));
