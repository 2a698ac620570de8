// Starts the hub on demand. Racing callers may each start one; the hub's lock lets one live.

import { spawn } from "node:child_process";
import { closeSync, openSync, readFileSync } from "node:fs";
import { sleep } from "../base/deadline.ts";
import { TabwireError } from "../base/errors.ts";
import type { Home } from "../host/home.ts";
import { selfCommand } from "../host/runtime.ts";
import { dialHub, type HubLink } from "./dial.ts";
import type { Role } from "./handshake.ts";
import { Key } from "./key.ts";

const START_MS = 15_000;
/** A hub that lost the lock to one that was on its way out must be started again. */
const RESTART_MS = 250;

export async function ensureHub(home: Home, role: Role): Promise<HubLink> {
  Key.ensure(home);
  const giveUp = Date.now() + START_MS;
  let startAt = 0;
  let crashed = false;
  while (!crashed && Date.now() < giveUp) {
    const link = await dialHub(home, role);
    if (link) return link;
    if (Date.now() >= startAt) {
      startAt = Infinity;
      spawnHub(home, (clean) => {
        crashed = !clean;
        startAt = Date.now() + RESTART_MS;
      });
    }
    await sleep(8);
  }
  const lastWords = readFileSync(home.log, "utf8").trim().split("\n").at(-1) || "it gave no reason";
  throw new TabwireError("hub_failed", `The hub did not start: ${lastWords}`, `See ${home.log}.`);
}

/** The variables by which a browser on this machine is never reached through a proxy. */
export function loopbackUnproxied(): Record<string, string> {
  const direct = ["127.0.0.1,localhost,::1,[::1]", process.env.no_proxy ?? process.env.NO_PROXY ?? []].flat().join();
  return { NO_PROXY: direct, no_proxy: direct };
}

function spawnHub(home: Home, onExit: (clean: boolean) => void): void {
  const [program, ...args] = selfCommand();
  // None of the caller's handles go along: a pipe held open by the hub would hang `tabwire … | cat`.
  const log = openSync(home.log, "a", 0o600);
  const hub = spawn(program, [...args, "--hub"], {
    cwd: home.dir,
    env: { ...process.env, TABWIRE_HOME: home.dir, ...loopbackUnproxied() },
    detached: true,
    windowsHide: true,
    stdio: ["ignore", log, log],
  });
  closeSync(log);
  hub.on("error", () => onExit(false)).on("exit", (code) => onExit(code === 0)).unref();
}
