// The versions and the machine that a run's figures belong to.

import { readFileSync } from "node:fs";
import { availableParallelism, cpus, loadavg, totalmem } from "node:os";
import { join } from "node:path";
import { CHROMIUM } from "../support/person.js";
import { EXECUTABLE, FIREFOX } from "../support/world.js";
import { race } from "./measure.js";
import { figure, table } from "./tables.js";
import { execute, MODULES } from "./tools.js";

const versionOf = (program) => execute([program, "--version"]).then((text) => text.trim(), () => "not installed");

export async function describeMachine({ peers, route, rounds }) {
  const packages = (peers ? ["agent-browser", "@playwright/cli", "@playwright/mcp"] : [])
    .map((name) =>
      `${name} ${
        JSON.parse(readFileSync(join(MODULES, name, "package.json"), "utf8"))
          .version
      }`
    );
  const [floor] = await race([{ run: () => execute(["true"]) }], 21);
  const system = /PRETTY_NAME="(.*)"/.exec(readFileSync("/etc/os-release", "utf8"))?.[1] ??
    "Linux";
  return table(["what", "this run"], [
    ["machine", `${availableParallelism()} cores of ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GB`],
    ["system", `${system}, Node ${await versionOf("node")}; load ${figure(loadavg()[0], 1)} at the start`],
    ["browsers", `${(await versionOf(CHROMIUM)).replace(/ built on.*/, "")}, ${await versionOf(FIREFOX)}`],
    ["tools", [`${await versionOf(EXECUTABLE)} (${route} route)`, ...packages].join(", ")],
    ["figures", `medians${isFinite(rounds) ? ` of at most ${rounds} rounds` : ""}; o200k tokens`],
    ["starting a process", `${figure(floor.ms)} ms, included in every command-line figure`],
  ]);
}
