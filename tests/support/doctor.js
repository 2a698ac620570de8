// What the doctor says, and following its advice.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { EXECUTABLE, until } from "./world.js";

async function findings(world, args) {
  const { stdout, stderr, exit } = await world.run("doctor", "--json", ...args);
  assert.ok(stdout.startsWith("{"), stderr);
  const { success, data: { checks } } = JSON.parse(stdout);
  const failed = checks.some(({ status }) => status === "fail");
  assert.deepEqual([success, exit], [!failed, failed ? 1 : 0]);
  assert.ok(!stdout.includes(world.folder) && !stdout.includes("𠮷田"), `the report names a user's folder: ${stdout}`);
  return { checks, found: checks.filter(({ status }) => status === "fail" || status === "warn") };
}

/** Asserts that the doctor names this fault and no other, and returns that check. */
export async function names(world, fault, seen, ...args) {
  const { checks, found } = await findings(world, args);
  assert.deepEqual(found.map(({ fault }) => fault), [fault], JSON.stringify(checks, null, 2));
  assert.match(found[0].seen, seen);
  assert.ok(found[0].fix);
  return found[0];
}

/** For what the doctor reads in a browser's files, which the browser writes a while later. */
export async function comesToName(world, fault, seen, ...args) {
  await until(fault, async () => (await findings(world, args)).found[0]?.fault === fault, 40_000).catch(() => {});
  return names(world, fault, seen, ...args);
}

export async function healthy(world, ...args) {
  const { checks } = await findings(world, args);
  assert.ok(checks.every(({ status }) => status === "ok"), JSON.stringify(checks, null, 2));
  assert.match(checks.at(-1).seen, /a BiDi round trip took/);
  return checks;
}

/** Runs the fix's command in a shell, and `afterwards` in the same one. Returns what they printed. */
export function follow(world, { fix }, afterwards = "true") {
  const [, command] = /^Run `([^`]+)`/.exec(fix);
  const env = { PATH: `${dirname(EXECUTABLE)}:${world.env.PATH}` };
  return world.ok("-ec", `${command}; ${afterwards}`, { program: "sh", env });
}

/** Every file under a folder, with its content. */
export function filesIn(folder) {
  return readdirSync(folder, { recursive: true }).sort().map((name) => {
    const path = join(folder, name);
    return [name, statSync(path).isFile() && readFileSync(path, "utf8")];
  });
}
