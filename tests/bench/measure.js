// Timing: interleaved rounds and their medians.

import { countTokens } from "gpt-tokenizer/encoding/o200k_base";

/** A slow entrant stops early, once it has had this many rounds and this much time. */
const ENOUGH = { rounds: 3, ms: 3000 };

export const tokens = (text) => countTokens(text, { disallowedSpecial: new Set() });

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export async function timed(work) {
  const start = performance.now();
  const output = await work();
  return { ms: performance.now() - start, output };
}

/**
 * Gives each entrant a turn in every round, starting one further on each time. Only `run` is timed, or the part of it
 * that `timeOf` gives; `before` prepares, and `check` throws unless the work was done.
 * Returns the entrants with their median `ms` and last `output`.
 */
export async function race(entrants, rounds) {
  const lanes = entrants.map((entrant) => ({ ...entrant, times: [], spent: 0 }));
  for (let round = 0; round < rounds; round++) {
    const first = round % lanes.length;
    for (const lane of [...lanes.slice(first), ...lanes.slice(0, first)]) {
      if (round >= ENOUGH.rounds && lane.spent > ENOUGH.ms) continue;
      const start = performance.now();
      await lane.before?.();
      const { ms, output } = await timed(() => lane.run(round));
      await lane.check?.(output, round);
      lane.times.push(lane.timeOf?.(output) ?? ms);
      lane.output = output;
      lane.spent += performance.now() - start;
    }
  }
  return lanes.map((lane) => ({ ...lane, ms: median(lane.times) }));
}
