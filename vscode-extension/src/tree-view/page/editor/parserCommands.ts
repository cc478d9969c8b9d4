/** The commands that use the parser's tree and confidences. */

import { type Command, defineCommand, defineNodeCommand } from "./command";
import type { Gesture } from "./gesture";
import { toggleMember } from "./marks";
import { describeDifference, formatProbability, sortByConfidence } from "./treeQueries";

export const PARSER_COMMANDS: Record<string, Command> = {
  acceptNode: defineNodeCommand(
    "Accept the parser's choice",
    "a",
    ({ id }, tree) => tree.differences.some((difference) => difference.id === id),
    (gesture, { id }) =>
      gesture.applyOperation(
        { kind: "acceptNode", node: gesture.createReference(id) },
        { selectsCreated: true },
      ),
  ),
  reparse: defineCommand("Reparse, keeping pinned nodes", "R", (gesture) => {
    const pinned = [...gesture.view.marks.pinnedIds].map((id) => gesture.createReference(id));
    return gesture.applyOperation({ kind: "reparse", node: gesture.createReference(), pinned });
  }),
  togglePin: defineNodeCommand(
    "Pin or unpin",
    "p",
    ({ kind }, tree) => kind === (tree.hasDependencies ? "word" : "phrase"),
    ({ view }, { id }) => {
      toggleMember(view.marks.pinnedIds, id);
      view.onChange();
    },
  ),
  acceptSentence: defineCommand(
    "Accept, and go to the next unfinished sentence",
    "A",
    acceptSentence,
  ),
  leastCertain: defineCommand("Go to the least certain node", "l", goToLeastCertain),
  nextDifference: defineCommand("Go to the next difference", "n", (gesture) => {
    goToDifference(gesture, 1);
  }),
  previousDifference: defineCommand("Go to the previous difference", "N", (gesture) => {
    goToDifference(gesture, -1);
  }),
};

async function acceptSentence(gesture: Gesture): Promise<void> {
  await gesture.applyOperation({ kind: "acceptSentence", node: gesture.createReference() });
  const message = await gesture.services.host.sendRequest("nextUnfinished", null);
  if (message) {
    gesture.services.showResult(message);
  } else {
    gesture.view.showStatus("Every sentence is finished.");
  }
}

/** Selects the least certain unpinned node, or if the command is repeated, the next in that order. */
function goToLeastCertain({ tree, view, isRepeated }: Gesture): void {
  const nodes = sortByConfidence(tree, view.marks.pinnedIds);
  const currentIndex = isRepeated ? nodes.findIndex(({ id }) => id === view.marks.currentId) : -1;
  const node = nodes[(currentIndex + 1) % nodes.length];
  if (!node || !view.sentence?.view.parsed) {
    throw new Error("The parser has no confidence for any unpinned node.");
  }
  view.selectNode(node.id);
  view.showStatus(`${node.label}: ${formatProbability(node.confidence) || "the parser differs"}`);
}

/** Selects the nearest difference after the current node, or with a `direction` of -1 before it. */
function goToDifference({ tree, view }: Gesture, direction: 1 | -1): void {
  const differences = direction > 0 ? view.differences : view.differences.toReversed();
  const { currentId } = view.marks;
  const difference =
    differences.find(({ id }) => currentId === null || direction * (id - currentId) > 0) ??
    differences[0];
  if (!difference) {
    throw new Error("The parser differs at no unpinned node.");
  }
  view.selectNode(difference.id);
  view.showStatus(`Parser: ${describeDifference(tree, difference)}`);
}
