// Whole and default snapshots against the peers', and whether ours loses anything.

import assert from "node:assert/strict";
import { lost } from "../loss.js";
import { race } from "../measure.js";
import { atMost, better, Comparison, table, verdict } from "../tables.js";

const DEFAULT_SPEED_UP = { admin: 2, large: 10 };
/** The budget is "about 4,000", by an estimate that needs no tokenizer. */
const BUDGET = 4400;

function lossRow(page, ours, peer) {
  const { nodes, controls, texts } = lost(ours.output, peer.output);
  const lines = [...new Set([...controls, ...texts])];
  for (const line of lines.slice(0, 8)) {
    console.error(`${page}, only in ${peer.name}: ${line.slice(0, 160)}`);
  }
  return [page, peer.name, nodes, controls.length, texts.length, verdict(nodes > 0 && lines.length === 0)];
}

export const snapshots = {
  title: "Snapshots",
  method: `The page is loaded afresh before each snapshot. The peers' default snapshot is their whole one. Each of its
controls must be in ours with the same role and name, and each of its texts somewhere in ours, by letters and digits.`,
  async run(stage) {
    const tools = await stage.tools();
    const comparison = new Comparison();
    const losses = [];
    for (const [page, { title, size }] of stage.pages) {
      const entrant = (tool, args) => ({
        name: tool.name,
        before: () => tool.load(page),
        run: () => tool.call(args),
        check: (output) => assert.match(output, /button "Tally"/),
      });
      const entrants = [entrant(tools[0], ["snapshot"]), ...tools.map((tool) => entrant(tool, tool.wholeSnapshot))];
      const [budgeted, whole, ...peers] = await race(entrants, stage.rounds(7));
      const large = size === "large";
      comparison.add(`${title}, whole`, "ms", [whole, ...peers], better(large ? 4 : undefined));
      comparison.add(`${title}, whole`, "tokens", [whole, ...peers], better(large ? 2 : undefined));
      comparison.add(`${title}, default`, "ms", [budgeted, ...peers], better(DEFAULT_SPEED_UP[size]));
      comparison.add(`${title}, default`, "tokens", [budgeted, ...peers], large ? atMost(BUDGET) : better());
      losses.push(...peers.map((peer) => lossRow(title, whole, peer)));
    }
    if (losses.length === 0) return comparison;
    return `${comparison}\n\n${table(["page", "against", "nodes", "controls lost", "texts lost", "result"], losses)}`;
  },
};
