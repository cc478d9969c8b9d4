/** Navigates among the parts of a `Picture`, whose IDs are in document order. */

import type { Part, PartId, Picture, Words } from "../../protocol";

export type Direction = "Left" | "Right" | "Up" | "Down";

/** The kinds of the parts in the row of words. */
const ROW_KINDS: Part["kind"][] = ["word", "emptyElement", "multiwordToken"];

export function getPart(picture: Picture, { kind, index }: PartId): Part | undefined {
  return (kind === "word" ? picture.words : picture.nodes)[index];
}

/** Returns whether the half-open word range `outer` contains `inner`. */
export function containsRange(outer: Words, inner: Words): boolean {
  return outer[0] <= inner[0] && inner[1] <= outer[1];
}

/**
 * Returns the part next to `originId` in `direction`, or `null` if there is none. Left and right
 * lead along the row of words, up to the parent, arc or head, and down to the first child or the
 * dependent.
 */
export function findAdjacentPart(
  picture: Picture,
  originId: PartId,
  direction: Direction,
): PartId | null {
  const origin = getPart(picture, originId);
  const parts = [...picture.words, ...picture.nodes].sort((left, right) => left.id - right.id);
  const target = origin && findAdjacent(parts, origin, direction);
  if (!target) {
    return null;
  }
  return target.kind === "word"
    ? { kind: "word", index: picture.words.indexOf(target) }
    : { kind: "node", index: picture.nodes.indexOf(target) };
}

/** `parts` is sorted by ID, with each node before the edges that lead to it. */
function findAdjacent(parts: Part[], origin: Part, direction: Direction): Part | undefined {
  const row = parts.filter(({ kind }) => ROW_KINDS.includes(kind));
  const findNode = (id: number | null): Part | undefined => parts.find((part) => part.id === id);
  switch (direction) {
    case "Left":
      return row.findLast(({ id }) => id < origin.id);
    case "Right": {
      const lastId = findLastDescendantId(parts, origin);
      return row.find(({ id }) => id > lastId);
    }
    case "Up": {
      const arc = parts.find(({ kind, id }) => kind === "arc" && id === origin.id);
      return origin.kind === "word" && arc ? arc : findNode(origin.parent);
    }
    case "Down":
      return origin.kind === "phrase"
        ? parts.find(({ id }) => id > origin.id)
        : findNode(origin.id);
  }
}

/** Returns the highest ID in the phrase `origin`, or the ID of any other part. */
function findLastDescendantId(parts: Part[], origin: Part): number {
  const descendantIds = new Set([origin.id]);
  for (const { kind, id, parent } of origin.kind === "phrase" ? parts : []) {
    if (kind !== "coindexLink" && parent !== null && descendantIds.has(parent)) {
      descendantIds.add(id);
    }
  }
  return Math.max(...descendantIds);
}
