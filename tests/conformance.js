// `deno task conformance FOLDER`: checks accessible names against web-platform-tests' accname/name files,
// in which an element's data-expectedlabel is its right name.

import { readdirSync } from "node:fs";
import { resolve } from "node:path";
import { World } from "./support/world.js";

const MOST_WRONG = 8;

const COMPARE =
  `new Promise((onload) => document.head.append(Object.assign(document.createElement("script"), { src: "/bundled/names.js", onload })))
  .then(() => [...document.querySelectorAll("[data-expectedlabel]")].map((element) =>
    ({ test: element.dataset.testname, wanted: element.dataset.expectedlabel, got: accessibleName(element) })))`;

const [folder] = Deno.args;
if (!folder) {
  console.error("Give the folder with the test files: deno task conformance FOLDER");
  Deno.exit(2);
}
const path = resolve(process.env.INIT_CWD ?? ".", folder);
const world = await World.create();
const results = [];
try {
  world.server.mount("wpt", path);
  await world.useBrowser("launch");
  for (const file of readdirSync(path, { recursive: true }).filter((name) => name.endsWith(".html"))) {
    await world.ok("open", `${world.server.origin}/wpt/${file}`);
    results.push(...(await world.data("eval", COMPARE, "--reveal")).result);
  }
} finally {
  await world.close();
}
const wrong = results.filter(({ wanted, got }) => wanted !== got);
for (const { test, wanted, got } of wrong) {
  console.log(`${test}: wanted ${JSON.stringify(wanted)}, got ${JSON.stringify(got)}`);
}
console.log(`${results.length - wrong.length} of ${results.length} names are right`);
Deno.exit(results.length > 0 && wrong.length <= MOST_WRONG ? 0 : 1);
