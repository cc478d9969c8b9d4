/** Draws a phrase structure tree in the vertical layout. */

import type { EditableNode } from "../../../protocol";
import { createSvgElement } from "../dom";
import { arrangeCells, type Cell, GAPS } from "./indentation";
import {
  createDifferenceBox,
  createPartGroup,
  createText,
  createTextBox,
  createVerticalSvg,
  measureBox,
  ROW_HEIGHT,
  type Scene,
} from "./svgParts";
import { describeDifference, formatWords } from "./treeQueries";

const ROW_PITCH = ROW_HEIGHT + 2;

/** Returns the SVG of `scene`, whose rows of leaves wrap at `maxWidth`. */
export function drawIndentedTree(scene: Scene, maxWidth: number): SVGElement {
  const { tree, foldedIds } = scene;
  const measureNode = ({ kind, label, text }: EditableNode): number =>
    measureBox(label, kind === "phrase") + measureBox(text);
  const cells = arrangeCells(scene.visibleNodes, measureNode, maxWidth);
  const elements: SVGElement[] = [];
  const rowEnds: number[] = [];
  for (const cell of cells) {
    const { node, row, x, width } = cell;
    const y = row * ROW_PITCH;
    const children =
      node.kind === "phrase"
        ? createTextBox(node.label, x, y, true)
        : [
            ...createTextBox(node.text, x, y),
            createText(node.label, x + measureBox(node.text) - 2, y, "class"),
          ];
    if (cell.parent && (rowEnds[row] ?? 0) <= cell.parent.x + cell.parent.width) {
      elements.unshift(createEdge(cell.parent, cell));
    }
    elements.push(createPartGroup(scene, node, false, children));
    rowEnds[row] = x + width;
    if (foldedIds.has(node.id)) {
      const summary = `▸ ${formatWords(tree, node.words)}`;
      elements.push(createText(summary, x + width, y, "summary"));
      rowEnds[row] += measureBox(summary);
    }
  }
  const fitWidth = Math.max(1, ...rowEnds);
  for (const difference of scene.differences) {
    const cell = cells.find(({ node }) => node.id === difference.id);
    if (cell) {
      const text = `${cell.node.text || cell.node.label}: ${describeDifference(tree, difference)}`;
      const point = { x: (rowEnds[cell.row] ?? 0) + GAPS.child, y: cell.row * ROW_PITCH };
      elements.push(createDifferenceBox(tree, difference, text, point));
      rowEnds[cell.row] = point.x + measureBox(text);
    }
  }
  const size = { width: Math.max(1, ...rowEnds), height: rowEnds.length * ROW_PITCH, fitWidth };
  return createVerticalSvg(size, elements);
}

function createEdge(parent: Cell, child: Cell): SVGElement {
  const getCenterY = ({ row }: Cell): number => row * ROW_PITCH + ROW_HEIGHT / 2;
  const start = `M${parent.x + parent.width} ${getCenterY(parent)}`;
  const path = `${start}h${GAPS.child / 2}V${getCenterY(child)}H${child.x}`;
  return createSvgElement("path", { class: "edge", d: path });
}
