// The benchmark: runs the chosen sections and prints their tables as Markdown. Progress goes to stderr.

import { parseArgs } from "node:util";
import { describeMachine } from "./machine.js";
import { timed } from "./measure.js";
import { missingPages, PAGES } from "./pages.js";
import { act } from "./sections/act.js";
import { calls } from "./sections/calls.js";
import { commands } from "./sections/commands.js";
import { fronts } from "./sections/fronts.js";
import { growth } from "./sections/growth.js";
import { idle } from "./sections/idle.js";
import { launch } from "./sections/launch.js";
import { routes } from "./sections/routes.js";
import { snapshots } from "./sections/snapshots.js";
import { soak } from "./sections/soak.js";
import { task } from "./sections/task.js";
import { Stage } from "./stage.js";

const SECTIONS = { snapshots, act, calls, fronts, task, launch, routes, commands, growth, idle, soak };
const ROUTES = ["launch", "extension", "firefox"];

const USAGE = `deno task bench [SECTION...] [FLAG...]

  SECTION       ${Object.keys(SECTIONS).join(" ")}; by default all but soak
  --rounds N    at most this many rounds of anything
  --no-peers    tabwire alone
  --pages A,B   for snapshots, act and routes: ${Object.keys(PAGES).join(",")}
  --route NAME  ${ROUTES.join(", ")}; launch, routes, idle and soak choose their own`;

function readSettings() {
  const { values, positionals } = parseArgs({
    args: Deno.args,
    allowPositionals: true,
    options: {
      rounds: { type: "string", default: "Infinity" },
      "no-peers": { type: "boolean" },
      pages: { type: "string", default: Object.keys(PAGES).join() },
      route: { type: "string", default: "launch" },
      help: { type: "boolean" },
    },
  });
  const among = (known) => (name) => {
    if (!known.includes(name)) {
      throw new Error(`"${name}" is not one of ${known.join(", ")}.`);
    }
    return name;
  };
  if (!/^([1-9]\d*|Infinity)$/.test(values.rounds)) {
    throw new Error("--rounds takes a whole number from 1.");
  }
  const sections = positionals.map(among(Object.keys(SECTIONS)));
  return {
    help: values.help,
    sections: sections.length > 0 ? sections : Object.keys(SECTIONS).filter((name) => name !== "soak"),
    rounds: Number(values.rounds),
    peers: !values["no-peers"],
    pages: values.pages.split(",").map(among(Object.keys(PAGES))),
    route: among(ROUTES)(values.route),
  };
}

function refuse(message) {
  console.error(message);
  process.exit(2);
}

let settings;
try {
  settings = readSettings();
} catch (error) {
  refuse(`${error.message}\n\n${USAGE}`);
}
if (settings.help) {
  console.log(USAGE);
  process.exit();
}
const missing = missingPages(settings.pages);
if (missing.length > 0) {
  refuse(`Pages are missing. Leave them out with --pages, or run:\n\n  ${missing.join("\n  ")}`);
}

let stage;
// The peers' daemons would outlive Ctrl-C by an hour.
process.once("SIGINT", async () => {
  await stage?.close();
  process.exit(130);
});

console.log(await describeMachine(settings));
for (const name of settings.sections) {
  const { title, method, run } = SECTIONS[name];
  stage = new Stage(settings);
  console.log(`\n### ${title}\n\n${method}\n`);
  try {
    const { ms, output } = await timed(() => run(stage));
    console.log(String(output));
    console.error(`(${name}: ${Math.round(ms / 1000)} s)`);
  } catch (error) {
    console.log("This section failed.");
    console.error(error);
    process.exitCode = 1;
  } finally {
    await stage.close();
  }
}
