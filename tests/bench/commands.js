// `deno task bench [FILE...]`: times whole CLI calls on fixture pages, and snapshots of any further HTML files.
// TABWIRE_TEST_ROUTE=extension times the extension route.

import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { spawnSync } from "node:child_process";
import { resolve } from "node:path";
import { EXECUTABLE, World } from "../support/world.js";

const RUNS = 15;

const SNAPSHOTS = [["snapshot"], ["snapshot", "--all"]];
const PAGES = {
  "small form": ["fields.html", ["get", "title"], ["snapshot"], ["fill", "[name=who]", "Ada"]],
  "small list": ["lists.html", ["click", "#counter"]],
  "11 frames": ["frames.html", ["snapshot"]],
  "5,000 rows": ["large.html", ...SNAPSHOTS, ["snapshot", "--find", "Customer 4321"], ["click", "#counter"], ["read"], [
    "screenshot",
  ]],
  "50,000 rows": ["large.html?rows=50000", ...SNAPSHOTS],
};

const world = await World.create();
Deno.args.forEach((file, index) => {
  // Pages often keep their styles one folder up.
  const name = resolve(file).split("/").slice(-2).join("/");
  world.server.mount(`more${index}`, resolve(file, "../.."));
  PAGES[name] = [`/more${index}/${name}`, ...SNAPSHOTS];
});
try {
  await world.useBrowser(process.env.TABWIRE_TEST_ROUTE ?? "launch");
  console.log("| page | command | median ms | tokens |\n|---|---|--:|--:|");
  for (const [name, [page, ...commands]] of Object.entries(PAGES)) {
    await world.ok("open", new URL(page, `${world.server.origin}/pages/`).href);
    for (const args of commands) {
      const times = [];
      let output;
      while (times.length < RUNS && times.reduce((sum, ms) => sum + ms, 0) < 20_000) {
        const start = performance.now();
        output = spawnSync(EXECUTABLE, args, { env: world.env, encoding: "utf8", maxBuffer: 1 << 28 });
        times.push(performance.now() - start);
        if (output.status !== 0) throw new Error(output.stderr);
      }
      const median = times.sort((a, b) => a - b)[times.length >> 1];
      console.log(`| ${name} | \`${args.join(" ")}\` | ${median.toFixed(0)} | ${countTokens(output.stdout)} |`);
    }
  }
} finally {
  await world.close();
}
