/** The type of the editor's commands. */

import type { EditableNode, EditableTree } from "../../../protocol";
import type { Gesture } from "./gesture";

export interface Command {
  title: string;
  /** The default keys, separated by spaces. */
  keys: string;
  /** Whether the context menu omits it. */
  isKeyOnly?: boolean;
  /** Returns whether it applies to `tree` while `node` is current. */
  isAvailable(tree: EditableTree, node: EditableNode | undefined): boolean;
  run(gesture: Gesture): Promise<void> | void;
}

export type Condition = (node: EditableNode, tree: EditableTree) => boolean;

/** Defines a command that needs no current node. */
export function defineCommand(title: string, keys: string, run: Command["run"]): Command {
  return { title, keys, isAvailable: () => true, run };
}

/** Defines a command for a current node that satisfies `condition`. */
export function defineNodeCommand(
  title: string,
  keys: string,
  condition: Condition,
  run: (gesture: Gesture, node: EditableNode) => Promise<void> | void,
): Command {
  return {
    title,
    keys,
    isAvailable: (tree, node) => node !== undefined && condition(node, tree),
    run: (gesture) => gesture.view.currentNode && run(gesture, gesture.view.currentNode),
  };
}
