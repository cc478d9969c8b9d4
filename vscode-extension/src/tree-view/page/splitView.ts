/** Lays out two tree canvases at one scale, side by side or stacked, whichever fits better. */

import type { WebviewMessage } from "../messages";
import { createButton, createElement } from "./dom";
import { TreeCanvas } from "./treeCanvas";

/** The scales at which words are legible. The scale stays within them unless the user zooms. */
const READABLE_SCALES = { min: 0.9, max: 1.4 };
const ALLOWED_SCALES = { min: 0.05, max: 4 };
const ZOOM_FACTOR = 1.25;
const WHEEL_DELTA_PER_ZOOM_STEP = 50;
/** The pixels that a canvas needs for its padding and scroll bars. */
const CANVAS_MARGIN = { width: 30, height: 24 };

/** An explicit scale, or a mode that derives the scale from the available space. */
type Zoom = number | "readable" | "fit";

export class SplitView {
  readonly canvases: readonly [TreeCanvas, TreeCanvas];
  readonly element = createElement("div", { class: "split-view" });
  readonly keyBindings = {
    "+": () => {
      this.setZoom(this.scale * ZOOM_FACTOR);
    },
    "-": () => {
      this.setZoom(this.scale / ZOOM_FACTOR);
    },
    "0": () => {
      this.setZoom("readable");
    },
    f: () => {
      this.setZoom("fit");
    },
  };
  private readonly scaleButton = createButton(
    "",
    "Return to a readable size (0)",
    this.keyBindings["0"],
  );
  readonly zoomControls = createElement(
    "div",
    { class: "zoom", role: "group", "aria-label": "Zoom" },
    createButton("−", "Zoom out (-)", this.keyBindings["-"]),
    this.scaleButton,
    createButton("+", "Zoom in (+)", this.keyBindings["+"]),
    createButton("Fit", "Fit the whole tree (F)", this.keyBindings.f),
  );
  private zoom: Zoom = "readable";
  private scale = 1;

  constructor(postMessage: (message: WebviewMessage) => void) {
    const firstCanvas = new TreeCanvas(postMessage);
    const secondCanvas = new TreeCanvas(postMessage);
    this.canvases = [firstCanvas, secondCanvas];
    this.element.append(firstCanvas.element, secondCanvas.element);
    synchronizeScrolling(firstCanvas.viewport, secondCanvas.viewport);
    synchronizeScrolling(secondCanvas.viewport, firstCanvas.viewport);
    new ResizeObserver(() => {
      this.updateLayout();
      this.revealCurrentParts();
    }).observe(this.element);
    const handleWheel = (event: WheelEvent): void => {
      // The browser reports a touchpad pinch as a wheel event with `ctrlKey` set.
      if (event.ctrlKey || event.metaKey) {
        event.preventDefault();
        const exponent = clampValue(-event.deltaY / WHEEL_DELTA_PER_ZOOM_STEP, { min: -1, max: 1 });
        this.setZoom(this.scale * ZOOM_FACTOR ** exponent, event);
      }
    };
    this.element.addEventListener("wheel", handleWheel, { passive: false });
  }

  /** Selects the orientation and the scale for the trees that the canvases currently show. */
  updateLayout(): void {
    const sizes = this.canvases
      .filter((canvas) => !canvas.element.hidden)
      .map(({ element, naturalSize: { width, height }, viewport }) => {
        const margin = CANVAS_MARGIN.height + element.offsetHeight - viewport.offsetHeight;
        return { element, width, height, margin };
      });
    const { clientWidth, clientHeight } = this.element;
    const computeWidthScale = (columnCount: number): number =>
      (clientWidth / columnCount - CANVAS_MARGIN.width) /
      Math.max(...sizes.map(({ width }) => width));
    const computeTotal = (key: "height" | "margin"): number =>
      sizes.reduce((total, size) => total + size[key], 0);
    const sideBySideScale = Math.min(
      computeWidthScale(sizes.length),
      ...sizes.map(({ height, margin }) => (clientHeight - margin) / height),
    );
    const stackedScale = Math.min(
      computeWidthScale(1),
      (clientHeight - computeTotal("margin")) / computeTotal("height"),
    );
    // Trees are easier to compare side by side, which outweighs any scale above 1.
    const isSideBySide = sideBySideScale >= Math.min(stackedScale, 1);
    this.element.classList.toggle("side-by-side", isSideBySide);
    // Stacked canvases divide the height in proportion to their trees.
    for (const { element, height, margin } of sizes) {
      element.style.flex = isSideBySide ? "" : `${height} 1 ${margin}px`;
    }
    const fitScale = Math.min(isSideBySide ? sideBySideScale : stackedScale, READABLE_SCALES.max);
    const scalesByMode = { fit: fitScale, readable: clampValue(fitScale, READABLE_SCALES) };
    const requestedScale = typeof this.zoom === "number" ? this.zoom : scalesByMode[this.zoom];
    this.scale = clampValue(requestedScale, ALLOWED_SCALES);
    this.scaleButton.textContent = `${Math.round(100 * this.scale)}%`;
    for (const canvas of this.canvases) {
      canvas.setScale(this.scale);
    }
  }

  revealCurrentParts(): void {
    for (const canvas of this.canvases) {
      canvas.revealCurrentPart();
    }
  }

  /** Applies `zoom`, anchored at `pointer` in the hovered canvas and at the center otherwise. */
  private setZoom(zoom: Zoom, pointer?: MouseEvent): void {
    const restoreCallbacks = this.canvases.map(({ viewport }) =>
      saveScrollAnchor(viewport, pointer),
    );
    this.zoom = zoom;
    this.updateLayout();
    for (const restoreScrollAnchor of restoreCallbacks) {
      restoreScrollAnchor();
    }
    if (!pointer) {
      this.revealCurrentParts();
    }
  }
}

/**
 * Records the content point under `pointer`, or at the center if `viewport` is not hovered.
 * Returns a callback that scrolls that point back to the same screen position.
 */
function saveScrollAnchor(viewport: HTMLElement, pointer: MouseEvent | undefined): () => void {
  const bounds = viewport.getBoundingClientRect();
  const { x, y } =
    pointer && viewport.matches(":hover")
      ? { x: pointer.x - bounds.x, y: pointer.y - bounds.y }
      : { x: bounds.width / 2, y: bounds.height / 2 };
  const xFraction = (viewport.scrollLeft + x) / viewport.scrollWidth;
  const yFraction = (viewport.scrollTop + y) / viewport.scrollHeight;
  return () => {
    viewport.scrollTo(xFraction * viewport.scrollWidth - x, yFraction * viewport.scrollHeight - y);
  };
}

/** Mirrors the user's horizontal scrolling of `source` in `target` if both show one sentence. */
function synchronizeScrolling(source: HTMLElement, target: HTMLElement): void {
  source.addEventListener("scroll", () => {
    const isUserScroll =
      source.matches(":hover") || (source.matches(":focus") && !target.matches(":hover"));
    if (isUserScroll && source.closest(".same-sentence")) {
      target.scrollLeft = (source.scrollLeft / getMaxScrollLeft(source)) * getMaxScrollLeft(target);
    }
  });
}

function getMaxScrollLeft(viewport: HTMLElement): number {
  return viewport.scrollWidth - viewport.clientWidth;
}

function clampValue(value: number, { min, max }: { min: number; max: number }): number {
  return Math.min(Math.max(value, min), max);
}
