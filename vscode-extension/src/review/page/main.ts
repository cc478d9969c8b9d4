/** The page of the review view: the changed sentences, both trees, and the changes of one. */

import type { Review, SelectedSentence } from "../../protocol";
import { bindKeys, createButton, createElement } from "../../tree-view/page/dom";
import { RedrawScheduler } from "../../tree-view/page/redrawScheduler";
import type { HostMessage, WebviewMessage } from "../messages";

declare function acquireVsCodeApi(): { postMessage(message: WebviewMessage): void };

type ReviewMessage = Extract<HostMessage, { kind: "review" }>;

/** The number of sentences that are listed on each side of the selected one. */
const LIST_RADIUS = 250;

const host = acquireVsCodeApi();
const redrawScheduler = new RedrawScheduler();
let current: ReviewMessage | undefined;
/** The selected change. It is clamped to the changes of the selected sentence. */
let changeIndex = 0;
/** The change to select when the requested sentence arrives. */
let nextChangeIndex: number | undefined = 0;
/** The changes whose side in the file the user has taken, by `getChangeKey`. */
const keptChanges = new Set<string>();

function getChangeKey({ sentences, selected }: Review, index: number): string {
  const title = sentences[selected?.index ?? 0]?.title;
  return JSON.stringify([title, selected?.changes[index]?.description]);
}

/** Selects the sentence at `index`, and its first or its last change. */
function selectSentence(index: number, end: "first" | "last" = "first"): void {
  if (current?.review.sentences[index]) {
    nextChangeIndex = end === "first" ? 0 : Infinity;
    host.postMessage({ kind: "selectSentence", index });
  }
}

/** Selects the change at `index`, which may be just outside the selected sentence. */
function selectChange(index: number): void {
  const selected = current?.review.selected;
  if (selected?.changes[index]) {
    changeIndex = index;
    host.postMessage({ kind: "revealChange", index });
  } else if (selected) {
    selectSentence(selected.index + Math.sign(index), index < 0 ? "last" : "first");
  }
  renderPage();
}

function takeBase(index: number): void {
  // Until the requested sentence arrives, `index` belongs to the previous one.
  if (nextChangeIndex === undefined) {
    changeIndex = index;
    host.postMessage({ kind: "takeBase", index });
  }
}

function keepChange(index: number): void {
  if (current) {
    keptChanges.add(getChangeKey(current.review, index));
    selectChange(index + 1);
  }
}

function createSentenceList({ sentences }: Review, selectedIndex: number): HTMLElement {
  const start = Math.max(selectedIndex - LIST_RADIUS, 0);
  const listed = sentences.slice(start, selectedIndex + LIST_RADIUS);
  const items = listed.map(({ title, changeCount }, offset) => {
    const index = start + offset;
    const attributes = { role: "option", "aria-selected": String(index === selectedIndex) };
    const count = createElement("span", { class: "count" }, String(changeCount));
    const item = createElement("li", attributes, createElement("span", {}, title), count);
    item.addEventListener("click", () => {
      selectSentence(index);
    });
    return item;
  });
  const attributes = { class: "sentences", role: "listbox", "aria-label": "Changed sentences" };
  return createElement("ul", attributes, ...items);
}

function createChangeList(message: ReviewMessage, { changes }: SelectedSentence): HTMLElement {
  const items = changes.map(({ description }, index) => {
    const isKept = keptChanges.has(getChangeKey(message.review, index));
    const text = createElement("span", {}, isKept ? `✓ ${description}` : description);
    text.addEventListener("click", () => {
      selectChange(index);
    });
    const takeButton = createButton("← Take", `Take the side of ${message.baseName}`, () => {
      takeBase(index);
    });
    const keepButton = createButton("Keep →", `Keep the side of ${message.fileName}`, () => {
      keepChange(index);
    });
    const attributes = { role: "option", "aria-selected": String(index === changeIndex) };
    return createElement("li", attributes, text, takeButton, keepButton);
  });
  const attributes = { class: "changes", role: "listbox", "aria-label": "Changes" };
  return createElement("ul", attributes, ...items);
}

function createTrees(caption: string, sources: string[]): HTMLElement {
  const trees = sources.map(
    (source) => new DOMParser().parseFromString(source, "image/svg+xml").documentElement,
  );
  const content = trees.length > 0 ? trees : [createElement("p", {}, "No such sentence.")];
  return createElement("figure", {}, createElement("figcaption", {}, caption), ...content);
}

function renderPage(): void {
  if (!current) {
    return;
  }
  const { review, baseName, fileName } = current;
  const { selected, sentences } = review;
  if (!selected) {
    showNotice(`${fileName} has the same annotation as ${baseName}.`);
    return;
  }
  changeIndex = Math.min(changeIndex, selected.changes.length - 1);
  const position = `Changed sentence ${selected.index + 1} of ${sentences.length}`;
  const keys = `↑ ↓ select · ← take ${baseName} · → keep`;
  document.body.replaceChildren(
    createElement("header", {}, createElement("b", {}, position), createElement("span", {}, keys)),
    createSentenceList(review, selected.index),
    createChangeList(current, selected),
    createElement(
      "main",
      {},
      createTrees(baseName, selected.baseTrees),
      createTrees(fileName, selected.trees),
    ),
  );
  scrollToSelection();
  // The focused button may have been replaced.
  if (document.hasFocus()) {
    document.body.focus();
  }
}

/** Shows the selected item of each list, and the first difference of each tree. */
function scrollToSelection(): void {
  for (const item of Array.from(document.querySelectorAll('[aria-selected="true"]'))) {
    item.scrollIntoView({ block: "nearest" });
  }
  for (const figure of Array.from(document.querySelectorAll("figure"))) {
    const left = figure.querySelector("g.differs")?.getBoundingClientRect().left ?? 0;
    figure.scrollLeft = left - figure.getBoundingClientRect().left - figure.clientWidth / 2;
  }
}

function showNotice(text: string): void {
  document.body.replaceChildren(createElement("p", { class: "notice" }, text));
}

function handleMessage(message: HostMessage): void {
  if (message.kind === "notice") {
    current = undefined;
    showNotice(message.text);
    return;
  }
  current = message;
  const changeCount = message.review.selected?.changes.length ?? 0;
  if (nextChangeIndex !== undefined && changeCount > 0) {
    const index = Math.min(nextChangeIndex, changeCount - 1);
    nextChangeIndex = undefined;
    selectChange(index);
  } else {
    renderPage();
  }
}

window.addEventListener("message", ({ data: message }: MessageEvent<HostMessage>) => {
  redrawScheduler.scheduleRedraw(() => {
    handleMessage(message);
  });
});

document.body.tabIndex = -1;
bindKeys(document.body, {
  ArrowUp: () => {
    selectChange(changeIndex - 1);
  },
  ArrowDown: () => {
    selectChange(changeIndex + 1);
  },
  ArrowLeft: () => {
    takeBase(changeIndex);
  },
  ArrowRight: () => {
    keepChange(changeIndex);
  },
});
document.body.focus();
host.postMessage({ kind: "ready" });
