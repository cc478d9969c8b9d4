/** Turns the keys and pointer actions on the edited tree into commands, one at a time. */

import type { TreeView } from "../../../protocol";
import type { ViewMessage } from "../../messages";
import { createButton } from "../dom";
import type { HostClient } from "../hostClient";
import { getPart } from "../navigation";
import type { TreeCanvas } from "../treeCanvas";
import { type Command, defineCommand } from "./command";
import { EditorView, type Sentence } from "./editorView";
import { Gesture, type Services } from "./gesture";
import { showHelp } from "./help";
import { CancellationError, type Input, InputQueue, type PointerInput } from "./inputQueue";
import { formatKeyName, resolveBindings } from "./keys";
import { MarkStore } from "./marks";
import { PARSER_COMMANDS } from "./parserCommands";
import { addPointerListeners } from "./pointer";
import { STRUCTURE_COMMANDS } from "./structureCommands";
import { TOKEN_COMMANDS } from "./tokenCommands";
import { listWords } from "./treeQueries";
import { VIEW_COMMANDS } from "./viewCommands";

/** The page, as the editor needs it. */
export interface EditorPage {
  renderPage(keepsScroll: boolean): void;
  /** Displays `message`, which is the result of a gesture. It must call `setView`. */
  showResult(message: ViewMessage): void;
}

/** Why the page shows another view. */
export type ViewCause = "gesture" | "cursor" | "refresh";

export class TreeEditor {
  readonly view: EditorView;
  /** Whether the canvas shows the edited tree. */
  isActive = false;
  private readonly queue = new InputQueue(
    (input) => this.handleInput(input),
    (error) => {
      this.view.canvas.viewport.ariaBusy = null;
      if (error instanceof Error && !(error instanceof CancellationError)) {
        this.view.showStatus(error.message, true);
      }
    },
  );
  private readonly commandGroups = {
    Structure: STRUCTURE_COMMANDS,
    Words: TOKEN_COMMANDS,
    Parser: PARSER_COMMANDS,
    View: {
      ...VIEW_COMMANDS,
      showMenu: {
        ...defineCommand("Open the menu", "o", (gesture) => this.showMenu(gesture)),
        isKeyOnly: true,
      },
      showHelp: defineCommand("Show the keys", "?", () => {
        showHelp(this.commandGroups, this.bindings);
      }),
    } as Record<string, Command>,
  };
  private readonly commands: Record<string, Command> = Object.fromEntries(
    Object.values(this.commandGroups).flatMap((commands) => Object.entries(commands)),
  );
  private bindings = resolveBindings(this.commands, {});
  private readonly markStore = new MarkStore();
  private readonly services: Services;
  private previousCommand: Command | undefined;

  constructor(canvas: TreeCanvas, host: HostClient, page: EditorPage) {
    this.view = new EditorView(canvas, () => {
      page.renderPage(true);
    });
    this.services = {
      host,
      queue: this.queue,
      view: this.view,
      showResult: (message, marks) => {
        if (marks && message.kind === "sentence" && message.view.editable) {
          this.markStore.setMarks(message.view.editable.fingerprint, marks);
        }
        page.showResult(message);
      },
    };
    addEventListener("keydown", this.handleKeyDown, { capture: true });
    addPointerListeners(canvas.element, canvas.viewport, {
      getFingerprint: () => (this.isActive ? this.view.sentence?.tree.fingerprint : undefined),
      fetchTargets: async (id) =>
        this.view.sentence ? new Gesture(this.services, this.view.sentence).fetchTargets(id) : [],
      pushInput: this.pushInput,
    });
    canvas.toolbar.prepend(
      this.createCommandButton("Accept", "acceptSentence"),
      this.createCommandButton("Layout", "toggleLayout"),
      this.createCommandButton("?", "showHelp"),
    );
  }

  setKeyOverrides(overrides: Record<string, unknown>): void {
    this.bindings = resolveBindings(this.commands, overrides);
  }

  /** Replaces the edited sentence by that of `treeView`. Returns whether it is the same sentence. */
  setView(treeView: TreeView | undefined, cause: ViewCause): boolean {
    const { view } = this;
    const { sentence: previous, currentNode: previousNode } = view;
    const sentence = (view.sentence = treeView && selectSentence(treeView));
    const isSameSentence = formatLocation(sentence) === formatLocation(previous);
    const isSameTree = isSameSentence && sentence?.tree.fingerprint === previous?.tree.fingerprint;
    if (cause !== "gesture" && !isSameTree) {
      this.queue.cancelInputs();
    }
    if (!sentence) {
      return false;
    }
    const { tree, picture } = sentence;
    view.marks = this.markStore.getMarks(tree.fingerprint);
    // A cursor movement that arrives after the user has turned to the panel is outdated.
    if (cause === "cursor" && !(isSameTree && previousNode && document.hasFocus())) {
      view.marks.currentId = (picture.focus && getPart(picture, picture.focus)?.id) ?? null;
    } else if (
      cause === "refresh" &&
      !isSameTree &&
      isSameSentence &&
      previousNode?.kind === "word"
    ) {
      view.marks.currentId = listWords(tree)[previousNode.words[0]]?.id ?? null;
    }
    if (!isSameSentence) {
      view.selectLayout();
    }
    if (!isSameTree || !previous?.view.parsed) {
      view.showStatus("");
    }
    return isSameSentence;
  }

  private readonly pushInput = (input: Input): void => {
    const { viewport } = this.view.canvas;
    viewport.ariaBusy = "true";
    viewport.focus({ preventScroll: true });
    this.queue.pushInput(input);
  };

  private createCommandButton(text: string, command: string): HTMLElement {
    const button = createButton(text, this.commands[command]?.title ?? "", () => {
      const fingerprint = this.view.sentence?.tree.fingerprint ?? "";
      this.pushInput({ kind: "pointer", fingerprint, id: null, command });
    });
    button.dataset.command = command;
    return button;
  }

  /** Enqueues a bound key. During a gesture, it enqueues every key that types or moves. */
  private readonly handleKeyDown = (event: KeyboardEvent): void => {
    const name = formatKeyName(event);
    const target = event.target instanceof Element ? event.target : document.body;
    const isNavigationKey = /^(Enter|Space|Arrow\w+)$/.test(name);
    const isForControl =
      target.closest(".picker, dialog") !== null ||
      (isNavigationKey && target !== document.body && target !== this.view.canvas.viewport);
    const isTyped =
      Array.from(event.key).length === 1 && !event.metaKey && (!event.ctrlKey || event.altKey);
    const isGestureKey = isTyped || isNavigationKey || name === "Escape" || name === "Backspace";
    if (
      this.isActive &&
      !isForControl &&
      (this.findCommand(name) ?? (this.queue.isBusy && isGestureKey))
    ) {
      event.preventDefault();
      event.stopPropagation();
      this.pushInput({ kind: "key", name, text: isTyped ? event.key : "" });
    }
  };

  private findCommand(keyName: string): Command | undefined {
    const [name = ""] = [...this.bindings].find(([, keys]) => keys.includes(keyName)) ?? [];
    return this.commands[name];
  }

  private async handleInput(input: Input): Promise<void> {
    const { view } = this;
    if (input.kind === "key") {
      return this.runCommand(this.findCommand(input.name));
    }
    if (input.fingerprint !== view.sentence?.tree.fingerprint) {
      throw new Error("The tree has changed since you pointed at it, so nothing was done.");
    }
    if (input.id !== null) {
      view.selectNode(input.id, input.nodeIndex);
    }
    return this.runCommand(this.commands[input.command ?? "selectText"], input);
  }

  private async runCommand(command: Command | undefined, pointer?: PointerInput): Promise<void> {
    const { sentence, currentNode } = this.view;
    if (!command || !sentence) {
      return;
    }
    if (!command.isAvailable(sentence.tree, currentNode)) {
      throw new Error(
        currentNode ? `“${command.title}” does not apply to this node.` : "Select a node first.",
      );
    }
    const isRepeated = command === this.previousCommand;
    this.previousCommand = command;
    this.view.showStatus("");
    await command.run(new Gesture(this.services, sentence, pointer, isRepeated));
  }

  private async showMenu(gesture: Gesture): Promise<void> {
    const entries = Object.entries(this.commands).filter(
      ([, command]) =>
        !command.isKeyOnly && command.isAvailable(gesture.tree, this.view.currentNode),
    );
    const items = entries.map(([name, { title }]) => ({
      text: title,
      detail: this.bindings.get(name)?.[0] ?? "",
    }));
    const title = await gesture.pickText({ title: "Command", items });
    const [, command] = entries.find(([, entry]) => entry.title === title) ?? [];
    await command?.run(gesture);
  }
}

/** Returns the editable tree of `view` with its picture, if it has one. */
function selectSentence(view: TreeView): Sentence | undefined {
  const picture = view.editable?.isProposal ? view.parsed : view.annotated;
  return view.editable && picture ? { view, tree: view.editable, picture } : undefined;
}

function formatLocation(sentence: Sentence | undefined): string {
  return JSON.stringify([sentence?.picture.uri, sentence?.tree.position]);
}
