// What changed between two lists of lines, in time that grows little faster than their length.

import { formatNode, type Line } from "./lines.ts";
import type { Identity } from "./tree.ts";

export interface Diff {
  /** New, changed or moved. */
  added: Line[];
  removed: Line[];
}

/** `elementKey` tells elements apart, so that a replaced one counts as new although it reads the same. */
export function diffLines(
  before: readonly Line[],
  after: readonly Line[],
  elementKey: (identity: Identity) => string,
): Diff {
  const keyOf = ({ node }: Line): string => {
    // Where a container is scrolled to is no news.
    const states = node.states?.filter((state) => !state.startsWith("more="));
    return formatNode({ ...node, states }, node.identity && `${elementKey(node.identity)} ${node.identity.where}`);
  };
  const places = new Map<string, number[]>();
  for (let index = before.length - 1; index >= 0; index--) {
    const key = keyOf(before[index]);
    places.get(key)?.push(index) ?? places.set(key, [index]);
  }
  const keys = after.map(keyOf);
  const counts = new Map<string, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  // Only a line that stands once on each side can be seen to move.
  const single = keys.map((key) => counts.get(key) === 1 && places.get(key)?.length === 1);
  const origins = keys.map((key) => places.get(key)?.pop() ?? -1);
  const inOrder = longestRising(origins.map((origin, index) => single[index] ? origin : -1));
  const matched = new Set(origins);

  const removed = before.filter((_, index) => !matched.has(index));
  const added = after.filter((_, index) => origins[index] < 0 || (single[index] && !inOrder.has(index)));
  // A clock that only moved on is no news.
  const shape = (line: Line): string => keyOf(line).replace(/\d+/g, "0");
  const old = new Set(removed.map(shape));
  const clocks = new Set(added.filter(({ node }) => node.ticking).map(shape).filter((clock) => old.has(clock)));
  return {
    added: added.filter((line) => !line.node.ticking || !clocks.has(shape(line))),
    removed: clocks.size > 0 ? removed.filter((line) => !clocks.has(shape(line))) : removed,
  };
}

/** The indices of a longest rising run of the values that are not negative. */
function longestRising(values: number[]): Set<number> {
  const ends: number[] = [];
  const previous: (number | undefined)[] = [];
  values.forEach((value, index) => {
    if (value < 0) return;
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (values[ends[middle]] < value) low = middle + 1;
      else high = middle;
    }
    previous[index] = ends[low - 1];
    ends[low] = index;
  });
  const run = new Set<number>();
  for (let index = ends.at(-1); index !== undefined; index = previous[index]) run.add(index);
  return run;
}
