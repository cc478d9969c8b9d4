/** A popup that selects an item by click, digit or filter text, or that reads a text. */

import { createElement } from "../dom";
import { CancellationError, type InputQueue } from "./inputQueue";
import { filterItems, type PickerItem } from "./pickerItems";

const DIGIT_COUNT = 9;
const WINDOW_MARGIN_PIXELS = 4;

export interface PickerOptions {
  title: string;
  /** Without items, the picker accepts any text. */
  items?: PickerItem[];
  allowsNewText?: boolean;
  initialText?: string;
}

export class Picker {
  private readonly input = createElement("input", { role: "combobox", spellcheck: "false" });
  private readonly list = createElement("ul", { role: "listbox", id: "picker-items" });
  private readonly element = createElement("div", { class: "picker" }, this.input, this.list);
  private matches: PickerItem[] = [];
  private activeIndex = 0;
  /** Closes the picker with a result, or cancels it. It is undefined while the picker is closed. */
  private settle: ((text?: string) => void) | undefined;

  /** `onClose` must move the focus, so that the next key press is not lost. */
  constructor(
    private readonly options: PickerOptions,
    private readonly onClose: () => void,
  ) {
    const { input, list } = this;
    input.value = options.initialText ?? "";
    input.placeholder = input.ariaLabel = options.title;
    input.setAttribute("aria-controls", list.id);
    input.addEventListener("input", this.updateMatches);
    input.addEventListener("blur", () => this.settle?.());
    input.addEventListener("keydown", (event) => {
      if (!event.ctrlKey && !event.metaKey) {
        event.stopPropagation();
      }
      if (!event.isComposing && this.handleKey(event.key)) {
        event.preventDefault();
      }
    });
    // A press on the list must not take the focus from the input.
    list.addEventListener("mousedown", (event) => {
      event.preventDefault();
    });
  }

  /** Opens the picker at `point`, replays the keys pending in `queue`, and returns the chosen text. */
  readText(point: { x: number; y: number }, queue: InputQueue): Promise<string> {
    return new Promise((resolve, reject) => {
      const { element, input } = this;
      this.settle = (text) => {
        this.settle = undefined;
        if (document.activeElement === input && document.hasFocus()) {
          this.onClose();
        }
        element.remove();
        if (text === undefined) {
          reject(new CancellationError());
        } else {
          resolve(text);
        }
      };
      document.body.append(element);
      this.updateMatches();
      const clampOffset = (offset: number, max: number): string =>
        `${Math.max(0, Math.min(offset, max - WINDOW_MARGIN_PIXELS))}px`;
      element.style.left = clampOffset(point.x, innerWidth - element.offsetWidth);
      element.style.top = clampOffset(point.y, innerHeight - element.offsetHeight);
      input.focus();
      input.select();
      this.replayPendingKeys(queue);
    });
  }

  private replayPendingKeys(queue: InputQueue): void {
    const { input } = this;
    for (let next; this.settle && (next = queue.takePendingInput());) {
      if (next.kind !== "key") {
        this.settle();
      } else if (!this.handleKey(next.text || next.name)) {
        const [start, end] = [input.selectionStart ?? 0, input.selectionEnd ?? 0];
        if (next.text) {
          input.setRangeText(next.text, start, end, "end");
        } else if (next.name === "Backspace") {
          input.setRangeText("", Math.max(0, Math.min(start, end - 1)), end, "end");
        }
        this.updateMatches();
      }
    }
  }

  /** Performs the action of `key`, and returns whether it has one. */
  private handleKey(key: string): boolean {
    const { matches, input } = this;
    const digitItem = input.value === "" && /^[1-9]$/.test(key) && matches[Number(key) - 1];
    if (digitItem) {
      this.settle?.(digitItem.text);
    } else if (key === "Enter") {
      this.settle?.(this.options.items ? matches[this.activeIndex]?.text : input.value);
    } else if (key === "Escape") {
      this.settle?.();
    } else if (key === "ArrowDown" || key === "ArrowUp") {
      const step = key === "ArrowDown" ? 1 : matches.length - 1;
      this.setActiveIndex((this.activeIndex + step) % Math.max(1, matches.length));
    } else {
      return false;
    }
    return true;
  }

  private readonly updateMatches = (): void => {
    const { items, allowsNewText = false } = this.options;
    const query = this.input.value.trim();
    this.matches = items ? filterItems(items, query, allowsNewText) : [];
    const createOption = ({ text, detail }: PickerItem, index: number): HTMLElement => {
      const option = createElement(
        "li",
        { role: "option", id: `picker-item-${index}` },
        createElement("kbd", {}, query === "" && index < DIGIT_COUNT ? String(index + 1) : ""),
        createElement("bdi", {}, text),
        createElement("span", { class: "note" }, detail),
      );
      option.addEventListener("click", () => this.settle?.(text));
      return option;
    };
    this.list.replaceChildren(...this.matches.map(createOption));
    this.setActiveIndex(0);
  };

  private setActiveIndex(index: number): void {
    this.list.children[this.activeIndex]?.removeAttribute("aria-selected");
    this.activeIndex = index;
    const option = this.list.children[index];
    option?.setAttribute("aria-selected", "true");
    option?.scrollIntoView({ block: "nearest" });
    this.input.setAttribute("aria-activedescendant", option?.id ?? "");
  }
}
