// The ways in that start no process for each action: MCP and lines on stdin.

import { openLines } from "../lines.js";
import { race } from "../measure.js";
import { serve } from "../pages.js";
import { better, Comparison, table } from "../tables.js";
import { quiet } from "../usage.js";

const ACTIONS = 100;

async function overMcp(stage, tools, comparison) {
  await using clients = new AsyncDisposableStack();
  const entrants = [];
  for (const tool of tools) {
    const mcp = clients.use(await tool.mcp());
    const { open, click, target } = tool.mcpTools;
    await mcp.ok(open, { url: serve(tool.world, "form") });
    tool.clicks = 0;
    entrants.push({
      name: tool.name,
      list: JSON.stringify(await mcp.tools()),
      run: () => mcp.ok(click, { [target]: "#tally" }),
      check: () => tool.clicked(),
    });
  }
  await quiet(tools[0].world);
  comparison.add("click over MCP", "ms", await race(entrants, stage.rounds(31)), better(3));
  comparison.add("MCP tool list", "tokens", entrants.map(({ name, list }) => ({ name, output: list })));
}

async function manyActions(stage, tools, comparison) {
  for (const tool of tools) await tool.arrive("form");
  const entrant = (tool, run) => ({ name: tool.name, run, check: (seen) => tool.clicked(ACTIONS, seen) });
  const oneByOne = async (tool) => {
    let seen = "";
    for (let count = 0; count < ACTIONS; count++) {
      seen += await tool.clickAndSee();
    }
    return seen;
  };
  const results = await race([
    ...tools.map((tool) => entrant(tool, () => tool.clickMany(ACTIONS))),
    // Playwright takes longer to start 100 times than to run its script.
    ...tools.filter(({ name }) => name === "agent-browser").map((tool) => entrant(tool, () => oneByOne(tool))),
  ], stage.rounds(3));
  comparison.add(`${ACTIONS} clicks, seeing each result`, "ms", results, better(2));
}

async function ownFronts(stage, tabwire) {
  using lines = openLines(tabwire);
  await using mcp = await tabwire.mcp("--session", "default");
  const target = tabwire.tally;
  const row = async (command, runs, check) => {
    const results = await race(runs.map((run) => ({ run, check })), stage.rounds(31));
    return [`\`${command}\``, ...results.map(({ ms }) => ms)];
  };
  return table(["tabwire, ms", "command line", "JSON line", "MCP"], [
    await row("get title", [
      () => tabwire.call(["get", "title"]),
      () => lines.send("get title"),
      () => mcp.ok("get", { action: "title" }),
    ]),
    await row("click", [
      () => tabwire.call(["click", target]),
      () => lines.send("click", { target }),
      () => mcp.ok("click", { target }),
    ], (seen) => tabwire.clicked(1, seen)),
  ]);
}

export const fronts = {
  title: "MCP and stdin lines",
  method:
    `On the small form. agent-browser's MCP click does not show its result. The ${ACTIONS} clicks are one process: JSON
lines for tabwire, a script for Playwright, and for agent-browser a batch or ${ACTIONS} calls, whichever is quicker.`,
  async run(stage) {
    const tools = await stage.tools();
    const comparison = new Comparison();
    await overMcp(stage, tools, comparison);
    await manyActions(stage, tools, comparison);
    return `${comparison}\n\n${await ownFronts(stage, tools[0])}`;
  },
};
