// Whether memory stays flat over many commands and navigations.

import { join } from "node:path";
import { sleep } from "../../../src/base/deadline.ts";
import { openLines } from "../lines.js";
import { median } from "../measure.js";
import { serve } from "../pages.js";
import { figure, table, within } from "../tables.js";
import { hubMegabytes } from "../usage.js";

const ROUNDS = 20;
const PAGE = "controls.html?rows=20";
const FLAT = within(1.1);
/** This kind also empties V8's cache of compiled scripts, where the debugger leaves one for each distinct argument. */
const GC = "gc({ type: 'major', execution: 'sync', flavor: 'last-resort' })";
/** Twice, because what the first collection frees is let go of in a later task. */
const HEAP =
  `${GC}, new Promise((done) => setTimeout(done, 200)).then(() => (${GC}, performance.memory.usedJSHeapSize))`;
const REST_MS = 75_000;

/** Repeats `step` in rounds, and compares the last quarter of them with the second: the first is for warming up. */
async function watch({ what, perRound, step }, rounds, sample) {
  const samples = [];
  for (let count = 1; count <= rounds * perRound; count++) {
    await step(count);
    if (count % perRound === 0) samples.push(await sample());
  }
  const quarter = (n) => samples.slice(Math.floor(rounds * (n - 1) / 4), Math.ceil(rounds * n / 4));
  return Object.keys(samples[0]).map((part) => {
    const medians = [1, 2, 3, 4].map((n) => median(quarter(n).map((sizes) => sizes[part])));
    return [`${figure(rounds * perRound)} ${what}`, part, ...medians, ...FLAT(medians[3], medians[1])];
  });
}

export const soak = {
  title: "Memory over time",
  method:
    `JSON lines to a launched Chromium. The commands stay on one page, and every tenth replaces its 20 rows, so that
refs go stale. The page's heap is read after a full garbage collection. Figures are medians of each quarter of the run, and
the ratio is of the last to the second.`,
  async run(stage) {
    const TABWIRE_EXECUTABLE_PATH = join(import.meta.dirname, "../chromium_with_gc");
    const tabwire = await stage.tabwire("launch", { TABWIRE_EXECUTABLE_PATH });
    const { world } = tabwire;
    await tabwire.load(PAGE);
    using lines = openLines(tabwire);
    const cycle = [
      () => lines.send("snapshot"),
      () => lines.send("click", { target: "#tally" }).then((seen) => tabwire.clicked(1, seen)),
      () => lines.send("get text", { target: "h1" }),
      (count) => lines.send("fill", { target: "#who", text: `Ada ${count}` }),
      () => lines.send("get value", { target: "#who" }),
      () => lines.send("snapshot", { find: "Customer 7" }),
      () => lines.send("read"),
      () => lines.send("click", { target: "#redraw", allowNoChange: true }),
      () => lines.send("expect text", { text: "Customer 20" }),
      () => lines.send("get title"),
    ];
    async function navigate(count) {
      // Between two sites, so that the renderer changes too.
      const url = serve(world, `${PAGE}&visit=${count}`);
      await lines.send("open", { url: count % 5 === 1 ? url.replace(world.server.origin, world.server.other) : url });
      await lines.send("snapshot");
    }
    const sample = async () => ({
      "hub, MB": hubMegabytes(world),
      "page's heap, kB": Math.round(await tabwire.call(["eval", HEAP]) / 1024),
    });
    const phases = [
      { what: "commands", perRound: 500, step: (count) => cycle[count % cycle.length](count) },
      { what: "navigations", perRound: 25, step: navigate },
    ];
    const rows = [];
    for (const phase of phases) rows.push(...await watch(phase, stage.rounds(ROUNDS), sample));
    await sleep(REST_MS);
    const rested = `After ${REST_MS / 1000} s of rest, the hub has ${figure(hubMegabytes(world))} MB.`;
    return `${table(["over", "memory", "1st", "2nd", "3rd", "4th", "ratio", "target", "result"], rows)}\n\n${rested}`;
  },
};
