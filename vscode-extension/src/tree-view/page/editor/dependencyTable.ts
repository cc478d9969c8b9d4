/** Draws a dependency tree in the vertical layout: arcs beside a table of all columns. */

import type { Difference, EditableNode } from "../../../protocol";
import { createSvgElement } from "../dom";
import { assignLevels } from "./levels";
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
import { describeDifference, findNode, getAttribute, SENTENCE_ID } from "./treeQueries";

const LEVEL_WIDTH = 9;
const COLUMN_GAP = 3;

/** The attributes that the first columns show. */
const LEADING_ATTRIBUTES = ["form", "deprel"];

interface Column {
  heading: string;
  getText(node: EditableNode): string;
  isBold?: boolean;
  /** Draws a cell that is not plain text. */
  drawCell?(node: EditableNode, text: string, x: number, y: number): SVGElement | undefined;
}

export function drawDependencyTable(scene: Scene): SVGElement {
  const rows = scene.visibleNodes;
  const getRowY = (index: number): number => (index + 1) * ROW_HEIGHT;
  const arcs = rows.flatMap(({ id, parent }, row) => {
    const headRow = rows.findIndex((head) => head.id === parent);
    return headRow < 0 ? [] : [{ id, row, headRow }];
  });
  const levels = assignLevels(arcs.map(({ row, headRow }) => [row, headRow]));
  let x = (Math.max(0, ...levels) + 2) * LEVEL_WIDTH;
  const elements = arcs.flatMap(({ id, row, headRow }, index) => {
    const [tipY, headY] = [getRowY(row) + 7.5, getRowY(headRow) + (row < headRow ? 4 : 11)];
    const outerX = x - ((levels[index] ?? 0) + 1.5) * LEVEL_WIDTH;
    const identity = { "data-id": id, "data-edge": rows[row]?.words[0] ?? 0 };
    return [
      createSvgElement("path", {
        class: "edge",
        ...identity,
        d: `M${x} ${headY}H${outerX}V${tipY}H${x}`,
      }),
      createSvgElement("path", { class: "arrow", ...identity, d: `M${x} ${tipY}l-5 -2.5v5z` }),
    ];
  });
  let fitWidth = 0;
  for (const column of listColumns(scene)) {
    const texts = rows.map((node) => column.getText(node));
    if (texts.some(Boolean)) {
      elements.push(createText(column.heading, x, 0, "class"));
      for (const [index, node] of rows.entries()) {
        const [text, y] = [texts[index] ?? "", getRowY(index)];
        const cell = column.drawCell?.(node, text, x, y) ?? createText(text, x, y, "cell");
        if (!column.drawCell) {
          cell.dataset.id = String(node.id);
          cell.dataset.attribute = column.heading.toLowerCase();
        }
        elements.push(cell);
      }
      const widths = texts.map((text) => measureBox(text, column.isBold));
      x += Math.max(measureBox(column.heading), ...widths) + COLUMN_GAP;
      fitWidth = column.drawCell ? x : fitWidth;
    }
  }
  const stripes = rows.flatMap((_, index) => {
    const attributes = { class: "stripe", y: getRowY(index), width: x, height: ROW_HEIGHT };
    return index % 2 === 0 ? [createSvgElement("rect", attributes)] : [];
  });
  const size = { width: x, height: getRowY(rows.length), fitWidth };
  return createVerticalSvg(size, [...stripes, ...elements]);
}

/** Returns the columns, starting with those that show the structure. */
function listColumns(scene: Scene): Column[] {
  const { tree, foldedIds, differences } = scene;
  const formatHead = (id: number | null): string =>
    id === SENTENCE_ID ? "0" : (findNode(tree, id)?.number ?? "");
  const findDifference = (node: EditableNode): Difference | undefined =>
    differences.find(({ id }) => id === node.id);
  const attributeNames = new Set(
    tree.nodes.flatMap(({ attributes }) => attributes.map(([name]) => name)),
  );
  return [
    { heading: "ID", getText: ({ number }) => number },
    {
      heading: "FORM",
      getText: ({ id, text }) => (foldedIds.has(id) ? `${text} ▸` : text),
      drawCell: (node, text, x, y) =>
        createPartGroup(scene, node, false, createTextBox(text, x, y)),
    },
    {
      heading: "DEPREL",
      isBold: true,
      getText: ({ kind, label }) => (kind === "word" ? label || "_" : ""),
      drawCell: (node, text, x, y) =>
        text ? createPartGroup(scene, node, true, createTextBox(text, x, y, true)) : undefined,
    },
    { heading: "HEAD", getText: ({ parent }) => formatHead(parent) },
    {
      heading: "Parser",
      getText: (node) => {
        const difference = findDifference(node);
        return difference ? describeDifference(tree, difference) : "";
      },
      drawCell: (node, text, x, y) => {
        const difference = findDifference(node);
        return difference && createDifferenceBox(tree, difference, text, { x, y });
      },
    },
    ...[...attributeNames]
      .filter((name) => !LEADING_ATTRIBUTES.includes(name))
      .map((name) => ({
        heading: name.toUpperCase(),
        getText: (node: EditableNode) => getAttribute(node, name),
      })),
    {
      heading: "DEPS",
      getText: ({ enhancedArcs }) =>
        enhancedArcs.map(([head, relation]) => `${formatHead(head)}:${relation}`).join("|"),
    },
  ];
}
