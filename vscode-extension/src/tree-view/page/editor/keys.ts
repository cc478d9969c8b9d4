/** Names key presses, and generates the key sequences that select a target. */

/** The home row first. */
const HINT_LETTERS = "asdfjklghqweruiopzxcvnmtyb";

type KeyPress = Pick<KeyboardEvent, "key" | "code" | "ctrlKey" | "metaKey" | "altKey" | "shiftKey">;

/**
 * Returns the name of `press` in a key binding, such as `m`, `M`, `Ctrl+z` or `Shift+ArrowUp`. Cmd
 * is `Ctrl`. A letter of another script has the name of its key on a US keyboard.
 */
export function formatKeyName(press: KeyPress): string {
  const usLetter = /^Key([A-Z])$/.exec(press.code)?.[1];
  const isLatin = !/^\p{L}$/u.test(press.key) || /^\p{Script=Latin}$/u.test(press.key);
  const key = press.key === " " ? "Space" : isLatin ? press.key : (usLetter ?? press.key);
  const isLetter = /^\p{L}$/u.test(key);
  return [
    press.ctrlKey || press.metaKey ? "Ctrl+" : "",
    press.altKey ? "Alt+" : "",
    press.shiftKey && key.length > 1 ? "Shift+" : "",
    isLetter ? (press.shiftKey ? key.toUpperCase() : key.toLowerCase()) : key,
  ].join("");
}

/**
 * Returns the keys of each command: its `overrides` entry, or else its default keys that no
 * override uses. Alternative keys are separated by spaces.
 */
export function resolveBindings(
  defaults: Record<string, { keys: string }>,
  overrides: Record<string, unknown>,
): Map<string, string[]> {
  const splitKeys = (keys: unknown): string[] =>
    typeof keys === "string" ? keys.split(" ").filter(Boolean) : [];
  const reboundKeys = Object.values(overrides).flatMap(splitKeys);
  return new Map(
    Object.entries(defaults).map(([name, { keys }]) => [
      name,
      name in overrides
        ? splitKeys(overrides[name])
        : splitKeys(keys).filter((key) => !reboundKeys.includes(key)),
    ]),
  );
}

/** Returns `count` key sequences, shortest first, of which none is a prefix of another. */
export function generateHints(count: number): string[] {
  const hints = HINT_LETTERS.split("");
  while (hints.length < count) {
    const shortestLength = hints[0]?.length;
    const index = hints.findLastIndex(({ length }) => length === shortestLength);
    const prefix = hints.splice(index, 1).join("");
    hints.push(...HINT_LETTERS.split("").map((letter) => prefix + letter));
  }
  return hints.slice(0, count);
}
