/** Tests the walkthrough's steps on validation, tree editing, search and rewriting. */

import { test } from "node:test";

import { waitForMatch, waitForNoMatch } from "./polling";
import { TreeViewDriver } from "./treeViewDriver";
import { runWithEditor } from "./workbench";

const fixture = {
  files: { "notes.txt": "The tutorial is outside this workspace.\n" },
  initialFile: "notes.txt",
  settings: { "workbench.activityBar.location": "hidden" },
};

test("the walkthrough's steps correct tutorial.conllu", (context) =>
  runWithEditor(fixture, async (editor) => {
    const { page } = editor;
    const treeView = new TreeViewDriver(editor);
    const focusTab = (name: string): Promise<void> =>
      page.locator(".tab", { hasText: name }).first().click();
    const clickStepButton = async (stepTitle: string, buttonTitle: string): Promise<void> => {
      const step = page.locator(".getting-started-step", { hasText: stepTitle });
      await step.getByText(stepTitle).click();
      await step.getByRole("button", { name: buttonTitle }).click();
    };

    await context.test("a quick fix sorts the features", async () => {
      await editor.runCommand("View: Close Primary Side Bar");
      await editor.runCommand("Welcome: Open Walkthrough...");
      await page.locator(".quick-input-list").getByText("Get Started with Treewright").click();
      await clickStepButton("Validate Universal Dependencies", "Open tutorial.conllu");
      await waitForMatch(editor.getVisibleLines, /Tense=Past\|Mood=Ind/);
      await editor.goToPosition(9, 24);
      await editor.applyQuickFix(/^Sort/);
      await waitForNoMatch(editor.getVisibleLines, /Tense=Past\|Mood=Ind/);
    });

    await context.test("the script corrects both sentences with two objects", async () => {
      await clickStepButton("Search and rewrite", "Open tutorial.grs");
      await waitForMatch(editor.getVisibleLines, /indirect_object/);
      await editor.runCommand("Treewright: Rewrite");
      await waitForMatch(editor.getNotifications, /2 to change, 0 refused/);
      await editor.runCommand("Notifications: Clear All Notifications");
      await page.locator(".bulk-edit-panel").getByRole("button", { name: "Apply" }).click();
      await focusTab("tutorial.conllu");
      await editor.goToPosition(33, 1);
      await waitForMatch(editor.getVisibleLines, /iobj/);
      await editor.waitForDiagnostics("error", 0);
    });

    await context.test("a drag reattaches a word", async () => {
      await editor.goToPosition(21, 4);
      await clickStepButton("Edit a tree", "Show Tree View");
      await page.locator(".tab", { hasText: /^Tree$/ }).waitFor();
      await waitForMatch(editor.getVisibleLines, /forks/);
      // The driver expects one webview, and the walkthrough has its own.
      await page.locator(".tab", { hasText: /Welcome|Walkthrough/ }).click({ button: "middle" });
      await treeView.dragNode("forks", "ate");
      await treeView.waitUntilIdle();
      await treeView.pressKeys("robl{Enter}");
      await treeView.findNode("obl").waitFor();
    });
  }));
