/** Arranges a phrase structure tree in indented rows, as a bracketed file does. */

import type { EditableNode } from "../../../protocol";

/** The space between a phrase and its children, and between two leaves of a row. */
export const GAPS = { child: 14, leaf: 5 };

export interface Cell {
  node: EditableNode;
  row: number;
  x: number;
  width: number;
  parent: Cell | undefined;
}

/**
 * Returns a cell for each of `nodes`, which are in preorder. A first child is in the row of its
 * parent, and adjacent sibling leaves share a row while it is narrower than `maxWidth`.
 */
export function arrangeCells(
  nodes: EditableNode[],
  measureNode: (node: EditableNode) => number,
  maxWidth: number,
): Cell[] {
  const cellsById = new Map<number | null, Cell>();
  let previous: Cell | undefined;
  for (const node of nodes) {
    const parent = cellsById.get(node.parent);
    const cell = { node, parent, width: measureNode(node), row: previous?.row ?? 0, x: 0 };
    cell.x = parent ? parent.x + parent.width + GAPS.child : 0;
    if (previous && previous !== parent) {
      const inlineX = previous.x + previous.width + GAPS.leaf;
      const areLeaves = previous.node.kind !== "phrase" && node.kind !== "phrase";
      if (areLeaves && previous.parent === parent && inlineX + cell.width <= maxWidth) {
        cell.x = inlineX;
      } else {
        cell.row++;
      }
    }
    cellsById.set(node.id, cell);
    previous = cell;
  }
  return [...cellsById.values()];
}
