// Figures, targets and verdicts as Markdown.

import { tokens } from "./measure.js";

export const figure = (value, digits = value < 100 && !Number.isInteger(value) ? 1 : 0) =>
  value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });

export const verdict = (met) => met ? "met" : "**missed**";

/** Numbers are formatted, and a column that holds one is set to the right. */
export function table(heads, rows) {
  const text = (cell) => typeof cell === "number" ? figure(cell) : (cell ?? "").replaceAll("|", "\\|");
  const [top, ...body] = [heads, ...rows].map((row) => heads.map((_, column) => text(row[column])));
  const widths = top.map((head, column) => Math.max(3, head.length, ...body.map((row) => row[column].length)));
  const right = heads.map((_, column) => rows.some((row) => typeof row[column] === "number"));
  const rule = widths.map((width, column) => (right[column] ? ":" : "-").padStart(width, "-"));
  const pad = (cell, column) => right[column] ? cell.padStart(widths[column]) : cell.padEnd(widths[column]);
  return [top, rule, ...body].map((row) => `| ${row.map(pad).join(" | ")} |`)
    .join("\n");
}

/** A target gives the cells ratio, target and result for our figure and the one that it is held against. */
export const better = (times) => (ours, theirs) => [
  theirs && `${figure(theirs / ours, 2)}x`,
  times && `at least ${times}x`,
  times && theirs && verdict(theirs / ours >= times),
];

export const within = (times) => (ours, theirs) => [
  theirs && `${figure(ours / theirs, 2)}x as much`,
  `at most ${times}x`,
  theirs && verdict(ours / theirs <= times),
];

export const atMost =
  (limit) => (ours, theirs) => [better()(ours, theirs)[0], `at most ${figure(limit)}`, verdict(ours <= limit)];

const TOOLS = ["tabwire", "agent-browser", "Playwright"];
const UNITS = { ms: ({ ms }) => ms, tokens: ({ output }) => tokens(output), calls: ({ calls }) => calls };

/** tabwire against the best peer in each row. A tool that ran in several ways is given its best. */
export class Comparison {
  rows = [];

  add(work, unit, results, target = better()) {
    const figures = TOOLS.map((tool) => Math.min(...results.filter(({ name }) => name === tool).map(UNITS[unit])));
    const [ours, ...shown] = [...figures, Math.min(...figures.slice(1))].map((n) => isFinite(n) ? n : undefined);
    const best = shown.pop();
    this.rows.push([work, unit, ours, ...shown, ...target(ours, best)]);
  }

  toString() {
    return table(["work", "unit", ...TOOLS, "ratio", "target", "result"], this.rows);
  }
}
