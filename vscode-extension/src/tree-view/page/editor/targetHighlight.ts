/** Highlights the nodes that a gesture can end on, by their probability. */

import type { Target } from "../../../protocol";
import { createElement } from "../dom";
import { formatProbability, SENTENCE_ID } from "./treeQueries";

/** Smaller probabilities are not written. */
const MIN_SHOWN_PROBABILITY = 0.005;

export interface HintedTarget extends Target {
  /** The keys that select it, which are empty during a drag. */
  hint: string;
}

/** Returns the element in `viewport` that shows the node `id`, preferring a word to its arc. */
export function findNodeElement(viewport: HTMLElement, id: number | null): SVGElement | null {
  const selector = `g[data-id="${id ?? -1}"]`;
  return viewport.querySelector(`${selector}:not(.node)`) ?? viewport.querySelector(selector);
}

/** Highlights `targets` in `viewport`, and returns a function that removes the highlights. */
export function highlightTargets(viewport: HTMLElement, targets: HintedTarget[]): () => void {
  const origin = viewport.getBoundingClientRect();
  const isVertical = viewport.querySelector(".vertical") !== null;
  const entries = targets.map((target) => {
    const element = findNodeElement(viewport, target.id);
    return { ...target, element, bounds: element?.querySelector("rect")?.getBoundingClientRect() };
  });
  const badges = entries.flatMap(({ id, hint, probability, element, bounds }) => {
    const percentage =
      (probability ?? 0) >= MIN_SHOWN_PROBABILITY ? formatProbability(probability) : "";
    element?.classList.add("target");
    element?.style.setProperty("--probability", String(probability ?? 0));
    const badge = createElement("span", { class: "hint", "data-id": id });
    badge.append(hint ? createElement("kbd", {}, hint) : "", percentage);
    if (id === SENTENCE_ID) {
      badge.classList.add("root-target");
      badge.append(" root");
      viewport.before(badge);
    } else if (bounds && badge.textContent) {
      badge.classList.toggle("beside", isVertical);
      badge.style.left = `${bounds.x - origin.x + viewport.scrollLeft}px`;
      badge.style.top = `${bounds.y - origin.y + viewport.scrollTop}px`;
      viewport.append(badge);
    }
    return badge;
  });
  viewport.classList.add("has-targets");
  return () => {
    viewport.classList.remove("has-targets");
    for (const { element } of entries) {
      element?.classList.remove("target");
    }
    for (const badge of badges) {
      badge.remove();
    }
  };
}
