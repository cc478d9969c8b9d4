/** Drives the VS Code user interface. Text getters return one line per matching element. */

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import * as path from "node:path";

import type { Locator, Page } from "playwright-core";

import { waitUntil } from "./polling";

export class EditorDriver {
  constructor(
    readonly page: Page,
    readonly workspaceDirectory: string,
  ) {}

  readonly getStatus = (): Promise<string> => this.getText('[id="treewright.treewright.status"]');
  readonly getNotifications = (): Promise<string> =>
    this.getText(".notification-list-item-message");
  /** Returns the visible lines, including their inlay hints. */
  readonly getVisibleLines = (): Promise<string> => this.getText(".editor-instance .view-line");

  /** Returns the visible inlay hints, concatenated per line because VS Code splits long ones. */
  readonly getHints = async (): Promise<string> => {
    const lines = await this.page.locator(".editor-instance .view-line").all();
    const fragmentsByLine = await Promise.all(
      lines.map((line) => line.locator('span[class*="dyn-rule"]').allTextContents()),
    );
    return joinLines(fragmentsByLine.map((fragments) => fragments.join("")).filter(Boolean));
  };

  /** Opens the Problems panel, and returns its rows' ARIA labels: severity, message and line. */
  readonly getProblems = async (): Promise<string> => {
    if (!(await this.page.locator(".markers-panel").isVisible())) {
      await this.page.keyboard.press("Control+Shift+M");
      await this.page.locator(".markers-panel").waitFor();
    }
    const rows = await this.page.locator(".markers-panel .monaco-list-row").all();
    const labels = rows.map((row) => row.getAttribute("aria-label", { timeout: 1000 }));
    return joinLines((await Promise.all(labels)).map((label) => label ?? ""));
  };

  /** Waits until exactly `expectedCount` diagnostic underlines of `severity` are visible. */
  waitForDiagnostics(severity: "error" | "warning" | "info", expectedCount: number): Promise<void> {
    return waitUntil(async () => {
      assert.equal(await this.page.locator(`.squiggly-${severity}`).count(), expectedCount);
    });
  }

  /** Runs the command with `title` from the command palette. */
  runCommand(title: string): Promise<void> {
    return this.acceptQuickPick(`>${title}`, title);
  }

  /** Opens the workspace file at `relativePath`, and waits until it receives keys. */
  async openFile(relativePath: string): Promise<void> {
    const fileName = path.basename(relativePath);
    await this.acceptQuickPick(relativePath, fileName);
    await this.waitForFocus(fileName);
  }

  /** Waits until the focused editor has loaded `fileName`. Its tab becomes active before that. */
  async waitForFocus(fileName: string): Promise<void> {
    await this.page.locator(`.monaco-editor.focused[data-uri$="/${fileName}"]`).waitFor();
  }

  /** Moves the cursor to the one-based `line` and `column`. */
  async goToPosition(line: number, column: number): Promise<void> {
    await this.acceptQuickPick(`:${line}:${column}`, String(line));
  }

  /** Finds `markedText` in the saved file at `relativePath`, and moves the cursor to its `|`. */
  async goToText(relativePath: string, markedText: string): Promise<void> {
    const text = this.readSavedFile(relativePath);
    const startOffset = text.indexOf(markedText.replace("|", ""));
    assert.notEqual(startOffset, -1, `${relativePath} does not contain ${markedText}`);
    const lines = text.slice(0, startOffset + markedText.indexOf("|")).split("\n");
    await this.goToPosition(lines.length, (lines.at(-1) ?? "").length + 1);
  }

  /** Selects `characterCount` characters after the cursor, and types `text` over them. */
  async replaceText(characterCount: number, text: string): Promise<void> {
    for (let index = 0; index < characterCount; index++) {
      await this.page.keyboard.press("Shift+ArrowRight");
    }
    await this.page.keyboard.type(text);
  }

  async saveFile(): Promise<void> {
    await this.page.keyboard.press("Control+S");
    await this.page.locator(".tab.active:not(.dirty)").waitFor();
  }

  /** Returns the content on disk of the workspace file at `relativePath`. */
  readSavedFile(relativePath: string): string {
    return readFileSync(path.join(this.workspaceDirectory, relativePath), "utf8");
  }

  /** Opens the hover at the cursor, and returns its text and the SVG source of its images. */
  openHover(): Promise<{ text: string; images: string[] }> {
    const hover = this.page.locator(".monaco-hover:not(.hidden)").filter({ visible: true });
    // Scrolling or a new inlay hint can close the hover, so the whole sequence is retried.
    return waitUntil(async () => {
      await this.page.keyboard.press("Escape");
      await this.page.keyboard.press("Control+K");
      await this.page.keyboard.press("Control+I");
      await hover.locator("strong").first().waitFor({ timeout: 5000 });
      const images = await Promise.all((await hover.locator("img").all()).map(readImageSource));
      return { text: joinLines([await hover.innerText({ timeout: 5000 })]), images };
    });
  }

  /** Applies the first code action at the cursor whose title matches `titlePattern`. */
  async applyQuickFix(titlePattern: RegExp): Promise<void> {
    const rows = this.page.locator(".action-widget .monaco-list-row");
    const targetRow = rows.filter({ hasText: titlePattern }).first();
    // New diagnostics can close the menu, so the whole sequence is retried.
    await waitUntil(async () => {
      await this.page.keyboard.press("Escape");
      await this.page.keyboard.press("Control+.");
      // An overlay blocks the menu until the pointer has moved.
      await targetRow.hover({ force: true, timeout: 3000 });
      await targetRow.click({ trial: true, timeout: 3000 });
    });
    await targetRow.click();
  }

  /** Merges `settings` into the workspace settings file. */
  updateSettings(settings: Record<string, unknown>): void {
    const settingsPath = path.join(this.workspaceDirectory, ".vscode/settings.json");
    const currentSettings = JSON.parse(readFileSync(settingsPath, "utf8")) as object;
    writeFileSync(settingsPath, JSON.stringify({ ...currentSettings, ...settings }));
  }

  async setTheme(theme: "Dark" | "Light"): Promise<void> {
    this.updateSettings({ "workbench.colorTheme": `${theme} Modern` });
    await this.page.locator(`.monaco-workbench.${theme === "Dark" ? "vs-dark" : "vs"}`).waitFor();
  }

  async takeScreenshot(name: string): Promise<void> {
    await this.page.screenshot({ path: path.join(__dirname, "screenshots", `${name}.png`) });
  }

  private async getText(selector: string): Promise<string> {
    return joinLines(await this.page.locator(selector).allTextContents());
  }

  /** Enters `query` in the quick pick, and accepts once the focused row contains `expectedText`. */
  private async acceptQuickPick(query: string, expectedText: string): Promise<void> {
    const quickPick = this.page.locator(".quick-input-widget");
    await waitUntil(async () => {
      await this.page.keyboard.press("F1");
      await quickPick.locator("input").fill(query, { timeout: 3000 });
      const focusedRow = quickPick.locator(".monaco-list-row.focused", { hasText: expectedText });
      await focusedRow.waitFor({ timeout: 3000 });
    });
    await this.page.keyboard.press("Enter");
  }
}

/** Returns the source text of `image`. Rejects if the browser cannot decode it. */
async function readImageSource(image: Locator): Promise<string> {
  const uri = await image.evaluate(async (element: HTMLImageElement) => {
    await element.decode();
    return element.src;
  });
  return (await fetch(uri)).text();
}

/** Joins `lines`, and converts the no-break spaces that the editor renders to ordinary spaces. */
function joinLines(lines: string[]): string {
  return lines.join("\n").replaceAll("\u00a0", " ");
}
