/** Stacks intervals, such as arcs, so that no two on one level overlap. */

/** Returns the level of each of `intervals`, from 0. An interval is above all that it contains. */
export function assignLevels(intervals: [number, number][]): number[] {
  const entries = intervals.map(([one, other]) => {
    return { start: Math.min(one, other), end: Math.max(one, other), level: -1 };
  });
  const getLength = ({ start, end }: { start: number; end: number }): number => end - start;
  for (const entry of entries.toSorted((left, right) => getLength(left) - getLength(right))) {
    const overlapping = entries.filter(({ start, end }) => start < entry.end && entry.start < end);
    entry.level = 1 + Math.max(-1, ...overlapping.map(({ level }) => level));
  }
  return entries.map(({ level }) => level);
}
