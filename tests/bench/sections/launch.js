// From nothing running to the first snapshot.

import assert from "node:assert/strict";
import { race } from "../measure.js";
import { serve } from "../pages.js";
import { better, Comparison } from "../tables.js";
import { quiet } from "../usage.js";

export const launch = {
  title: "Launch",
  method: "With no background process and no browser running: open the small form and see it.",
  async run(stage) {
    const entrants = (await stage.tools("launch")).map((tool) => ({
      name: tool.name,
      before: () => quiet(tool.world),
      run: () => tool.open(serve(tool.world, "form")).then(() => tool.look()),
      async check(output) {
        assert.match(output, /Call me back/);
        await tool.stop();
      },
    }));
    const comparison = new Comparison();
    comparison.add("launch to first snapshot", "ms", await race(entrants, stage.rounds(5)), better(1));
    return comparison;
  },
};
