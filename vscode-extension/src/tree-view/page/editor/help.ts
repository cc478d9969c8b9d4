/** The list of commands and their keys. */

import { createElement } from "../dom";
import type { Command } from "./command";

/** Opens a dialog that lists each group of `groups` with the keys in `bindings`. */
export function showHelp(
  groups: Record<string, Record<string, Command>>,
  bindings: Map<string, string[]>,
): void {
  const createSection = ([heading, commands]: [string, Record<string, Command>]): HTMLElement => {
    const entries = Object.entries(commands).flatMap(([name, { title }]) => [
      createElement(
        "dt",
        {},
        ...(bindings.get(name) ?? []).map((key) => createElement("kbd", {}, key)),
      ),
      createElement("dd", { title: name }, title),
    ]);
    return createElement(
      "section",
      {},
      createElement("h3", {}, heading),
      createElement("dl", {}, ...entries),
    );
  };
  const note =
    "Drag a node onto its new parent, double-click to relabel, and right-click for a menu. " +
    "The setting treewright.treeView.keys rebinds a command by the name in its tooltip.";
  const dialog = createElement(
    "dialog",
    { class: "help", "aria-label": "Keys" },
    createElement("div", {}, ...Object.entries(groups).map(createSection)),
    createElement("p", { class: "note" }, note),
  );
  const closeDialog = (): void => {
    dialog.close();
  };
  dialog.addEventListener("click", closeDialog);
  dialog.addEventListener("keydown", (event) => {
    if (event.key === "?") {
      closeDialog();
    }
  });
  dialog.addEventListener("close", () => {
    dialog.remove();
  });
  document.body.append(dialog);
  dialog.showModal();
}
