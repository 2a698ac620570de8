// `deno run -A tests/bench/fronts.js`: times the same commands through each front, in a launched Chromium.

import { spawn, spawnSync } from "node:child_process";
import { createInterface } from "node:readline";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { connectMcp } from "../support/mcp.js";
import { EXECUTABLE, World } from "../support/world.js";

async function time(name, work, runs = 31) {
  const times = [];
  while (times.length < runs) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  console.log(`| ${name} | ${times.sort((a, b) => a - b)[runs >> 1].toFixed(1)} |`);
}

const world = await World.create();
function cli(args, input) {
  const { status, stderr } = spawnSync(EXECUTABLE, args, { env: world.env, input, encoding: "utf8" });
  if (status !== 0) throw new Error(stderr);
}

try {
  await world.useBrowser("launch");
  await world.open("lists.html");
  await using mcp = await connectMcp(world, ["--session", "default"]);
  const child = spawn(EXECUTABLE, [], { env: world.env });
  const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const line = async (action, args) => {
    child.stdin.write(`${JSON.stringify({ action, args })}\n`);
    const { error } = JSON.parse((await answers.next()).value);
    if (error) throw new Error(error);
  };
  console.log("| what | median ms |\n|---|--:|");
  await time("get title, command line", () => cli(["get", "title"]));
  await time("get title, JSON line", () => line("get title"));
  await time("get title, MCP", () => mcp.ok("get", { action: "title" }));
  await time("click, command line", () => cli(["click", "#counter"]));
  await time("click, JSON line", () => line("click", { target: "#counter" }));
  await time("click, MCP", () => mcp.ok("click", { target: "#counter" }));
  child.stdin.end();
  await time("start, one JSON line, exit", () => cli([], '{"action": "get title"}'));
  await time("start, batch of one, exit", () => cli(["batch", "get title"]));
  await time("start MCP, list tools, exit", async () => {
    await using fresh = await connectMcp(world, [], { mode: "legacy" });
    await fresh.tools();
  }, 7);
  await world.open("large.html");
  await time("large snapshot, command line", () => cli(["snapshot"]), 7);
  await time("large snapshot, MCP, the first", () => mcp.ok("snapshot"), 1);
  await time("large snapshot, MCP", () => mcp.ok("snapshot"), 7);
  console.log(`\ntool list: ${countTokens(JSON.stringify(await mcp.tools()))} tokens`);
  console.log(`instructions: ${countTokens(mcp.client.getInstructions())} tokens`);
  console.log(`skill: ${countTokens(await world.ok("skill"))} tokens`);
} finally {
  await world.close();
}
