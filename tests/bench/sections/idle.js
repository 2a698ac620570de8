// What tabwire costs while no command runs.

import { until } from "../../support/world.js";
import { median } from "../measure.js";
import { serve } from "../pages.js";
import { figure, table, verdict } from "../tables.js";
import { cpuPercent, hubMegabytes, quiet } from "../usage.js";

const LIMITS = { megabytes: 80, cpuPercent: 0.5, slowdownPercent: 5 };

function memoryRow(state, { world }) {
  const megabytes = hubMegabytes(world);
  return [`hub, ${state}`, "MB", "", megabytes, `under ${LIMITS.megabytes}`, verdict(megabytes < LIMITS.megabytes)];
}

/** Medians of `measure` in a fresh tab: after the person has clicked, and after tabwire has read it and clicked. */
async function aloneAndAttached(tabwire, page, rounds, measure) {
  const { world } = tabwire;
  const [alone, attached] = [[], []];
  for (let round = 0; round < rounds; round++) {
    for (const figures of round % 2 ? [attached, alone] : [alone, attached]) {
      const url = serve(world, page);
      const tab = await world.person.openTab(url);
      if (figures === attached) {
        await world.person.share(tab, "Full", { asking: false });
        for (const args of [["tab", "find", url], ["snapshot"], ["click", "#tally"]]) await tabwire.call(args);
      } else await tab.click("Tally");
      figures.push(await measure(world));
      await tab.close();
    }
  }
  return [median(alone), median(attached)];
}

async function restingCpu(world) {
  await quiet(world);
  return await cpuPercent(world, 3000);
}

async function mutationRate({ server: { records } }) {
  records.length = 0;
  const rates = () => records.flatMap(({ rate }) => rate ?? []);
  await until("the page to report its rate", () => rates().length >= 4);
  return median(rates().slice(1));
}

export const idle = {
  title: "At rest",
  method: `Memory is the resident set. CPU is that of the hub and the whole browser, through the extension. The mutating
page rewrites 100 list items as often as it can. An attached tab has had a snapshot and a click. The other has had
the same click from the person, since any click slows that page.`,
  async run(stage) {
    const launched = await stage.tabwire("launch");
    await launched.arrive("form");
    const rows = [memoryRow("launched Chromium", launched)];
    await launched.stop();

    const tabwire = await stage.tabwire("extension");
    await tabwire.call(["close"]);
    const rates = await aloneAndAttached(tabwire, "mutating.html", stage.rounds(8), mutationRate);
    const cpu = await aloneAndAttached(tabwire, "form", stage.rounds(3), restingCpu);
    const slowdown = (1 - rates[1] / rates[0]) * 100;
    rows.push(memoryRow("extension", tabwire), [
      "idle tab",
      "% of a core",
      ...cpu,
      `at most ${LIMITS.cpuPercent} more`,
      verdict(cpu[1] - cpu[0] <= LIMITS.cpuPercent),
    ], [
      "mutating page",
      "passes a second",
      ...rates,
      `at most ${LIMITS.slowdownPercent}% slower`,
      `${figure(slowdown, 1)}%, ${verdict(slowdown <= LIMITS.slowdownPercent)}`,
    ]);
    return table(["what", "unit", "not attached", "attached", "target", "result"], rows);
  },
};
