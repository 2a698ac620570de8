// How the cost grows with the page, and what happens past the stated limits.

import assert from "node:assert/strict";
import { race, timed } from "../measure.js";
import { table, verdict, within } from "../tables.js";

/** Each command with a text that its output must have, given the number of rows. */
const COMMANDS = [
  [["snapshot"], () => "Customer 1 "],
  [["snapshot", "--all"], (rows) => `Customer ${rows} `],
  [["snapshot", "--find", "4321"], () => "Customer 4321"],
  [["read"], (rows) => `Customer ${rows} `],
  [["click", "#tally"], () => "Tallied"],
];

const EXTREMES = { "2,000 levels": "levels=2000", "1.1 million elements": "thousands=1100" };

async function longTables(stage) {
  const sizes = [];
  for (const rows of [5000, 50_000]) {
    const tabwire = await stage.tabwire();
    await tabwire.load(`table.html?rows=${rows}`);
    sizes.push({ tabwire, rows });
  }
  const lines = [];
  for (const [args, expected] of COMMANDS) {
    const entrants = sizes.map(({ tabwire, rows }) => ({
      run: () => tabwire.call(args),
      async check(output) {
        assert.ok(output.includes(expected(rows)), `${args.join(" ")} lacks "${expected(rows)}"`);
        if (args[0] === "click") await tabwire.clicked();
      },
    }));
    const [short, long] = await race(entrants, stage.rounds(3));
    lines.push([`\`${args.join(" ")}\``, short.ms, long.ms, ...within(12)(long.ms, short.ms)]);
  }
  return table(["ms", "5,000 rows", "50,000 rows", "ratio", "target", "result"], lines);
}

async function extremes(stage) {
  const tabwire = await stage.tabwire();
  const lines = [];
  for (const [title, query] of Object.entries(EXTREMES)) {
    await tabwire.load(`extreme.html?${query}`);
    for (const args of [["snapshot"], ["snapshot", "--all"], ["read"]]) {
      const { ms, output } = await timed(() => tabwire.call(args));
      const outcome = /cut: |left out/.test(output) ? "marked cut" : output.includes("The end") && "whole";
      lines.push([title, `\`${args.join(" ")}\``, ms, outcome || "unmarked cut", verdict(outcome)]);
    }
  }
  return table(["page", "command", "ms", "answer", "result"], lines);
}

export const growth = {
  title: "Growth",
  method: "Repeated on a loaded page. Past a limit, the answer must be whole or say that it is cut.",
  run: async (stage) => `${await longTables(stage)}\n\n${await extremes(stage)}`,
};
