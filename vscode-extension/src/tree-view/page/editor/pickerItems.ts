/** The items of a picker, and their filtering. */

export interface PickerItem {
  text: string;
  /** Secondary text, such as a probability or a key. */
  detail: string;
}

/**
 * Returns the `items` that match `query` in any case: an exact match, then prefix matches, then
 * substring matches. If `allowsNewText` and no item equals `query`, it is the last item.
 */
export function filterItems(
  items: PickerItem[],
  query: string,
  allowsNewText: boolean,
): PickerItem[] {
  const lowerQuery = query.toLowerCase();
  const rankMatch = ({ text }: PickerItem): number => {
    const lowerText = text.toLowerCase();
    const conditions = [
      text === query,
      lowerText === lowerQuery,
      lowerText.startsWith(lowerQuery),
      lowerText.includes(lowerQuery),
    ];
    return conditions.indexOf(true);
  };
  const matches = items
    .filter((item) => rankMatch(item) >= 0)
    .sort((left, right) => rankMatch(left) - rankMatch(right));
  const isNewText = allowsNewText && query !== "" && matches[0]?.text !== query;
  return isNewText ? [...matches, { text: query, detail: "as typed" }] : matches;
}
