/** Drives the tree editor in the tree view, by mouse and by keyboard. */

import assert from "node:assert/strict";

import type { FrameLocator, Locator } from "playwright-core";

import type { EditorDriver } from "./editorDriver";
import { waitUntil } from "./polling";

export class TreeViewDriver {
  readonly panel: FrameLocator;
  readonly canvas: Locator;

  constructor(private readonly editor: EditorDriver) {
    this.panel = editor.page.frameLocator("iframe.webview.ready").frameLocator("#active-frame");
    this.canvas = this.panel.locator(".tree-canvas").first();
  }

  readonly getStatus = (): Promise<string> => this.canvas.locator(".status").innerText();
  readonly getHeading = (): Promise<string> => this.canvas.locator("h2").innerText();

  /** Returns the first word, empty element or label whose text is `text`, apart from marks and isolates. */
  findNode(text: string): Locator {
    const escapedText = text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");
    const hasText = new RegExp(`^([≠!] )?\u2068?${escapedText}\u2069?( \\d+%)?$`);
    return this.canvas
      .locator("g[data-id]")
      .filter({ has: this.panel.locator("text:not(.class)", { hasText }) })
      .first();
  }

  /** The click is not forced, so it is retried if a new parse replaces or moves the node. */
  async clickNode(text: string, button: "left" | "right" = "left"): Promise<void> {
    await this.findNode(text).click({ button });
  }

  /** Chooses the command `title` from the context menu of the node with `text`. */
  async chooseCommand(text: string, title: string): Promise<void> {
    await this.clickNode(text, "right");
    await this.chooseItem(title);
  }

  async chooseItem(text: string): Promise<void> {
    await this.panel.locator(".picker bdi").getByText(text, { exact: true }).click();
  }

  /** Clicks the node with `text` once the editor asks for a target. */
  async clickTarget(text: string): Promise<void> {
    await this.canvas.locator(".has-targets").waitFor();
    await this.clickNode(text);
  }

  /** Drags the node with `text` onto that with `targetText`, which is highlighted if `isLegal`. */
  async dragNode(text: string, targetText: string, isLegal = true): Promise<void> {
    await this.pressNode(text);
    await this.dropOnNode(targetText, isLegal);
  }

  /** Presses the mouse button on the node with `text`. The view is not redrawn until the release. */
  async pressNode(text: string): Promise<void> {
    const { mouse } = this.editor.page;
    const node = this.findNode(text);
    await waitUntil(async () => {
      await node.hover();
      await mouse.down();
      // A redraw between those two calls may have moved the node.
      if (!(await node.evaluate((element) => element.matches(":active")))) {
        await this.canvas.locator("h2").hover();
        await mouse.up();
        assert.fail(`The press missed the node ${text}.`);
      }
    });
  }

  /** Releases the mouse button on the node with `text`, which is highlighted if `isLegal`. */
  async dropOnNode(text: string, isLegal = true): Promise<void> {
    const target = this.findNode(text);
    await target.hover();
    await this.canvas.locator(".has-targets").waitFor();
    assert.equal(await target.evaluate((element) => element.matches(".target")), isLegal);
    await this.editor.page.mouse.up();
  }

  /** Types `keys` without a pause. A named key is in braces, as in `{Enter}`. */
  async pressKeys(keys: string): Promise<void> {
    for (const [character, name] of keys.matchAll(/\{(.+?)\}|./gu)) {
      const key = name ?? character.replace(/[A-Z]/, "Shift+$&");
      await this.editor.page.keyboard.press(key);
    }
  }

  /** Types the hint of the node with `text`, once the editor asks for a target. */
  async typeHint(text: string): Promise<void> {
    const id = (await this.findNode(text).getAttribute("data-id")) ?? "";
    await this.pressKeys(await this.canvas.locator(`.hint[data-id="${id}"] kbd`).innerText());
  }

  /** Selects the node with `text` by keyboard. */
  async goToNode(text: string): Promise<void> {
    await this.pressKeys("g");
    await this.typeHint(text);
  }

  async undoEdits(count: number): Promise<void> {
    for (let index = 0; index < count; index++) {
      await this.pressKeys("{Control+z}");
      await this.waitUntilIdle();
    }
  }

  /** Waits until every input has been handled. */
  async waitUntilIdle(): Promise<void> {
    await this.canvas.locator(".viewport:not([aria-busy])").waitFor();
  }

  /** Saves from the panel, and waits until the file at `relativePath` is `expectedText`. */
  async expectFile(relativePath: string, expectedText: string): Promise<void> {
    await this.waitUntilIdle();
    const status = await this.getStatus();
    await this.pressKeys("{Control+s}");
    await this.waitUntilIdle();
    assert.equal(
      this.editor.readSavedFile(relativePath),
      expectedText,
      status && `Status: ${status}`,
    );
  }

  /** Opens `relativePath`, and focuses the panel once it shows the sentence with `word`. */
  async showSentence(relativePath: string, word: string): Promise<void> {
    await this.editor.page.locator(".tab.active").first().click();
    await this.editor.openFile(relativePath);
    await this.editor.goToText(relativePath, `|${word}`);
    await this.findNode(word).waitFor();
    await waitUntil(async () => {
      await this.clickNode(word);
      assert.ok(
        await this.canvas.locator(".viewport").evaluate((element) => element.matches(":focus")),
      );
    });
    await this.waitUntilIdle();
  }
}
