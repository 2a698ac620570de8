// The journals' folders: making, listing and removing them, and the retention by age and size.

import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { readdir, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { readConfig } from "../host/config.ts";
import type { Home } from "../host/home.ts";
import { JOURNAL_ID } from "./format.ts";

const DAY_MS = 86_400_000;

/** Newest first. */
export function journalIds(home: Home): string[] {
  const names = existsSync(home.journals) ? readdirSync(home.journals) : [];
  return names.filter((name) => JOURNAL_ID.test(name)).sort().reverse();
}

/** Returns the new journal's id. */
export function makeFolder(home: Home): string {
  for (let time = Date.now();; time++) {
    const id = new Date(time).toISOString().replace(/[-:Z]/g, "").replace(/[T.]/g, "-");
    if (existsSync(join(home.journals, id))) continue;
    mkdirSync(join(home.journals, id), { recursive: true, mode: 0o700 });
    return id;
  }
}

export function removeJournal(home: Home, id: string): void {
  rmSync(join(home.journals, id), { recursive: true, force: true });
}

/** Removes what has not been written to for too long, and then the oldest until the rest fits. */
export async function prune(home: Home, spared: string): Promise<void> {
  const { maxDays, maxMegabytes } = readConfig(home).journals;
  let bytes = 0;
  for (const id of journalIds(home)) {
    const folder = join(home.journals, id);
    const files = await Promise.all((await readdir(folder)).map((name) => stat(join(folder, name))));
    bytes += files.reduce((sum, { size }) => sum + size, 0);
    const days = (Date.now() - Math.max(0, ...files.map(({ mtimeMs }) => mtimeMs))) / DAY_MS;
    const beyond = (files.length > 0 && days > (maxDays ?? Infinity)) || bytes > (maxMegabytes ?? Infinity) * 2 ** 20;
    if (beyond && id !== spared) await rm(folder, { recursive: true, force: true });
  }
}
