/** The search view's page: the form, and the results below it. */

import type { QueryFailure, SearchResult } from "../../protocol";
import { createButton, createElement } from "../../tree-view/page/dom";
import { RedrawScheduler } from "../../tree-view/page/redrawScheduler";
import type { HostMessage, WebviewMessage } from "../messages";
import { createCountTable } from "./countTable";
import { HitList } from "./hitList";

declare function acquireVsCodeApi(): { postMessage(message: WebviewMessage): void };

/** The number of hits at first, and the number that “Show more” adds. */
const PAGE_LENGTH = 100;

/** The time after a keystroke until the search starts. */
const INPUT_DELAY_MS = 80;

const host = acquireVsCodeApi();
const redrawScheduler = new RedrawScheduler();
const queryInput = createElement("textarea", {
  "aria-label": "Query",
  placeholder: "NP < NN    or    pattern { V -[obj]-> O }",
  rows: 2,
  spellcheck: "false",
});
const keyInput = createElement("input", {
  "aria-label": "Count by",
  placeholder: "Count by: file, X.lemma",
  spellcheck: "false",
});
const enhancedInput = createElement("input", { type: "checkbox" });
const historySelect = createElement("select", { "aria-label": "History" });
const queryButtons = [
  createQueryButton("Rewrite…", "rewrite"),
  createQueryButton("Save as Lint…", "saveLint"),
];
const summary = createElement("div", { class: "summary", role: "status" });
const counts = createElement("div", { class: "counts" });
const hitList = new HitList((message) => {
  host.postMessage({ kind: "remember" });
  host.postMessage(message);
});
const moreButton = createButton("Show more", "Show more matches", () => {
  requestSearch(limit + PAGE_LENGTH);
});
let limit = PAGE_LENGTH;
let inputTimer: number | undefined;

function createQueryButton(text: string, kind: "rewrite" | "saveLint"): HTMLButtonElement {
  return createButton(text, text, () => {
    host.postMessage({ kind: "remember" });
    host.postMessage({ kind });
  });
}

function getCountKeys(): string[] {
  return keyInput.value.split(/[\s,]+/).filter(Boolean);
}

function requestSearch(newLimit = PAGE_LENGTH): void {
  clearTimeout(inputTimer);
  limit = newLimit;
  const input = { query: queryInput.value, enhanced: enhancedInput.checked, limit };
  host.postMessage({ kind: "search", input: { ...input, countBy: getCountKeys() } });
  if (input.query.trim()) {
    summary.replaceChildren("Searching…");
  } else {
    showNotice("Type a Tregex pattern or a Grew request, or run “Find Similar” on a selection.");
  }
}

/** Replaces the results with `content`. */
function showNotice(content: Node | string): void {
  summary.replaceChildren(content);
  counts.replaceChildren();
  hitList.showHits([]);
  moreButton.hidden = true;
  setQueryValid(false);
}

function setQueryValid(isValid: boolean): void {
  for (const button of queryButtons) {
    button.disabled = !isValid;
  }
}

/** Returns the message of a failure, and the line of the query with its range marked. */
function formatFailure({ message, range }: QueryFailure): HTMLElement {
  const element = createElement("div", { class: "failure" }, message);
  if (range) {
    const { start, end } = range;
    const line = queryInput.value.split("\n")[start.line] ?? "";
    const endColumn = end.line === start.line ? end.character : line.length;
    const cause = createElement("mark", {}, line.slice(start.character, endColumn) || " ");
    const [before, after] = [line.slice(0, start.character), line.slice(endColumn)];
    element.append(createElement("pre", {}, before, cause, after));
  }
  return element;
}

function showResult(result: SearchResult): void {
  if (result.error) {
    showNotice(formatFailure(result.error));
    return;
  }
  const { matchCount, sentenceCount, hits } = result;
  summary.replaceChildren(
    `${matchCount.toLocaleString()} ${matchCount === 1 ? "match" : "matches"} in ` +
      `${sentenceCount.toLocaleString()} ${sentenceCount === 1 ? "sentence" : "sentences"}`,
  );
  counts.replaceChildren(result.counts.length > 0 ? createCountTable(getCountKeys(), result) : "");
  hitList.showHits(hits);
  moreButton.hidden = hits.length === matchCount;
  setQueryValid(true);
}

function handleMessage(message: HostMessage): void {
  switch (message.kind) {
    case "query":
      if (queryInput.value !== message.query) {
        keyInput.value = "";
      }
      queryInput.value = message.query;
      queryInput.focus();
      requestSearch();
      break;
    case "history":
      historySelect.replaceChildren(
        createElement("option", { value: "" }, "History"),
        ...message.queries.map((query) => createElement("option", { value: query }, query)),
      );
      break;
    case "progress":
      hitList.showFirstHits(message.hits);
      break;
    case "result":
      showResult(message.result);
      break;
    case "notice":
      showNotice(message.text);
      break;
    case "tree":
      hitList.showTree(message.requestId, message.picture);
  }
}

for (const input of [queryInput, keyInput, enhancedInput]) {
  input.addEventListener("input", () => {
    clearTimeout(inputTimer);
    inputTimer = window.setTimeout(requestSearch, INPUT_DELAY_MS);
  });
}
queryInput.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && !event.shiftKey && !event.isComposing) {
    event.preventDefault();
    requestSearch();
    host.postMessage({ kind: "remember" });
  }
});
historySelect.addEventListener("change", () => {
  handleMessage({ kind: "query", query: historySelect.value });
  historySelect.value = "";
});
window.addEventListener("message", ({ data: message }: MessageEvent<HostMessage>) => {
  if (["progress", "result", "notice"].includes(message.kind)) {
    redrawScheduler.scheduleRedraw(() => {
      handleMessage(message);
    });
  } else {
    handleMessage(message);
  }
});

const enhancedTitle = "Let a Grew request see DEPS and empty nodes";
const enhancedLabel = createElement("label", { title: enhancedTitle }, enhancedInput, "Enhanced");
const options = [keyInput, historySelect, enhancedLabel, ...queryButtons];
document.body.append(
  createElement("header", {}, queryInput, createElement("div", {}, ...options), summary),
  createElement("main", {}, counts, hitList.element, moreButton),
);
showNotice("");
host.postMessage({ kind: "ready" });
