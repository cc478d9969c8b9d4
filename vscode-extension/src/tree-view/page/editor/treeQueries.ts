/** Queries on an `EditableTree`. Each of them terminates on a tree with a cycle. */

import type { Difference, EditableNode, EditableTree } from "../../../protocol";

/** The parent of the root. */
export const SENTENCE_ID = 0;

export function findNode(tree: EditableTree, id: number | null): EditableNode | undefined {
  return tree.nodes.find((node) => node.id === id);
}

export function listChildren(tree: EditableTree, id: number | null): EditableNode[] {
  return tree.nodes.filter(({ parent }) => parent === id);
}

/** Returns the IDs of the ancestors of `node`, nearest first, without the sentence. */
export function listAncestorIds(tree: EditableTree, node: EditableNode): number[] {
  const ids: number[] = [];
  let ancestor = findNode(tree, node.parent);
  while (ancestor && ancestor !== node && !ids.includes(ancestor.id)) {
    ids.push(ancestor.id);
    ancestor = findNode(tree, ancestor.parent);
  }
  return ids;
}

/** Returns the nodes that are not inside one of `foldedIds`. */
export function listVisibleNodes(tree: EditableTree, foldedIds: Set<number>): EditableNode[] {
  return foldedIds.size === 0
    ? tree.nodes
    : tree.nodes.filter((node) => !listAncestorIds(tree, node).some((id) => foldedIds.has(id)));
}

export function listWords(tree: EditableTree): EditableNode[] {
  return tree.nodes.filter(({ kind }) => kind === "word");
}

/** Returns the words from index `start` up to `end`, separated by spaces. */
export function formatWords(tree: EditableTree, [start, end]: [number, number]): string {
  return listWords(tree)
    .slice(start, end)
    .map(({ text }) => text)
    .join(" ");
}

export function getAttribute(node: EditableNode, name: string): string {
  return node.attributes.find(([otherName]) => otherName === name)?.[1] ?? "";
}

/** Returns `nodes` by increasing distance from `origin`, a following node before a preceding one. */
export function sortByDistance(nodes: EditableNode[], origin: EditableNode): EditableNode[] {
  const getDistance = ({ id }: EditableNode): number => Math.abs(id - origin.id - 0.25);
  return nodes.toSorted((left, right) => getDistance(left) - getDistance(right));
}

/** Returns the phrases or arcs that are not among `pinnedIds`, the least certain first. */
export function sortByConfidence(tree: EditableTree, pinnedIds: Set<number>): EditableNode[] {
  const predictedKind = tree.hasDependencies ? "word" : "phrase";
  return tree.nodes
    .filter(({ kind, words }) => kind === predictedKind && words[0] < words[1])
    .filter(({ id }) => !pinnedIds.has(id))
    .sort((left, right) => (left.confidence ?? 0) - (right.confidence ?? 0));
}

export function formatProbability(probability: number | null): string {
  return probability === null ? "" : `${Math.round(100 * probability)}%`;
}

/** Returns the parser's choice as one line. */
export function describeDifference(tree: EditableTree, difference: Difference): string {
  const { id, label, head, words, confidence } = difference;
  const headNode = head === findNode(tree, id)?.parent ? undefined : findNode(tree, head);
  const parts = [
    label ?? "no phrase",
    headNode && `of ${headNode.number} ${headNode.text}`,
    words && `to “${formatWords(tree, [words[1] - 1, words[1]])}”`,
    formatProbability(confidence),
  ];
  return parts.filter(Boolean).join(" ");
}

/** Splits `label` before its indices, as in `NP-SBJ` and `-1=2`. */
export function splitIndices(label: string): [string, string] {
  const start = /(?<=.)([-=]\d+)*$/.exec(label)?.index ?? label.length;
  return [label.slice(0, start), label.slice(start)];
}
