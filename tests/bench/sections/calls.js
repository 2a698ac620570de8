// One small call from the command line.

import assert from "node:assert/strict";
import { race } from "../measure.js";
import { Comparison, within } from "../tables.js";

/** Each gives a tool's entry in a race on the small form. */
export const SMALL_CALLS = {
  "get text": (tool) => ({
    run: () => tool.call(tool.name === "Playwright" ? ["eval", "e => e.innerText", "h1"] : ["get", "text", "h1"]),
    check: (output) => assert.match(output, /Contact/),
  }),
  snapshot: (tool) => ({
    run: () => tool.call(tool.snapshot),
    check: (output) => assert.match(output, /Call me back/),
  }),
  click: (tool) => ({ run: () => tool.call(["click", tool.tally]), check: () => tool.clicked() }),
  fill: (tool) => ({
    run: (round) => tool.call(["fill", tool.field, `Ada ${round}`]),
    check: (_, round) => tool.filled(`Ada ${round}`),
  }),
};

export const calls = {
  title: "One small call",
  method: "On the small form. tabwire checks its input and reports what followed; agent-browser does neither.",
  async run(stage) {
    const tools = await stage.tools();
    for (const tool of tools) await tool.arrive("form");
    const comparison = new Comparison();
    for (const [command, entry] of Object.entries(SMALL_CALLS)) {
      const results = await race(tools.map((tool) => ({ name: tool.name, ...entry(tool) })), stage.rounds(41));
      comparison.add(`\`${command}\``, "ms", results, within(["click", "fill"].includes(command) ? 1.5 : 1.25));
    }
    return comparison;
  },
};
