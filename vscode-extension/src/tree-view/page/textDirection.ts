/** Detects the writing direction of a sentence. */

/** Returns whether most of `texts` are in a script that is written right to left. */
export function isRightToLeft(texts: string[]): boolean {
  const rightToLeftLetter =
    /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;
  const firstLetters = texts.flatMap((text) => /\p{L}/u.exec(text)?.[0] ?? []);
  const rightToLeftCount = firstLetters.filter((letter) => rightToLeftLetter.test(letter)).length;
  return 2 * rightToLeftCount > firstLetters.length;
}
