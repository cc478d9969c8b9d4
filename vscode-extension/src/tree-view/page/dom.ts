/** Creates DOM elements. Strings become text nodes, so corpus text is never parsed as markup. */

type Attributes = Record<string, string | number>;
type Child = Node | string;

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";

export function createElement<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  populateElement(element, attributes, children);
  return element;
}

export function createSvgElement(
  tag: string,
  attributes: Attributes,
  ...children: Child[]
): SVGElement {
  const element = document.createElementNS(SVG_NAMESPACE, tag);
  populateElement(element, attributes, children);
  return element;
}

/** Returns a button that displays `text`, with `label` as its tooltip and accessible name. */
export function createButton(text: string, label: string, onClick: () => void): HTMLButtonElement {
  const button = createElement("button", { title: label, "aria-label": label }, text);
  button.addEventListener("click", onClick);
  return button;
}

/**
 * Registers `bindings`, which map key names to handlers, on `element`. Key presses with Ctrl, Meta
 * or Alt are ignored, because they belong to the editor's shortcuts.
 */
export function bindKeys(element: HTMLElement, bindings: Record<string, () => void>): void {
  element.addEventListener("keydown", (event) => {
    const keyName = event.shiftKey && event.key.length > 1 ? `Shift+${event.key}` : event.key;
    const handler = bindings[keyName];
    if (handler && !event.ctrlKey && !event.metaKey && !event.altKey) {
      event.preventDefault();
      handler();
    }
  });
}

function populateElement(element: Element, attributes: Attributes, children: Child[]): void {
  for (const [name, value] of Object.entries(attributes)) {
    element.setAttribute(name, String(value));
  }
  element.append(...children);
}
