/** The commands that change attachments, labels, phrases and links. */

import type { EditableNode } from "../../../protocol";
import { type Command, type Condition, defineNodeCommand } from "./command";
import type { Gesture } from "./gesture";
import { findNode, getAttribute, listChildren, SENTENCE_ID, splitIndices } from "./treeQueries";

const isAttached: Condition = ({ kind }, tree) => kind === "word" || !tree.hasDependencies;
const isBracketed: Condition = (_, { format }) => format === "brackets";
const isEnhanceable: Condition = ({ kind }, { format }) =>
  format === "conllu" && kind !== "multiwordToken";

export const STRUCTURE_COMMANDS: Record<string, Command> = {
  reattach: defineNodeCommand("Reattach", "m", isAttached, reattachNode),
  relabel: defineNodeCommand("Relabel", "r", isAttached, async (gesture, { id, label }) => {
    const newLabel = await gesture.pickLabel(`Replace ${label || "_"} with`, "label", id);
    // A picked label has no index, and the node stays linked to its trace or antecedent.
    const keepsIndices = gesture.tree.format === "brackets" && splitIndices(newLabel)[1] === "";
    const value = keepsIndices ? newLabel + splitIndices(label)[1] : newLabel;
    const node = gesture.createReference(id);
    await gesture.applyOperation(
      { kind: "setAttribute", node, name: "label", value },
      { pins: "node" },
    );
  }),
  setClass: defineNodeCommand(
    "Change the class",
    "c",
    ({ kind }) => kind === "word",
    async (gesture, { id, text }) => {
      const value = await gesture.pickLabel(`Class of “${text}”`, "class", id);
      const node = gesture.createReference(id);
      await gesture.applyOperation({ kind: "setAttribute", node, name: "class", value });
    },
  ),
  toggleFunctionTag: defineNodeCommand(
    "Toggle a function tag",
    "t",
    ({ kind }, tree) => kind !== "word" && !tree.hasDependencies,
    async (gesture, { id, label }) => {
      const leadingLabels = label
        .split(/[-=]/)
        .slice(1)
        .filter((tag) => /\D/.test(tag));
      const tag = await gesture.pickLabel("Function tag", "functionTag", id, { leadingLabels });
      const node = gesture.createReference(id);
      await gesture.applyOperation({ kind: "toggleFunctionTag", node, tag }, { pins: "node" });
    },
  ),
  setAttribute: defineNodeCommand("Set an attribute", "e", () => true, setAttribute),
  wrap: defineNodeCommand("Wrap in a phrase", "w", (_, tree) => !tree.hasDependencies, wrapNodes),
  unwrap: defineNodeCommand(
    "Unwrap",
    "u",
    ({ kind }) => kind === "phrase" || kind === "multiwordToken",
    (gesture, { id }) =>
      gesture.applyOperation(
        { kind: "unwrap", node: gesture.createReference(id) },
        { pins: "parent" },
      ),
  ),
  coindex: defineNodeCommand(
    "Co-index with an antecedent",
    "x",
    (node, tree) => isBracketed(node, tree) && node.kind !== "word",
    async (gesture, origin) => {
      const candidates = gesture.tree.nodes.filter(
        (node) => node.kind !== "word" && node !== origin,
      );
      const antecedentId = await gesture.pickNode("Choose the antecedent.", candidates, origin);
      const [node, antecedent] = [
        gesture.createReference(origin.id),
        gesture.createReference(antecedentId),
      ];
      await gesture.applyOperation({ kind: "coindex", node, antecedent });
    },
  ),
  addEnhancedArc: defineNodeCommand("Add an enhanced arc", "h", isEnhanceable, addEnhancedArc),
  removeEnhancedArc: defineNodeCommand(
    "Remove an enhanced arc",
    "H",
    ({ enhancedArcs }) => enhancedArcs.length > 0,
    removeEnhancedArc,
  ),
};

async function reattachNode(
  gesture: Gesture,
  { id, parent: oldParent }: EditableNode,
): Promise<void> {
  const { tree, view } = gesture;
  let parentId = gesture.pointer?.targetId;
  if (parentId === undefined) {
    const visibleIds = [SENTENCE_ID, ...view.visibleNodes.map((node) => node.id)];
    const targets = (await gesture.fetchTargets(id)).filter(
      (target) => target.id !== oldParent && visibleIds.includes(target.id),
    );
    const prompt = tree.hasDependencies ? "Choose the head." : "Choose the new parent.";
    parentId = await gesture.pickTarget(prompt, targets);
  }
  // A leaf of a phrase structure tree stands for its phrase.
  const target = findNode(tree, parentId);
  if (target && !tree.hasDependencies && target.kind !== "phrase") {
    parentId = target.parent ?? SENTENCE_ID;
  }
  const [node, parent] = [gesture.createReference(id), gesture.createReference(parentId)];
  const pins = tree.hasDependencies ? "node" : "parent";
  await gesture.applyOperation({ kind: "reattach", node, parent }, { pins });
}

async function setAttribute(gesture: Gesture, origin: EditableNode): Promise<void> {
  const items = origin.attributes.map(([text, detail]) => ({ text, detail }));
  const name =
    items.find(({ text }) => text.toLowerCase() === gesture.pointer?.attribute)?.text ??
    (await gesture.pickText({ title: "Attribute", items, allowsNewText: true }));
  const value = await gesture.pickText({ title: name, initialText: getAttribute(origin, name) });
  const node = gesture.createReference(origin.id);
  await gesture.applyOperation({ kind: "setAttribute", node, name, value });
}

async function wrapNodes(gesture: Gesture, origin: EditableNode): Promise<void> {
  const siblings = listChildren(gesture.tree, origin.parent);
  const lastId = await gesture.pickNode("Choose the other end of the phrase.", siblings, origin);
  const label = await gesture.pickLabel("New phrase", "newPhrase", origin.id, { lastId });
  const [first, last] = [gesture.createReference(origin.id), gesture.createReference(lastId)];
  const options = { selectsCreated: true, pins: "node" } as const;
  await gesture.applyOperation({ kind: "wrap", first, last, label }, options);
}

async function addEnhancedArc(gesture: Gesture, origin: EditableNode): Promise<void> {
  const { tree } = gesture;
  const candidates = tree.nodes.filter((node) => node !== origin && isEnhanceable(node, tree));
  const headId = await gesture.pickNode("Choose the head.", candidates, origin);
  const relation = await gesture.pickLabel("Enhanced relation", "enhancedArc", origin.id);
  const [node, head] = [gesture.createReference(origin.id), gesture.createReference(headId)];
  await gesture.applyOperation({ kind: "addEnhancedArc", node, head, relation });
}

async function removeEnhancedArc(gesture: Gesture, origin: EditableNode): Promise<void> {
  const items = origin.enhancedArcs.map(([headId, relation]) => {
    const head = findNode(gesture.tree, headId);
    return { headId, relation, text: `${head?.number ?? 0}:${relation}`, detail: head?.text ?? "" };
  });
  const text = await gesture.pickText({ title: "Arc to remove", items });
  const { headId, relation = "" } = items.find((item) => item.text === text) ?? {};
  const [node, head] = [gesture.createReference(origin.id), gesture.createReference(headId)];
  await gesture.applyOperation({ kind: "removeEnhancedArc", node, head, relation });
}
