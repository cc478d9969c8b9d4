/** The commands that change empty elements, words, tokens and sentence boundaries. */

import type { EditableNode } from "../../../protocol";
import { type Command, type Condition, defineCommand, defineNodeCommand } from "./command";
import type { Gesture } from "./gesture";
import { listWords } from "./treeQueries";

const isWord: Condition = ({ kind }) => kind === "word";
const allowsEmptyElements: Condition = (_, { format }) => format !== "wca";

export const TOKEN_COMMANDS: Record<string, Command> = {
  insertBefore: defineNodeCommand(
    "Insert an empty element before",
    "i",
    allowsEmptyElements,
    (gesture, node) => insertEmptyElement(gesture, node, false),
  ),
  insertAfter: defineNodeCommand(
    "Insert an empty element after",
    "I",
    allowsEmptyElements,
    (gesture, node) => insertEmptyElement(gesture, node, true),
  ),
  deleteEmptyElement: defineNodeCommand(
    "Delete the empty element",
    "d Delete",
    ({ words: [start, end] }) => start === end,
    (gesture, { id }) =>
      gesture.applyOperation({ kind: "deleteEmptyElement", node: gesture.createReference(id) }),
  ),
  splitWord: defineNodeCommand("Split the word", "s", isWord, splitWord),
  mergeWords: defineNodeCommand("Merge words", "j", isWord, async (gesture, origin) => {
    const last = gesture.createReference(await pickOtherWord(gesture, origin));
    await gesture.applyOperation({
      kind: "mergeWords",
      first: gesture.createReference(origin.id),
      last,
    });
  }),
  makeMultiwordToken: defineNodeCommand(
    "Make a multiword token",
    "M",
    (node, tree) => isWord(node, tree) && tree.format === "conllu",
    makeMultiwordToken,
  ),
  splitSentence: defineNodeCommand(
    "Start a new sentence here",
    "S",
    ({ words: [start] }) => start > 0,
    (gesture, { id }) =>
      gesture.applyOperation({ kind: "splitSentence", node: gesture.createReference(id) }),
  ),
  mergeSentences: defineCommand("Merge with the next sentence", "J", (gesture) =>
    gesture.applyOperation({ kind: "mergeSentences", node: gesture.createReference() }),
  ),
};

async function insertEmptyElement(
  gesture: Gesture,
  { id }: EditableNode,
  after: boolean,
): Promise<void> {
  const text = gesture.tree.hasDependencies
    ? await gesture.pickText({ title: "Form of the empty node", initialText: "_" })
    : await gesture.pickLabel("Label and text, as in NP *T*", "emptyElement", id);
  const [, label = null, form = text] =
    (gesture.tree.hasDependencies ? null : /^(\S+)\s+(.+)$/.exec(text)) ?? [];
  const node = gesture.createReference(id);
  await gesture.applyOperation(
    { kind: "insertEmptyElement", node, after, form, label },
    { selectsCreated: true },
  );
}

async function splitWord(gesture: Gesture, { id, text }: EditableNode): Promise<void> {
  const items = [...new Intl.Segmenter().segment(text)].slice(1).map(({ index }) => {
    return { text: `${text.slice(0, index)} ${text.slice(index)}`, detail: "" };
  });
  const words = await gesture.pickText({ title: "Words, with spaces", items, allowsNewText: true });
  const node = gesture.createReference(id);
  await gesture.applyOperation({
    kind: "splitWord",
    node,
    forms: words.split(" ").filter(Boolean),
  });
}

async function makeMultiwordToken(gesture: Gesture, origin: EditableNode): Promise<void> {
  const lastId = await pickOtherWord(gesture, origin);
  const initialText = listWords(gesture.tree)
    .filter(({ id }) => (id - origin.id) * (id - lastId) <= 0)
    .map(({ text }) => text)
    .join("");
  const form = await gesture.pickText({ title: "Form of the token", initialText });
  const [first, last] = [gesture.createReference(origin.id), gesture.createReference(lastId)];
  await gesture.applyOperation(
    { kind: "makeMultiwordToken", first, last, form },
    { selectsCreated: true },
  );
}

/** Returns the other end of a range of words that starts or ends at `origin`. */
function pickOtherWord(gesture: Gesture, origin: EditableNode): Promise<number> {
  const words = listWords(gesture.tree).filter((word) => word !== origin);
  const next = words.find(({ id }) => id > origin.id) ?? origin;
  return gesture.pickNode("Choose the word at the other end.", words, next);
}
