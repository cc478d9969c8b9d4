/** Adds the parser's differing arcs and phrases to the horizontal layout, below its words. */

import type { Difference, EditableTree } from "../../../protocol";
import { createSvgElement } from "../dom";
import { assignLevels } from "./levels";
import { createDifferenceBox, measureBox, ROW_HEIGHT } from "./svgParts";
import { findNode, formatProbability, SENTENCE_ID } from "./treeQueries";

const LEVEL_HEIGHT = ROW_HEIGHT + 5;
const BRACKET_HEIGHT = 6;

/** Draws `differences` into `svg`, the server's picture of `tree`, and enlarges it to fit them. */
export function drawParserOverlay(
  svg: SVGSVGElement,
  tree: EditableTree,
  differences: Difference[],
): void {
  const getWordExtent = (index: number | undefined): [number, number] => {
    const box = svg.querySelector(`[data-word="${index ?? -1}"] rect`);
    const left = Number(box?.getAttribute("x"));
    return [left, left + Number(box?.getAttribute("width"))];
  };
  const getWordCenter = (index: number | undefined): number =>
    getWordExtent(index).reduce((left, right) => (left + right) / 2);
  const shapes = differences.flatMap((difference) => {
    const node = findNode(tree, difference.id);
    if (!node || difference.label === null) {
      return [];
    }
    const [start, end] = difference.words ?? node.words;
    const isNewHead = difference.head !== node.parent && difference.head !== SENTENCE_ID;
    const head = isNewHead ? findNode(tree, difference.head) : undefined;
    const [from, to] = tree.hasDependencies
      ? [getWordCenter(head?.words[0] ?? start), getWordCenter(start)]
      : [getWordExtent(start)[0], getWordExtent(end - 1)[1]];
    const text = `${difference.label} ${formatProbability(difference.confidence)}`;
    const width = measureBox(text);
    const labelX = Math.max(0, (from + to - width) / 2);
    return [{ difference, from, to, text, labelX, right: Math.max(from, to, labelX + width) }];
  });
  if (shapes.length === 0) {
    return;
  }
  const viewBox = svg.viewBox.baseVal;
  const top = viewBox.y + viewBox.height;
  const levels = assignLevels(
    shapes.map(({ from, to, labelX, right }) => [Math.min(from, to, labelX), right]),
  );
  const overlay = createSvgElement("g", { "font-size": 12 });
  for (const [index, { difference, from, to, text, labelX }] of shapes.entries()) {
    const y = top + BRACKET_HEIGHT + (levels[index] ?? 0) * LEVEL_HEIGHT;
    const barY = y + ROW_HEIGHT / 2;
    const endY = tree.hasDependencies ? top - 2 : barY - BRACKET_HEIGHT;
    const arrowhead = tree.hasDependencies ? "m-3 5l3 -5l3 5" : "";
    const path = `M${from} ${endY}V${barY}H${to}V${endY}${arrowhead}`;
    overlay.prepend(createSvgElement("path", { class: "difference-edge", d: path }));
    overlay.append(createDifferenceBox(tree, difference, text, { x: labelX, y }));
  }
  svg.append(overlay);
  viewBox.height += BRACKET_HEIGHT + (Math.max(...levels) + 1) * LEVEL_HEIGHT;
  viewBox.width = Math.max(viewBox.width, ...shapes.map(({ right }) => right + 2 - viewBox.x));
}
