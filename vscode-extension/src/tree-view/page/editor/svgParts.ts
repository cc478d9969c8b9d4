/** Builds the SVG elements of the vertical layouts, with the classes of the server's pictures. */

import type { Difference, EditableNode, EditableTree, PartId, Picture } from "../../../protocol";
import { createSvgElement } from "../dom";
import { describeDifference } from "./treeQueries";

export const ROW_HEIGHT = 15;
const FONT_SIZE = 12;
const FONT_FAMILY = "Helvetica,Arial,Liberation Sans,sans-serif";
const BOX_PADDING = 4;
const MAX_TEXT_LENGTH = 60;

/** What a vertical layout draws. */
export interface Scene {
  tree: EditableTree;
  picture: Picture;
  visibleNodes: EditableNode[];
  foldedIds: Set<number>;
  differences: Difference[];
}

const measuringContext = document.createElement("canvas").getContext("2d");

/** Returns the width of the box that `createTextBox` draws for `text`. */
export function measureBox(text: string, isBold = false): number {
  if (!measuringContext || text === "") {
    return 0;
  }
  measuringContext.font = `${isBold ? "bold " : ""}${FONT_SIZE}px ${FONT_FAMILY}`;
  return Math.ceil(measuringContext.measureText(truncateText(text)).width) + 2 * BOX_PADDING;
}

/** Returns `text` as it starts at `x` in the row whose top is `y`. */
export function createText(text: string, x: number, y: number, className = ""): SVGElement {
  const attributes = { class: className, x: x + BOX_PADDING, y: y + 11, "text-anchor": "start" };
  return createSvgElement("text", attributes, truncateText(text));
}

/** Returns the background and the text of a box. */
export function createTextBox(text: string, x: number, y: number, isBold = false): SVGElement[] {
  const width = measureBox(text, isBold);
  return [
    createSvgElement("rect", { x, y: y + 0.5, width, height: ROW_HEIGHT - 1, rx: isBold ? 7 : 3 }),
    createText(text, x, y, isBold ? "bold" : ""),
  ];
}

/** Returns the part of `picture` that shows the node `id`, or with `isArc` its basic arc. */
export function findPartId(picture: Picture, id: number | null, isArc = false): PartId | null {
  const wordIndex = isArc ? -1 : picture.words.findIndex((part) => part.id === id);
  if (wordIndex >= 0) {
    return { kind: "word", index: wordIndex };
  }
  const index = picture.nodes.findIndex((part) => part.id === id);
  return index >= 0 ? { kind: "node", index } : null;
}

/** Returns the group of `children` that represents `node`, or with `isArc` its basic arc. */
export function createPartGroup(
  { picture }: Scene,
  node: EditableNode,
  isArc: boolean,
  children: SVGElement[],
): SVGElement {
  const partId = findPartId(picture, node.id, isArc);
  const leafClass = node.kind === "word" ? "word" : "empty";
  const attributes = {
    class: isArc || node.kind === "phrase" ? "node" : leafClass,
    "data-id": node.id,
    ...(partId && { [`data-${partId.kind}`]: partId.index }),
  };
  const title = createSvgElement("title", {}, `${node.text} ${node.label}`.trim());
  return createSvgElement("g", attributes, title, ...children);
}

/** Returns the box that shows `difference` as `text`, and accepts it when it is clicked. */
export function createDifferenceBox(
  tree: EditableTree,
  difference: Difference,
  text: string,
  { x, y }: { x: number; y: number },
): SVGElement {
  const tooltip = `Accept the parser's choice: ${describeDifference(tree, difference)}`;
  return createSvgElement(
    "g",
    { class: "difference", "data-difference": difference.id },
    createSvgElement("title", {}, tooltip),
    ...createTextBox(text, x, y),
  );
}

/** Returns the document of a vertical layout. Only `fitWidth` of its `width` must fit the view. */
export function createVerticalSvg(
  { width, height, fitWidth }: { width: number; height: number; fitWidth: number },
  children: SVGElement[],
): SVGElement {
  const attributes = {
    class: "tree vertical",
    viewBox: `-1 -1 ${width + 2} ${height + 2}`,
    "data-fit-width": fitWidth,
    "font-family": FONT_FAMILY,
    "font-size": FONT_SIZE,
  };
  return createSvgElement("svg", attributes, ...children);
}

function truncateText(text: string): string {
  const characters = Array.from(text);
  return characters.length > MAX_TEXT_LENGTH
    ? `${characters.slice(0, MAX_TEXT_LENGTH).join("")}…`
    : text;
}
