// What a world's processes use of the machine, from Linux's /proc.

import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { hubsOf, processesWith } from "../support/processes.js";

const MS_PER_TICK = 10;

function cpuMsOf(pid) {
  try {
    const [user, system] = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")
      .at(-1).split(" ").slice(11);
    return (Number(user) + Number(system)) * MS_PER_TICK;
  } catch {
    return NaN; // It has exited.
  }
}

/** The share of one core, in percent, that the world's browsers and its hub take over the next `ms`. */
export async function cpuPercent(world, ms) {
  const pids = [...new Set([...processesWith(world.folder), ...hubsOf(world)])];
  const before = pids.map(cpuMsOf);
  await sleep(ms);
  return pids.reduce((sum, pid, index) => sum + (cpuMsOf(pid) - before[index] || 0), 0) / ms * 100;
}

/** Lets a page finish drawing, as it would while an agent thinks, so that no tool is timed against that. */
export async function quiet(world) {
  for (let tries = 0; tries < 40 && await cpuPercent(world, 60) > 20; tries++);
}

export function hubMegabytes(world) {
  return /VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${hubsOf(world)[0]}/status`, "utf8"))[1] / 1024;
}
