// A click and the sight of what it changed.

import { race } from "../measure.js";
import { better, Comparison } from "../tables.js";

const SPEED_UP = { small: 1.3, admin: 2, large: 10 };

export const act = {
  title: "Act and see the result",
  method: `A click by ref on a button that changes a status line; the output must show the change. agent-browser runs
\`click\` and \`snapshot --delta\` as one batch, and Playwright's click saves a snapshot. With "place known", the peers are
told which element will change and read only that. "After a request", the change follows a POST, and they are told
which text to wait for, by their own \`wait\`.`,
  async run(stage) {
    const tools = await stage.tools();
    const comparison = new Comparison();
    const clicks = (way, rounds) =>
      race(
        tools.map((tool) => ({ name: tool.name, run: () => tool[way](), check: (seen) => tool.clicked(1, seen) })),
        stage.rounds(rounds),
      );
    for (const [page, { title, size }] of stage.pages) {
      for (const tool of tools) await tool.arrive(page);
      const results = await clicks("clickAndSee", 11);
      comparison.add(title, "ms", results, better(SPEED_UP[size]));
      comparison.add(title, "tokens", results);
      if (tools.length > 1) {
        comparison.add(`${title}, place known`, "ms", await clicks("clickAndRead", 3));
      }
      if (page !== "form") continue;
      for (const tool of tools) await tool.arrive("form.html?request");
      comparison.add(`${title}, after a request`, "ms", await clicks("clickAndAwait", 11), better(SPEED_UP[size]));
    }
    return comparison;
  },
};
