/** Displays one tree with its heading. Handles panning, keyboard navigation and selection. */

import type { Location } from "vscode-languageclient";

import type { Part, PartId, Picture } from "../../protocol";
import type { WebviewMessage } from "../messages";
import { bindKeys, createButton, createElement } from "./dom";
import { containsRange, type Direction, findAdjacentPart, getPart } from "./navigation";
import { isRightToLeft } from "./textDirection";

/** A pointer that moves at most this distance while pressed produces a click, not a drag. */
export const DRAG_THRESHOLD_PIXELS = 4;
const PAN_STEP_PIXELS = 120;
const DIRECTION_VECTORS: Record<Direction, { x: number; y: number }> = {
  Left: { x: -1, y: 0 },
  Right: { x: 1, y: 0 },
  Up: { x: 0, y: -1 },
  Down: { x: 0, y: 1 },
};

export class TreeCanvas {
  /** The scrollable element that contains the SVG. */
  readonly viewport = createElement("div", {
    class: "viewport",
    tabindex: 0,
    role: "application",
    "aria-description": "The arrow keys move through the tree, and Enter selects the text.",
  });
  private readonly heading = createElement("h2");
  /** The lemma, features and gloss of the current part. */
  private readonly details = createElement("p", { class: "details" });
  private readonly liveRegion = createElement("span", {
    class: "live-region",
    "aria-live": "polite",
  });
  private readonly exportButton = createButton("Export", "Export this tree", () => {
    if (this.picture) {
      this.postMessage({ kind: "export", svg: this.picture.svg, sentence: this.sourceLocation });
    }
  });
  readonly toolbar = createElement("div", {}, this.exportButton);
  readonly element = createElement(
    "section",
    { class: "tree-canvas" },
    createElement("header", {}, this.heading, this.toolbar),
    this.viewport,
    this.details,
    this.liveRegion,
  );
  private picture: Picture | undefined;
  /** The displayed SVG, as it was given. */
  private svgSource: Element | string | undefined;
  private scale = 1;
  currentPartId: PartId | null = null;
  /** The source text of the displayed tree, if that is the annotation of the current sentence. */
  sourceLocation: Location | undefined;
  /** Whether the SVG was replaced since the last call to `revealCurrentPart`. */
  private hasNewSvg = false;

  constructor(private readonly postMessage: (message: WebviewMessage) => void) {
    this.addPointerListeners();
    bindKeys(this.viewport, { Enter: this.selectCurrentPart, " ": this.selectCurrentPart });
    for (const direction of Object.keys(DIRECTION_VECTORS) as Direction[]) {
      const { x, y } = DIRECTION_VECTORS[direction];
      bindKeys(this.viewport, {
        [`Arrow${direction}`]: () => {
          this.moveCurrentPart(direction);
        },
        [`Shift+Arrow${direction}`]: () => {
          this.viewport.scrollBy(x * PAN_STEP_PIXELS, y * PAN_STEP_PIXELS);
        },
      });
    }
  }

  /** The size at scale 1 of the part of the tree that should fit the viewport. */
  get naturalSize(): { width: number; height: number } {
    const { width = 1, height = 1 } = this.svgElement?.viewBox.baseVal ?? {};
    return { width: Number(this.svgElement?.dataset.fitWidth ?? width), height };
  }

  get currentPart(): Part | undefined {
    return this.picture && this.currentPartId
      ? getPart(this.picture, this.currentPartId)
      : undefined;
  }

  /**
   * Displays `picture`, or hides the canvas. `hasConfidence` enables the confidence colors. With
   * `drawing`, the canvas is editable, and shows that SVG instead of the picture's.
   */
  showPicture(
    picture: Picture | undefined,
    hasConfidence: boolean,
    drawing?: { svg: Element; keepsScroll: boolean },
  ): void {
    this.element.hidden = !picture;
    const source = drawing?.svg ?? picture?.svg;
    if (source !== undefined && source !== this.svgSource) {
      this.svgSource = source;
      this.viewport.replaceChildren(typeof source === "string" ? parseSvg(source) : source);
      this.setScale(this.scale);
      this.hasNewSvg = !drawing?.keepsScroll;
    }
    this.picture = picture;
    this.element.classList.toggle("editable", drawing !== undefined);
    const wordElements = this.viewport.querySelectorAll("[data-word] > text:not(.class)");
    const forms = [...wordElements].map(({ textContent }) => textContent);
    this.viewport.dir = isRightToLeft(forms) ? "rtl" : "ltr";
    const headingText = picture?.heading ?? "";
    this.heading.textContent = headingText;
    this.heading.title = headingText;
    this.viewport.ariaLabel = headingText;
    // The line keeps its space while the cursor moves, so that the tree does not shift.
    this.details.hidden = ![...(picture?.words ?? []), ...(picture?.nodes ?? [])].some(
      ({ details }) => details,
    );
    this.element.classList.toggle("with-confidence", hasConfidence);
    this.toggleClass("unbuilt", () => false);
    this.setCurrentPart(picture?.focus ?? null);
  }

  /** Dims the parts built after step `stepIndex`, and highlights the part that the step affects. */
  showStep(stepIndex: number): void {
    const picture = this.picture;
    const step = picture?.steps[stepIndex];
    if (!picture || !step) {
      return;
    }
    this.toggleClass(
      "unbuilt",
      (partId) => (getPart(picture, partId)?.step ?? Infinity) > stepIndex,
    );
    const nodeIndex = picture.nodes.findIndex((node) => node.step === stepIndex);
    const wordIndex = picture.words.findIndex((word) => word.step === stepIndex);
    if (nodeIndex >= 0) {
      this.setCurrentPart({ kind: "node", index: nodeIndex });
    } else if (wordIndex >= 0) {
      this.setCurrentPart({ kind: "word", index: wordIndex });
    } else {
      const stackTopEnd = step.stack.items.at(-1)?.words[1] ?? 1;
      this.setCurrentPart({ kind: "word", index: stackTopEnd - 1 });
    }
  }

  setScale(scale: number): void {
    this.scale = scale;
    const { width = 1, height = 1 } = this.svgElement?.viewBox.baseVal ?? {};
    this.svgElement?.setAttribute("width", String(width * scale));
    this.svgElement?.setAttribute("height", String(height * scale));
  }

  /**
   * Centers the current part along each axis on which it is outside the viewport. A new horizontal
   * tree is centered on it, and scrolled down towards the words as far as that part stays visible.
   */
  revealCurrentPart(): void {
    const { viewport } = this;
    const isNewHorizontal = this.hasNewSvg && !this.svgElement?.matches(".vertical");
    if (this.hasNewSvg) {
      viewport.scrollTo(0, isNewHorizontal ? viewport.scrollHeight : 0);
    }
    this.hasNewSvg = false;
    const part =
      this.currentPartId && this.findPartElement(this.currentPartId)?.getBoundingClientRect();
    if (part) {
      const { left, top } = viewport.getBoundingClientRect();
      const getDistance = (
        start: number,
        size: number,
        viewSize: number,
        isForced = false,
      ): number =>
        isForced || start < 0 || start + size > viewSize ? start + (size - viewSize) / 2 : 0;
      viewport.scrollBy(
        getDistance(part.left - left, part.width, viewport.clientWidth, isNewHorizontal),
        getDistance(part.top - top, part.height, viewport.clientHeight),
      );
    }
  }

  /** Returns the direction in a left-to-right tree that corresponds to `direction` on the screen. */
  toLogicalDirection(direction: Direction): Direction {
    const mirrored = { Left: "Right", Right: "Left", Up: "Up", Down: "Down" } as const;
    return this.viewport.dir === "rtl" ? mirrored[direction] : direction;
  }

  private get svgElement(): SVGSVGElement | null {
    return this.viewport.querySelector("svg");
  }

  /** Requests that the editor select the source text of the current part. */
  readonly selectCurrentPart = (): void => {
    const { picture, currentPart } = this;
    if (picture && currentPart) {
      this.postMessage({
        kind: "select",
        location: { uri: picture.uri, range: currentPart.range },
      });
    }
  };

  /** Moves to the adjacent part in `direction`, or to the first word if no part is current. */
  moveCurrentPart(direction: Direction): void {
    this.focusPart(
      this.picture && this.currentPartId
        ? findAdjacentPart(this.picture, this.currentPartId, this.toLogicalDirection(direction))
        : getPartId(this.viewport.querySelector("[data-word]")),
    );
  }

  /** Makes `partId` current, announces it and scrolls to it, if it is drawn. */
  focusPart(partId: PartId | null): void {
    const partElement = partId && this.findPartElement(partId);
    if (partElement) {
      this.setCurrentPart(partId);
      this.liveRegion.textContent = partElement.querySelector("title")?.textContent ?? "";
      this.revealCurrentPart();
    }
  }

  private setCurrentPart(partId: PartId | null): void {
    this.currentPartId = partId;
    const part = this.currentPart;
    const wordRange = part?.words;
    this.details.textContent = part?.details ?? "";
    this.details.title = part?.details ?? "";
    this.toggleClass(
      "current",
      ({ kind, index }) => kind === partId?.kind && index === partId.index,
    );
    this.toggleClass(
      "covered",
      ({ kind, index }) =>
        kind === "word" && wordRange !== undefined && containsRange(wordRange, [index, index + 1]),
    );
  }

  /** Sets `className` on exactly the words, nodes and edges whose part satisfies `predicate`. */
  private toggleClass(className: string, predicate: (partId: PartId) => boolean): void {
    for (const element of this.viewport.querySelectorAll("[data-word], [data-node], [data-edge]")) {
      const partId = getPartId(element);
      element.classList.toggle(className, partId !== null && predicate(partId));
    }
  }

  private findPartElement({ kind, index }: PartId): Element | null {
    return this.viewport.querySelector(`[data-${kind}="${index}"]`);
  }

  /** Adds the listeners that pan on a drag and select on a click. */
  private addPointerListeners(): void {
    let dragPosition: { x: number; y: number } | undefined;
    const viewport = this.viewport;
    viewport.addEventListener("pointerdown", (event) => {
      // The browser handles presses on a scroll bar.
      const isOnScrollBar =
        event.target === viewport &&
        (event.offsetX >= viewport.clientWidth || event.offsetY >= viewport.clientHeight);
      dragPosition = event.button === 0 && !isOnScrollBar ? event : undefined;
    });
    viewport.addEventListener("pointermove", (event) => {
      if (!dragPosition || event.buttons !== 1) {
        dragPosition = undefined;
        return;
      }
      const deltaX = event.x - dragPosition.x;
      const deltaY = event.y - dragPosition.y;
      const isDragging = viewport.hasPointerCapture(event.pointerId);
      if (isDragging || Math.hypot(deltaX, deltaY) > DRAG_THRESHOLD_PIXELS) {
        // Pointer capture also retargets the subsequent click, so that a drag selects nothing.
        viewport.setPointerCapture(event.pointerId);
        viewport.scrollBy(-deltaX, -deltaY);
        dragPosition = event;
      }
    });
    viewport.addEventListener("pointerup", () => (dragPosition = undefined));
    viewport.addEventListener("click", ({ target }) => {
      const partId =
        target instanceof Element && getPartId(target.closest("[data-word], [data-node]"));
      if (partId) {
        this.setCurrentPart(partId);
        this.selectCurrentPart();
      }
    });
  }
}

/** Returns the root element of the SVG document `text`. */
export function parseSvg(text: string): SVGSVGElement {
  const { documentElement } = new DOMParser().parseFromString(text, "image/svg+xml");
  return documentElement as Element as SVGSVGElement;
}

/** Returns the ID of the word or node that `element` renders. An edge has the ID of its node. */
function getPartId(element: Element | null): PartId | null {
  if (!(element instanceof SVGElement)) {
    return null;
  }
  const { word, node, edge } = element.dataset;
  const index = word ?? node ?? edge;
  return index === undefined ? null : { kind: word ? "word" : "node", index: Number(index) };
}
