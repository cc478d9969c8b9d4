/** Converts clicks and drags on the edited tree to inputs. */

import type { Target } from "../../../protocol";
import { createSvgElement } from "../dom";
import { DRAG_THRESHOLD_PIXELS } from "../treeCanvas";
import type { PointerInput } from "./inputQueue";
import { highlightTargets } from "./targetHighlight";

/** A drag within this distance of the viewport's border scrolls it. */
const SCROLL_ZONE_PIXELS = 16;
const SCROLL_STEP_PIXELS = 10;

export interface PointerDelegate {
  /** Returns the fingerprint of the displayed tree, or undefined if it is not editable. */
  getFingerprint(): string | undefined;
  fetchTargets(id: number): Promise<Target[]>;
  pushInput(input: PointerInput): void;
}

/** Adds the listeners to `container`, which contains `viewport`. They preempt those of `viewport`. */
export function addPointerListeners(
  container: HTMLElement,
  viewport: HTMLElement,
  delegate: PointerDelegate,
): void {
  let isAfterDrag = false;
  const addListener = (
    type: "click" | "dblclick" | "contextmenu" | "pointerdown",
    handleEvent: (input: PointerInput, event: MouseEvent) => void,
  ): void => {
    const listener = (event: MouseEvent): void => {
      const fingerprint = delegate.getFingerprint();
      if (fingerprint === undefined) {
        return;
      }
      const input = describeHit(event.target, fingerprint);
      if (input.id !== null || type === "contextmenu") {
        event.stopPropagation();
        handleEvent(input, event);
      }
    };
    container.addEventListener(type, listener, { capture: true });
  };
  addListener("click", (input, { detail }) => {
    // The second click of a double click must not accept another difference.
    if (!isAfterDrag && (detail <= 1 || !input.command)) {
      delegate.pushInput(input);
    }
  });
  addListener("dblclick", (input) => {
    if (!input.command) {
      delegate.pushInput({ ...input, command: input.attribute ? "setAttribute" : "relabel" });
    }
  });
  addListener("contextmenu", (input, event) => {
    event.preventDefault();
    delegate.pushInput({ ...input, command: "showMenu", point: { x: event.x, y: event.y } });
  });
  addListener("pointerdown", (input, event) => {
    isAfterDrag = false;
    if (event.button === 0 && !input.command) {
      trackDrag(viewport, event, input, delegate, () => (isAfterDrag = true));
    }
  });
}

/** Returns the plain click on `target`. */
function describeHit(target: EventTarget | null, fingerprint: string): PointerInput {
  const element = target instanceof Element ? target.closest("[data-id], [data-difference]") : null;
  const isTagged = element instanceof SVGElement || element instanceof HTMLElement;
  const { id, difference, node, attribute } = isTagged ? element.dataset : ({} as DOMStringMap);
  const nodeId = id ?? difference;
  return {
    kind: "pointer",
    fingerprint,
    id: nodeId === undefined ? null : Number(nodeId),
    command: difference === undefined ? undefined : "acceptNode",
    nodeIndex: node === undefined ? undefined : Number(node),
    attribute,
  };
}

/** Follows the pointer from `press` on the node of `input`, and reattaches that where it is dropped. */
function trackDrag(
  viewport: HTMLElement,
  press: MouseEvent,
  input: PointerInput,
  delegate: PointerDelegate,
  onStart: () => void,
): void {
  const controller = new AbortController();
  const { signal } = controller;
  const line = createSvgElement("line", {});
  const overlay = createSvgElement("svg", { class: "drag-line" }, line);
  const initialScroll = { x: viewport.scrollLeft, y: viewport.scrollTop };
  let pointer = press;
  let removeHighlights: (() => void) | undefined;
  const updateFrame = (): void => {
    if (signal.aborted) {
      return;
    }
    const { left, right, top, bottom } = viewport.getBoundingClientRect();
    const getStep = (offset: number, min: number, max: number): number =>
      SCROLL_STEP_PIXELS *
      (Number(offset > max - SCROLL_ZONE_PIXELS) - Number(offset < min + SCROLL_ZONE_PIXELS));
    viewport.scrollBy(getStep(pointer.x, left, right), getStep(pointer.y, top, bottom));
    line.setAttribute("x1", String(press.x + initialScroll.x - viewport.scrollLeft));
    line.setAttribute("y1", String(press.y + initialScroll.y - viewport.scrollTop));
    line.setAttribute("x2", String(pointer.x));
    line.setAttribute("y2", String(pointer.y));
    requestAnimationFrame(updateFrame);
  };
  const showTargets = (targets: Target[]): void => {
    if (!signal.aborted) {
      removeHighlights = highlightTargets(
        viewport,
        targets.map((target) => ({ ...target, hint: "" })),
      );
    }
  };
  const endDrag = (): void => {
    controller.abort();
    overlay.remove();
    removeHighlights?.();
  };
  const handleMove = (event: MouseEvent): void => {
    pointer = event;
    const distance = Math.hypot(event.x - press.x, event.y - press.y);
    if (event.buttons !== 1) {
      endDrag();
    } else if (!overlay.isConnected && distance > DRAG_THRESHOLD_PIXELS && input.id !== null) {
      document.body.append(overlay);
      onStart();
      updateFrame();
      // If the tree is outdated, the drop reports that.
      delegate.fetchTargets(input.id).then(showTargets, () => undefined);
    }
  };
  const handleRelease = (event: MouseEvent): void => {
    const hit = describeHit(document.elementFromPoint(event.x, event.y), input.fingerprint);
    const isDrop = overlay.isConnected && hit.id !== input.id && !hit.command;
    endDrag();
    if (isDrop && hit.id !== null) {
      delegate.pushInput({ ...input, command: "reattach", targetId: hit.id });
    }
  };
  const handleKey = ({ key }: KeyboardEvent): void => {
    if (key === "Escape") {
      endDrag();
    }
  };
  addEventListener("pointermove", handleMove, { signal });
  addEventListener("pointerup", handleRelease, { signal });
  addEventListener("pointercancel", endDrag, { signal });
  addEventListener("keydown", handleKey, { signal, capture: true });
}
