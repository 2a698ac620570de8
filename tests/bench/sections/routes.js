// The extension and Firefox against a launched Chromium.

import assert from "node:assert/strict";
import { race } from "../measure.js";
import { figure, table, verdict } from "../tables.js";
import { SMALL_CALLS } from "./calls.js";

const LIMITS = { extension: 1.5, firefox: 2 };

const snapshot = (...flags) => (tool) => ({
  run: () => tool.call(["snapshot", ...flags]),
  check: (output) => assert.match(output, /button "Tally"/),
});

const ON_OTHER_PAGES = { snapshot: snapshot(), "snapshot --all": snapshot("--all"), click: SMALL_CALLS.click };

export const routes = {
  title: "Routes",
  method:
    `In ms, repeated on a loaded page. The extension drives a background tab of a headed Chromium under Xvfb, and may
take ${LIMITS.extension} times as long as a launched one; a launched Firefox may take ${LIMITS.firefox} times as long.`,
  async run(stage) {
    const tools = [];
    for (const route of ["launch", ...Object.keys(LIMITS)]) {
      tools.push(await stage.tabwire(route));
    }
    const rows = [];
    for (const [page, { title, size }] of stage.pages) {
      for (const tool of tools) await tool.arrive(page);
      for (const [command, entry] of Object.entries(page === "form" ? SMALL_CALLS : ON_OTHER_PAGES)) {
        const [base, ...others] = await race(tools.map(entry), stage.rounds(size === "small" ? 11 : 3));
        const cells = Object.values(LIMITS).flatMap((limit, index) => {
          const ratio = others[index].ms / base.ms;
          return [others[index].ms, `${figure(ratio, 2)}x, ${verdict(ratio <= limit)}`];
        });
        rows.push([title, `\`${command}\``, base.ms, ...cells]);
      }
    }
    return table(["page", "command", "launched", "extension", "ratio", "Firefox", "ratio"], rows);
  },
};
