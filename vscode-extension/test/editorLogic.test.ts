/** Tests the parts of the tree editor that need no browser. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";

import type { EditableNode, EditableTree } from "../src/protocol";
import { arrangeCells } from "../src/tree-view/page/editor/indentation";
import { type Input, InputQueue } from "../src/tree-view/page/editor/inputQueue";
import { formatKeyName, generateHints, resolveBindings } from "../src/tree-view/page/editor/keys";
import { assignLevels } from "../src/tree-view/page/editor/levels";
import { remapMarks } from "../src/tree-view/page/editor/marks";
import { filterItems } from "../src/tree-view/page/editor/pickerItems";
import {
  listVisibleNodes,
  sortByConfidence,
  splitIndices,
} from "../src/tree-view/page/editor/treeQueries";
import { isRightToLeft } from "../src/tree-view/page/textDirection";

/** Returns a dependency tree of words, each of which has the given fields. IDs start at 1. */
function createTree(...nodes: Partial<EditableNode>[]): EditableTree {
  return {
    version: 1,
    fingerprint: "",
    position: { line: 0, character: 0 },
    isProposal: false,
    format: "conllu",
    hasDependencies: true,
    differences: [],
    nodes: nodes.map((fields, index) => ({
      id: index + 1,
      kind: "word",
      parent: 0,
      words: [index, index + 1],
      number: "",
      text: "",
      label: "",
      attributes: [],
      enhancedArcs: [],
      confidence: null,
      ...fields,
    })),
  };
}

const listIds = (nodes: EditableNode[]): number[] => nodes.map(({ id }) => id);

/** Pushes `keys` at once. `p` reads a further key, and `!` fails. Returns the handled keys. */
async function processKeys(keys: string): Promise<string[]> {
  const handled: string[] = [];
  const getName = (input: Input): string => (input.kind === "key" ? input.name : "");
  const handleInput = async (input: Input): Promise<void> => {
    await setImmediate();
    if (getName(input) === "!") {
      throw new Error("refused");
    }
    handled.push(getName(input) + (getName(input) === "p" ? getName(await queue.readInput()) : ""));
  };
  const queue = new InputQueue(handleInput, () => undefined);
  for (const name of keys) {
    queue.pushInput({ kind: "key", name, text: name });
  }
  while (queue.isBusy) {
    await setImmediate();
  }
  return handled;
}

test("keys are handled in order, and a prompt consumes its own", async () => {
  assert.deepEqual(await processKeys("apbc"), ["a", "pb", "c"]);
});

test("a failure discards the keys after it", async () => {
  assert.deepEqual(await processKeys("a!b"), ["a"]);
});

test("no hint is a prefix of another, and the first are single keys", () => {
  for (const count of [1, 26, 27, 200, 900]) {
    const hints = generateHints(count);
    assert.equal(hints.length, count);
    assert.ok(hints.every((hint) => hints.filter((other) => other.startsWith(hint)).length === 1));
  }
  assert.equal(generateHints(45).filter(({ length }) => length === 1).length, 25);
});

test("key names do not depend on the script of the keyboard", () => {
  const press = { code: "KeyR", ctrlKey: false, metaKey: false, altKey: false, shiftKey: false };
  assert.equal(formatKeyName({ ...press, key: "к" }), "r");
  assert.equal(formatKeyName({ ...press, key: "p" }), "p");
  assert.equal(formatKeyName({ ...press, key: "z", metaKey: true, shiftKey: true }), "Ctrl+Z");
});

test("a rebound key leaves its default command", () => {
  const bindings = resolveBindings({ one: { keys: "a" }, two: { keys: "b c" } }, { one: "b" });
  assert.deepEqual(Object.fromEntries(bindings), { one: ["b"], two: ["c"] });
});

test("the picker prefers an exact match, and ends with new text", () => {
  const items = ["xobl", "obl:tmod", "obl"].map((text) => ({ text, detail: "" }));
  const listMatches = (query: string): string[] =>
    filterItems(items, query, true).map(({ text }) => text);
  assert.deepEqual(listMatches("obl"), ["obl", "obl:tmod", "xobl"]);
  assert.deepEqual(listMatches("obl:t"), ["obl:tmod", "obl:t"]);
});

test("marks follow their nodes, and a deleted node passes the selection on", () => {
  const marks = { currentId: 1, pinnedIds: new Set([1, 3]), foldedIds: new Set([2]) };
  const effect = { title: "", newIds: [0, null, 1, 2], createdId: null };
  const expected = { currentId: 1, pinnedIds: new Set([2]), foldedIds: new Set([1]) };
  assert.deepEqual(remapMarks(marks, effect, [1, 2]), expected);
});

test("folding hides the descendants, also on a cycle", () => {
  const tree = createTree({ parent: 2 }, { parent: 1 }, { parent: 2 }, {});
  assert.deepEqual(listIds(listVisibleNodes(tree, new Set([1]))), [1, 4]);
});

test("a node that the parser lacks is the least certain, unless it is pinned", () => {
  const tree = createTree({ confidence: 0.9 }, {}, { confidence: 0.2 }, {});
  assert.deepEqual(listIds(sortByConfidence(tree, new Set([4]))), [2, 3, 1]);
});

test("a label is split before its indices", () => {
  const labels = ["NP-SBJ-1=2", "NP-OB1", "-1", ""];
  assert.deepEqual(labels.map(splitIndices), [
    ["NP-SBJ", "-1=2"],
    ["NP-OB1", ""],
    ["-1", ""],
    ["", ""],
  ]);
});

test("an arc is above the arcs that it contains", () => {
  assert.deepEqual(
    assignLevels([
      [3, 0],
      [0, 1],
      [1, 2],
      [3, 4],
    ]),
    [1, 0, 0, 0],
  );
});

test("a first child and adjacent leaves share a row while they fit", () => {
  const leaf = { parent: 1 };
  const { nodes } = createTree({ kind: "phrase" }, leaf, leaf, leaf, { ...leaf, kind: "phrase" });
  assert.deepEqual(
    arrangeCells(nodes, () => 20, 90).map(({ row }) => row),
    [0, 0, 0, 1, 2],
  );
});

test("the majority of words determines the direction", () => {
  assert.equal(isRightToLeft(["IBM", "קנה", "חברה", ".", "1"]), true);
  assert.equal(isRightToLeft(["the", "word", "كتاب"]), false);
});
