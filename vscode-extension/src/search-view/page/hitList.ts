/** The list of matches, each with its highlighted sentence and an expandable tree. */

import type { Picture, SearchHit } from "../../protocol";
import { createButton, createElement } from "../../tree-view/page/dom";
import { parseSvg } from "../../tree-view/page/treeCanvas";
import type { WebviewMessage } from "../messages";

export class HitList {
  readonly element = createElement("ol", { class: "hits" });
  /** The serialized hits that are shown. */
  private shownKeys: string[] = [];
  private readonly pendingTrees = new Map<number, { hit: SearchHit; container: HTMLElement }>();
  private lastRequestId = 0;

  constructor(private readonly postMessage: (message: WebviewMessage) => void) {}

  /** Shows `hits`. The rows before the first changed one stay, and so does the scroll position. */
  showHits(hits: SearchHit[]): void {
    const keptCount = this.countShownHits(hits);
    for (const row of [...this.element.children].slice(keptCount)) {
      row.remove();
    }
    this.element.append(...hits.slice(keptCount).map((hit) => this.createRow(hit)));
    this.shownKeys = hits.map((hit) => JSON.stringify(hit));
  }

  /** Shows the first `hits` of a running search, unless the list already starts with them. */
  showFirstHits(hits: SearchHit[]): void {
    if (this.countShownHits(hits) < hits.length) {
      this.showHits(hits);
    }
  }

  showTree(requestId: number, picture: Picture | undefined): void {
    const request = this.pendingTrees.get(requestId);
    this.pendingTrees.delete(requestId);
    if (request) {
      request.container.replaceChildren(picture ? createTree(picture, request.hit) : "No tree.");
      const mark = request.container.querySelector(".matched");
      mark?.scrollIntoView({ block: "nearest", inline: "center" });
    }
  }

  /** Returns the length of the common prefix of `hits` and the shown hits. */
  private countShownHits(hits: SearchHit[]): number {
    const index = hits.findIndex((hit, row) => JSON.stringify(hit) !== this.shownKeys[row]);
    return index === -1 ? hits.length : index;
  }

  private createRow(hit: SearchHit): HTMLElement {
    const { location } = hit;
    const title = `${hit.fileName}:${location.range.start.line + 1}`;
    const link = createButton(title, `Open ${title}`, () => {
      this.postMessage({ kind: "open", location });
    });
    const container = createElement("div", { class: "tree" });
    const details = createElement("details", {}, createSentence(hit), container);
    details.addEventListener("toggle", () => {
      if (details.open) {
        this.pendingTrees.set(++this.lastRequestId, { hit, container });
        this.postMessage({ kind: "tree", requestId: this.lastRequestId, location });
      }
    });
    const source = createElement("div", { class: "source" }, link, hit.sentenceId ?? "");
    return createElement("li", {}, source, details);
  }
}

/** Returns the leaves of `hit`, with a nested `mark` element for each matched node. */
function createSentence({ leaves, marks }: SearchHit): HTMLElement {
  // A mark takes the slot of its first leaf, and empties the slots of its other leaves.
  const slots: (Node | string | undefined)[] = [...leaves];
  const joinSlots = (start: number, end: number): (Node | string)[] =>
    slots
      .slice(start, end)
      .flatMap((slot) => (slot === undefined ? [] : [" ", slot]))
      .slice(1);
  for (const { name, start, end } of marks.toReversed()) {
    const mark = createElement("mark", { "data-name": name }, ...joinSlots(start, end));
    slots.fill(undefined, start, end)[start] = mark;
  }
  return createElement("summary", { dir: "auto" }, ...joinSlots(0, slots.length));
}

/** Returns the SVG of `picture`, with the nodes of `hit` and the arcs between them marked. */
function createTree(picture: Picture, hit: SearchHit): SVGSVGElement {
  const svg = parseSvg(picture.svg);
  const matchedIds = new Set<number | null>(hit.marks.map((mark) => mark.id));
  for (const element of svg.querySelectorAll<SVGElement>("g[data-id]")) {
    const { id, node } = element.dataset;
    const part = node === undefined ? undefined : picture.nodes[Number(node)];
    const isEdge = part && ["arc", "enhancedArc", "coindexLink"].includes(part.kind);
    if (matchedIds.has(Number(id)) && (!isEdge || matchedIds.has(part.parent))) {
      element.classList.add("matched");
    }
  }
  return svg;
}
