/** Displays the edited tree on a canvas in either layout, with its marks and a status line. */

import type { Difference, EditableNode, EditableTree, Picture, TreeView } from "../../../protocol";
import { createElement } from "../dom";
import type { Direction } from "../navigation";
import { parseSvg, type TreeCanvas } from "../treeCanvas";
import { drawDependencyTable } from "./dependencyTable";
import { drawIndentedTree } from "./indentedTree";
import { createMarks, type Marks } from "./marks";
import { drawParserOverlay } from "./parserOverlay";
import { findPartId } from "./svgParts";
import { findNode, listAncestorIds, listChildren, listVisibleNodes } from "./treeQueries";

/** A tree that would need a smaller scale to fit is laid out vertically, unless the user chooses. */
const MIN_HORIZONTAL_SCALE = 0.75;

/** The lowest confidences of the labels that are not amber, and not red. */
const CONFIDENCE_THRESHOLDS = { sure: 0.9, unsure: 0.7 };

/** An editable tree with its picture. */
export interface Sentence {
  view: TreeView;
  tree: EditableTree;
  picture: Picture;
}

export class EditorView {
  readonly statusLine = createElement("p", { class: "status", role: "status" });
  sentence: Sentence | undefined;
  marks: Marks = createMarks();
  /** Whether the parser's whole tree is shown on a second canvas. */
  showsParserTree = false;
  isVertical = false;
  private hasChosenLayout = false;
  /** The latest SVG, with the inputs that it was drawn from. */
  private drawing: { key: string; fingerprint: string; svg: Element } | undefined;

  /** `onChange` must render the page, which calls `drawTree`. */
  constructor(
    readonly canvas: TreeCanvas,
    readonly onChange: () => void,
  ) {
    canvas.element.append(this.statusLine);
  }

  /** The parser's differences, except at the nodes that the user has decided. */
  get differences(): Difference[] {
    return this.sentence?.tree.differences.filter(({ id }) => !this.marks.pinnedIds.has(id)) ?? [];
  }

  get currentNode(): EditableNode | undefined {
    return this.sentence && findNode(this.sentence.tree, this.marks.currentId);
  }

  get visibleNodes(): EditableNode[] {
    const foldedIds = this.isVertical ? this.marks.foldedIds : new Set<number>();
    return this.sentence ? listVisibleNodes(this.sentence.tree, foldedIds) : [];
  }

  /** Selects the layout for a new sentence, unless the user has chosen one. */
  selectLayout(): void {
    if (!this.hasChosenLayout && this.sentence) {
      const width = Number(parseSvg(this.sentence.picture.svg).getAttribute("width"));
      this.isVertical = width * MIN_HORIZONTAL_SCALE > innerWidth;
    }
  }

  setLayout(isVertical: boolean): void {
    this.isVertical = isVertical;
    this.hasChosenLayout = true;
    this.onChange();
  }

  /** Shows the sentence on the canvas. With `keepsScroll`, the viewport stays where it is. */
  drawTree(keepsScroll: boolean): void {
    if (!this.sentence) {
      return;
    }
    const { view, tree, picture } = this.sentence;
    const { differences, isVertical, marks, canvas } = this;
    const key = JSON.stringify([
      tree.fingerprint,
      picture.svg,
      tree.nodes,
      differences,
      isVertical,
      [...marks.foldedIds],
    ]);
    const isSameTree = tree.fingerprint === this.drawing?.fingerprint;
    // New confidences must not remove the highlights of a gesture that is under way.
    const isFrozen = isSameTree && canvas.viewport.matches(".has-targets");
    if (!this.drawing || (key !== this.drawing.key && !isFrozen)) {
      this.drawing = { key, fingerprint: tree.fingerprint, svg: this.createSvg(this.sentence) };
    }
    const keepsPart = isSameTree && canvas.currentPart?.id === marks.currentId;
    const focus = keepsPart ? canvas.currentPartId : findPartId(picture, marks.currentId);
    const { heading } = this.showsParserTree ? picture : (view.parsed ?? picture);
    const { svg } = this.drawing;
    canvas.showPicture({ ...picture, heading, focus }, tree.isProposal, { svg, keepsScroll });
    this.decorateNodes(this.sentence);
  }

  /** Makes the node `id` current, unfolding its ancestors. `nodeIndex` selects one of its arcs. */
  selectNode(id: number, nodeIndex?: number): void {
    const { sentence, marks, canvas } = this;
    const node = sentence && findNode(sentence.tree, id);
    if (!node) {
      return;
    }
    marks.currentId = id;
    const ancestorIds = listAncestorIds(sentence.tree, node);
    if (ancestorIds.filter((ancestorId) => marks.foldedIds.delete(ancestorId)).length > 0) {
      this.onChange();
    }
    const partId = findPartId(sentence.picture, id);
    canvas.focusPart(nodeIndex === undefined ? partId : { kind: "node", index: nodeIndex });
  }

  /** Moves to the adjacent node in `direction` on the screen. */
  moveSelection(direction: Direction): void {
    const { sentence, canvas, currentNode, visibleNodes } = this;
    if (!this.isVertical || !sentence || !currentNode) {
      canvas.moveCurrentPart(direction);
      this.marks.currentId = canvas.currentPart?.id ?? null;
      return;
    }
    const index = visibleNodes.indexOf(currentNode);
    const target = {
      Up: visibleNodes[index - 1],
      Down: visibleNodes[index + 1],
      Left: findNode(sentence.tree, currentNode.parent),
      Right: listChildren(sentence.tree, currentNode.id)[0],
    }[canvas.toLogicalDirection(direction)];
    this.selectNode((target ?? currentNode).id);
  }

  /** Shows `text` in the status line, or else the note of the picture. */
  showStatus(text: string, isError = false): void {
    const view = this.sentence?.view;
    this.statusLine.textContent = text || ((view?.parsed ?? view?.annotated)?.note ?? "");
    this.statusLine.title = this.statusLine.textContent;
    this.statusLine.classList.toggle("error", isError);
  }

  private createSvg({ tree, picture }: Sentence): Element {
    const { visibleNodes, differences } = this;
    const svg = parseSvg(picture.svg);
    if (!this.isVertical) {
      drawParserOverlay(svg, tree, differences);
      return svg;
    }
    const scene = { tree, picture, visibleNodes, differences, foldedIds: this.marks.foldedIds };
    const verticalSvg = tree.hasDependencies
      ? drawDependencyTable(scene)
      : drawIndentedTree(scene, innerWidth);
    for (const className of ["error", "differs"]) {
      for (const { dataset } of svg.querySelectorAll<SVGElement>(`.${className}:not(.enhanced)`)) {
        const selector = `[data-id="${dataset.id ?? ""}"]${className === "error" ? "" : ".node"}`;
        for (const element of verticalSvg.querySelectorAll(selector)) {
          element.classList.add(className);
        }
      }
    }
    return verticalSvg;
  }

  /** Marks each label as pinned, or with the parser's confidence. */
  private decorateNodes({ tree }: Sentence): void {
    for (const element of this.canvas.viewport.querySelectorAll<SVGElement>(
      ".node:not(.enhanced)",
    )) {
      const id = Number(element.dataset.id);
      const confidence = findNode(tree, id)?.confidence ?? 1;
      const level = Object.entries(CONFIDENCE_THRESHOLDS).find(([, min]) => confidence >= min);
      element.dataset.state = this.marks.pinnedIds.has(id) ? "pinned" : (level?.[0] ?? "doubtful");
    }
  }
}
