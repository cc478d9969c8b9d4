/** One run of a command: its prompts, its requests and its edit, all on the tree that it began on. */

import type {
  EditableNode,
  EditableTree,
  EditEffect,
  LabelsParams,
  NodeReference,
  Operation,
  Target,
  TreeReference,
} from "../../../protocol";
import type { ViewMessage } from "../../messages";
import type { HostClient } from "../hostClient";
import type { EditorView, Sentence } from "./editorView";
import { CancellationError, type InputQueue, type PointerInput } from "./inputQueue";
import { generateHints } from "./keys";
import { type Marks, remapMarks, translateEffect } from "./marks";
import { Picker, type PickerOptions } from "./picker";
import { findNodeElement, highlightTargets } from "./targetHighlight";
import {
  findNode,
  formatProbability,
  listChildren,
  sortByDistance,
  splitIndices,
} from "./treeQueries";

/** The parts of the editor that a gesture uses. */
export interface Services {
  host: HostClient;
  queue: InputQueue;
  view: EditorView;
  /** Displays `message`, the result of a gesture, with `marks` if they are given. */
  showResult(message: ViewMessage, marks?: Marks): void;
}

export interface EditOptions {
  /** Whether the node that the edit creates becomes current. */
  selectsCreated?: boolean;
  /** What the edit pins: the current node afterwards, or its parent. */
  pins?: "node" | "parent";
}

export class Gesture {
  readonly tree: EditableTree;
  readonly view: EditorView;
  private readonly treeReference: TreeReference;

  /**
   * `pointer` is the input that started the gesture, unless that was a key. `isRepeated` is whether
   * the previous gesture ran the same command.
   */
  constructor(
    readonly services: Services,
    { tree, picture }: Sentence,
    readonly pointer?: PointerInput,
    readonly isRepeated = false,
  ) {
    this.tree = tree;
    this.view = services.view;
    const textDocument = { uri: picture.uri, version: tree.version };
    this.treeReference = { textDocument, fingerprint: tree.fingerprint };
  }

  /** Returns the reference to the node `id`, or without `id` to the sentence. */
  createReference(id?: number): NodeReference {
    return { ...this.tree.position, id };
  }

  fetchTargets(id: number): Promise<Target[]> {
    const params = { ...this.treeReference, node: this.createReference(id) };
    return this.services.host.sendRequest("targets", params);
  }

  /** Returns the node that the user clicks, or whose hint they type. Enter selects the first target. */
  async pickTarget(prompt: string, targets: Target[]): Promise<number> {
    const { view, queue } = this.services;
    const hints = generateHints(targets.length);
    let candidates = targets.map((target, index) => ({ ...target, hint: hints[index] ?? "" }));
    for (;;) {
      const [first] = candidates;
      if (!first) {
        throw new Error(targets.length > 0 ? "No target has that key." : "There is no target.");
      }
      if (first.hint === "") {
        return first.id;
      }
      view.showStatus(`${prompt} Click it, or type its key. Enter takes ${first.hint}.`);
      const removeHighlights = highlightTargets(view.canvas.viewport, candidates);
      const input = await queue.readInput().finally(removeHighlights);
      view.showStatus("");
      if (input.kind === "pointer") {
        if (input.id === null || input.command || input.fingerprint !== this.tree.fingerprint) {
          throw new CancellationError();
        }
        return input.id;
      }
      if (input.name === "Escape") {
        throw new CancellationError();
      }
      const typedKeys = input.name === "Enter" ? first.hint : input.name;
      candidates = candidates
        .filter(({ hint }) => hint.startsWith(typedKeys))
        .map((target) => ({ ...target, hint: target.hint.slice(typedKeys.length) }));
    }
  }

  /** Like `pickTarget`, among those of `nodes` that are visible, in order of distance from `origin`. */
  pickNode(prompt: string, nodes: EditableNode[], origin: EditableNode): Promise<number> {
    const visibleNodes = this.view.visibleNodes.filter(({ id }) =>
      nodes.some((node) => node.id === id),
    );
    const targets = sortByDistance(visibleNodes, origin).map(({ id }) => ({
      id,
      probability: null,
    }));
    return this.pickTarget(prompt, targets);
  }

  /** Opens a picker at the pointer or below the current node, and returns the chosen text. */
  pickText(options: PickerOptions): Promise<string> {
    const { viewport } = this.view.canvas;
    const bounds = findNodeElement(viewport, this.view.marks.currentId)?.getBoundingClientRect();
    const point = this.pointer?.point ?? { x: bounds?.left ?? 0, y: (bounds?.bottom ?? 0) + 4 };
    const picker = new Picker(options, () => {
      viewport.focus({ preventScroll: true });
    });
    return picker.readText(point, this.services.queue);
  }

  /**
   * Returns a label for `field` of the node `id`. `leadingLabels` precede the server's ranking. The
   * node's own label is not offered as its replacement, so that Enter takes the best alternative.
   */
  async pickLabel(
    title: string,
    field: LabelsParams["field"],
    id: number,
    { lastId = id, leadingLabels = [] }: { lastId?: number; leadingLabels?: string[] } = {},
  ): Promise<string> {
    const [node, last] = [this.createReference(id), this.createReference(lastId)];
    const params = { ...this.treeReference, field, node, last };
    const ranking = await this.services.host.sendRequest("labels", params);
    const [ownLabel] = field === "label" ? splitIndices(findNode(this.tree, id)?.label ?? "") : [];
    const items = [
      ...leadingLabels.map((text) => ({ text, detail: "✓" })),
      ...ranking
        .filter(({ label }) => label !== ownLabel && !leadingLabels.includes(label))
        .map(({ label, probability }) => ({ text: label, detail: formatProbability(probability) })),
    ];
    return this.pickText({ title, items, allowsNewText: true });
  }

  /** Applies `operation` to the document, and shows the result. */
  async applyOperation(operation: Operation, options: EditOptions = {}): Promise<void> {
    const params = { ...this.treeReference, operation };
    const { effect, message } = await this.services.host.sendRequest("edit", params);
    const view = message.kind === "sentence" ? message.view : undefined;
    const marks =
      view?.editable && this.updateMarks(view.editable, translateEffect(effect, view), options);
    this.services.showResult(message, marks ?? undefined);
    this.view.showStatus(effect.title);
  }

  private updateMarks(newTree: EditableTree, effect: EditEffect, options: EditOptions): Marks {
    const node = findNode(this.tree, this.view.marks.currentId);
    const successors = node
      ? [node, ...listChildren(this.tree, node.id), ...sortByDistance(this.tree.nodes, node)]
      : [];
    const marks = remapMarks(
      this.view.marks,
      effect,
      successors.map(({ id }) => id),
    );
    marks.currentId = (options.selectsCreated ? effect.createdId : null) ?? marks.currentId;
    const current = findNode(newTree, marks.currentId);
    const pinnedId = options.pins === "parent" ? current?.parent : options.pins && current?.id;
    if (pinnedId) {
      marks.pinnedIds.add(pinnedId);
    }
    return marks;
  }
}
