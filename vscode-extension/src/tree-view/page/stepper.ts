/** Steps through a derivation, showing the stack, the input and the scored actions of each step. */

import type { Choice, Items, Picture, TreeView } from "../../protocol";
import { createButton, createElement } from "./dom";

const COLUMN_HEADINGS = ["Action", "Network’s output", "In the corpus"];

export class Stepper {
  private readonly derivationSelect = createElement(
    "select",
    { "aria-label": "Derivation" },
    createElement("option", { value: "annotated" }, "Annotated"),
    createElement("option", { value: "parsed" }, "Parser"),
  );
  private readonly slider = createElement("input", { type: "range", min: 1, "aria-label": "Step" });
  private readonly stepCounter = createElement("span", { class: "step-counter" });
  private readonly parserState = createElement("div", { class: "state" });
  readonly keyBindings = { ",": this.createStepHandler(-1), ".": this.createStepHandler(1) };
  readonly element = createElement(
    "section",
    { class: "stepper" },
    createElement(
      "div",
      { class: "controls" },
      this.derivationSelect,
      createButton("‹", "Previous step (,)", this.keyBindings[","]),
      createButton("›", "Next step (.)", this.keyBindings["."]),
      this.slider,
      this.stepCounter,
    ),
    this.parserState,
  );
  private view: TreeView | undefined;
  private preferredDerivation = "annotated";

  constructor(private readonly onChange: () => void) {
    this.slider.addEventListener("input", onChange);
    this.derivationSelect.addEventListener("change", () => {
      this.preferredDerivation = this.derivationSelect.value;
      this.setView(this.view, false);
      onChange();
    });
  }

  /** The tree of the selected derivation. */
  get picture(): Picture | undefined {
    return this.derivationSelect.value === "parsed"
      ? (this.view?.parsed ?? undefined)
      : this.view?.annotated;
  }

  /** The zero-based index of the selected step. */
  get stepIndex(): number {
    return this.slider.valueAsNumber - 1;
  }

  /** Replaces the displayed `view`. Selects the step at the cursor only if `hasCursorMoved`. */
  setView(view: TreeView | undefined, hasCursorMoved: boolean): void {
    this.view = view;
    const hasBothDerivations = !!view?.parsed && view.annotated.steps.length > 0;
    const defaultDerivation = view?.parsed ? "parsed" : "annotated";
    this.derivationSelect.disabled = !hasBothDerivations;
    this.derivationSelect.value = hasBothDerivations ? this.preferredDerivation : defaultDerivation;
    this.slider.max = String(Math.max(this.picture?.steps.length ?? 0, 1));
    if (hasCursorMoved) {
      this.slider.valueAsNumber = (this.picture?.step ?? 0) + 1;
    }
  }

  renderStep(): void {
    const step = this.picture?.steps[this.stepIndex];
    const counterText = step ? `Step ${this.slider.value} of ${this.slider.max}` : "No steps";
    this.slider.disabled = !step;
    this.stepCounter.textContent = counterText;
    this.slider.ariaValueText = `${counterText}: ${step?.action ?? ""}`;
    if (!step) {
      this.parserState.replaceChildren();
      return;
    }
    const headerCells = COLUMN_HEADINGS.map((text) => createElement("th", { scope: "col" }, text));
    this.parserState.replaceChildren(
      // The top of the stack is adjacent to the next input item, as in the window notation.
      createElement(
        "div",
        { class: "window" },
        createItemList("Stack", step.stack),
        createItemList("Input", step.input),
      ),
      createElement(
        "table",
        {},
        createElement("tr", {}, ...headerCells),
        ...step.choices.map(createActionRow),
      ),
    );
  }

  /** Returns an event handler that moves the slider by `offset` steps. */
  private createStepHandler(offset: number): () => void {
    return () => {
      this.slider.valueAsNumber += offset;
      this.onChange();
    };
  }
}

function createItemList(
  title: "Stack" | "Input",
  { items, more: omittedCount }: Items,
): HTMLElement {
  const listItems = items.map(({ label, text }) =>
    createElement(
      "li",
      { title: `${label} ${text}` },
      createElement("b", {}, label),
      " ",
      createElement("span", {}, text),
    ),
  );
  let heading: string = title;
  if (omittedCount > 0) {
    heading += ` (${omittedCount} more)`;
  } else if (items.length === 0) {
    heading += " (empty)";
  }
  return createElement(
    "div",
    { class: title.toLowerCase() },
    createElement("h3", {}, heading),
    createElement("ol", {}, ...listItems),
  );
}

function createActionRow({ action, output, percentage, count, taken }: Choice): HTMLElement {
  const outputBar = createElement("progress", { value: output ?? 0, "aria-hidden": "true" });
  return createElement(
    "tr",
    taken ? { class: "taken" } : {},
    createElement("td", {}, taken ? `${action} ← taken` : action),
    createElement("td", {}, outputBar, percentage ?? "–"),
    createElement("td", {}, `${count.toLocaleString("en")}×`),
  );
}
