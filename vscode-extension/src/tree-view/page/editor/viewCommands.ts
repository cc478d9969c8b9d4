/** The commands that navigate, change the view, or act on the document as a whole. */

import type { Direction } from "../navigation";
import { type Command, defineCommand, defineNodeCommand } from "./command";
import { toggleMember } from "./marks";
import { listChildren } from "./treeQueries";

export const VIEW_COMMANDS: Record<string, Command> = {
  moveLeft: defineMove("Left"),
  moveRight: defineMove("Right"),
  moveUp: defineMove("Up"),
  moveDown: defineMove("Down"),
  goToNode: {
    ...defineCommand("Go to any node", "g", async (gesture) => {
      const targets = gesture.view.visibleNodes.map(({ id }) => ({ id, probability: null }));
      gesture.view.selectNode(await gesture.pickTarget("Choose a node.", targets));
    }),
    isKeyOnly: true,
  },
  selectText: defineNodeCommand(
    "Select its text",
    "Enter Space",
    () => true,
    ({ view }) => {
      view.canvas.selectCurrentPart();
    },
  ),
  toggleFold: defineNodeCommand(
    "Fold or unfold",
    "z",
    ({ id }, tree) => listChildren(tree, id).length > 0,
    ({ view }, { id }) => {
      toggleMember(view.marks.foldedIds, id);
      view.setLayout(true);
    },
  ),
  toggleLayout: defineCommand("Switch the layout", "v", ({ view }) => {
    view.setLayout(!view.isVertical);
  }),
  toggleParserTree: defineCommand("Show or hide the parser's whole tree", "b", ({ view }) => {
    view.showsParserTree = !view.showsParserTree;
    view.onChange();
  }),
  undo: defineHistoryCommand("Undo", "Ctrl+z", "undo"),
  redo: defineHistoryCommand("Redo", "Ctrl+y Ctrl+Z", "redo"),
  save: defineCommand("Save", "Ctrl+s", async ({ services }) => {
    await services.host.sendRequest("save", null);
  }),
};

function defineMove(direction: Direction): Command {
  const command = defineCommand(
    `Move ${direction.toLowerCase()}`,
    `Arrow${direction}`,
    ({ view }) => {
      view.moveSelection(direction);
    },
  );
  return { ...command, isKeyOnly: true };
}

function defineHistoryCommand(title: string, keys: string, command: "undo" | "redo"): Command {
  return defineCommand(title, keys, async ({ services, view }) => {
    // The host focuses the text editor for the command. Keys that follow must still arrive here.
    const restoreFocus = (): void => {
      setTimeout(() => {
        view.canvas.viewport.focus({ preventScroll: true });
      });
    };
    addEventListener("blur", restoreFocus);
    try {
      services.showResult(await services.host.sendRequest("history", command));
    } finally {
      removeEventListener("blur", restoreFocus);
    }
  });
}
