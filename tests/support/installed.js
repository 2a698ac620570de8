// Copies of tabwire that were installed outside the checkout, and the main job for any of them.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, realpathSync } from "node:fs";
import { basename, join } from "node:path";
import { promisify } from "node:util";
import { ROOT } from "./markdown.js";
import { connectMcp } from "./mcp.js";
import { Person } from "./person.js";
import { hubsOf, processesWith } from "./processes.js";
import { signIn } from "./shop.js";
import { refOf, until } from "./world.js";

/** Runs a tool with the user's own settings, npm's registry among them. Resolves to its output. */
export async function tool(cwd, program, ...args) {
  return (await promisify(execFile)(program, args, { cwd })).stdout;
}

export function newFolder(world, name) {
  const folder = join(world.folder, name);
  mkdirSync(folder, { recursive: true });
  return folder;
}

/** The working tree as a clone would have it. */
export function copySource(folder) {
  const filter = (path) => !["node_modules", "dist", ".git"].includes(basename(path));
  cpSync(ROOT, folder, { recursive: true, filter });
  return folder;
}

/** From now on `command` is the world's tabwire. */
export function useCommand(world, ...command) {
  const run = Object.getPrototypeOf(world).run.bind(world);
  world.run = (...args) => {
    const options = typeof args.at(-1) === "object" ? args.pop() : {};
    return options.program
      ? run(...args, options)
      : run(...command.slice(1), ...args, { ...options, program: command[0] });
  };
}

/** Asserts that this file, and no other copy, is both the hub and the native host. */
export async function assertServedBy(world, file) {
  const read = (pid, name) => readFileSync(`/proc/${pid}/${name}`, "utf8").split("\0");
  const paths = [file, realpathSync(file)];
  const isFile = (pid) => read(pid, "cmdline").some((word) => paths.includes(decodeURI(word).replace("file://", "")));
  await until("the spare hubs to exit", () => hubsOf(world).length === 1);
  assert.ok(isFile(hubsOf(world)[0]), "the hub is another copy");
  assert.ok(processesWith(world.folder).some((pid) => processesWith("\0--native-host").includes(pid) && isFile(pid)));
}

/** After `setup`, the person signs in and shares the billing page. */
export async function shareBilling(world) {
  world.person = await Person.start(world);
  const tab = await signIn(world);
  await tab.click("Billing");
  await tab.waitFor("document.title === 'Billing' && document.readyState === 'complete'");
  await world.person.share(tab, "Act");
}

export async function saveBilling(world, company) {
  const snapshot = await world.ok("snapshot");
  await world.ok("fill", refOf(snapshot, '"Company"'), company, refOf(snapshot, '"Phone"'), "090-1234-5678");
  await world.ok("click", refOf(snapshot, '"Save"'));
  assert.deepEqual(world.server.shop.saved.splice(0), [{ company, phone: "090-1234-5678" }]);
}

/** The main job through the extension, then a look at the result through MCP. `file` is the installed program. */
export async function mainJob(world, file, runner = []) {
  useCommand(world, ...runner, file);
  await shareBilling(world);
  await saveBilling(world, "株式会社サンプル");
  await assertServedBy(world, file);
  await world.ok("close");
  const { command, args } = await world.data("mcp", "config", "claude");
  await using mcp = await connectMcp(world, [], { launch: { command, args } });
  assert.match(await mcp.ok("snapshot"), /textbox "Company" .*株式会社サンプル/);
}
