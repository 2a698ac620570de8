// Every command once, on a small page and on a large one.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { COMMANDS, findCommand } from "../../../src/commands/table.ts";
import { timed } from "../measure.js";
import { serve } from "../pages.js";
import { table } from "../tables.js";

/** In an order in which each can succeed. URL is the page's own, and REQUEST the id of a request that was listed. */
const SCRIPT = `
snapshot; snapshot -i; snapshot --find Redraw; snapshot -s h1; snapshot --all; snapshot --delta; read
get text h1; get value #who; get attr #export href; get html h1; get box h1; get table table; get count tr
get title; get url; is visible h1; is enabled #who; is checked #call
screenshot; screenshot --annotate; screenshot --full; pdf page.pdf
network har start; click #tally; dblclick #tally; hover #piece; check #call; uncheck #call; drag #piece #bin
select select Delivery; upload #file note.txt; download #export orders.csv; find role button --name Redraw
find label Name; fill #who Ada; type #who m; focus #who; press a; keyboard press b c; keydown Shift; keyup Shift
keyboard type de; keyboard inserttext fg; mouse move 600 20; mouse down; mouse up; mouse wheel 100
scroll down; scrollintoview h1; highlight h1
click #ask; dialog status; dialog accept; click #ask; dialog dismiss; eval document.title
wait h1; wait --text Redraw; expect text Redraw; expect url controls; expect title Controls
expect value #who Adamabcdefg; expect state #who enabled; expect count h1 1
expect no-failures; note Checked; journal list; journal show; journal failures; journal brief; journal report
journal export; record status
console; errors; network requests; network request REQUEST; network har stop run.har
network route /ads --abort; network unroute; cookies set theme dark; cookies; cookies clear; storage local
set viewport 1000 700; reload; open URL&again; back; forward
tab; tab find again; tab new URL; tab close; status; session; session list; close`
  .trim().split(/; |\n/).map((line) => line.split(" "));

async function timeScript(tabwire, rows) {
  const page = `controls.html?rows=${rows}`;
  await tabwire.load(page);
  const cells = [];
  let request;
  for (const words of SCRIPT) {
    const args = words.map((word) => word.replace("URL", serve(tabwire.world, page)).replace("REQUEST", request));
    try {
      const { ms, output } = await timed(() => tabwire.call(args));
      if (words[1] === "requests") request = output.match(/\br\d+/g).at(-1);
      cells.push(ms);
    } catch (error) {
      console.error(error.message);
      process.exitCode = 1;
      cells.push("**failed**");
    }
  }
  return cells;
}

export const commands = {
  title: "Every command",
  method: "In ms, one call each, so first-use costs are included. The page has a few controls above a table.",
  async run(stage) {
    const tabwire = await stage.tabwire();
    writeFileSync(join(tabwire.world.folder, "note.txt"), "A note.");
    const [small, large] = [await timeScript(tabwire, 5), await timeScript(tabwire, 5000)];
    const rows = SCRIPT.map((words, index) => [`\`${words.join(" ")}\``, small[index], large[index]]);
    const covered = new Set(SCRIPT.map((words) => findCommand(words).command));
    const others = COMMANDS.filter((command) => !covered.has(command)).map(({ name }) => `\`${name}\``);
    return `${table(["command", "5 rows", "5,000 rows"], rows)}\n\nNot in this table: ${others.join(", ")}.`;
  },
};
