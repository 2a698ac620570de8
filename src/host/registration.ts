// Reads, writes and removes one browser's registration of the native host.

import { spawnSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { TabwireError } from "../base/errors.ts";
import type { Place } from "./native_hosts.ts";

function reg(...args: string[]): { ok: boolean; output: string } {
  const { status, stdout, stderr } = spawnSync(
    join(process.env.SystemRoot ?? "C:\\Windows", "System32", "reg.exe"),
    args,
    { encoding: "utf8" },
  );
  return { ok: status === 0, output: `${stdout}${stderr}`.trim() };
}

/** Whether this place leads to the host folder `ours`, to another, or nowhere. */
export function ownerOf({ kind, location }: Place, ours: string): "us" | "other" | "nobody" {
  if (kind === "registry") {
    if (!reg("query", location, "/ve").ok) return "nobody";
    // reg.exe compares, because it would print the path in the console's code page.
    return reg("query", location, "/ve", "/d", "/f", `${ours}\\manifest.json`).ok ? "us" : "other";
  }
  if (!existsSync(location)) return "nobody";
  try {
    const { path } = JSON.parse(new TextDecoder().decode(readFileSync(location)));
    return dirname(path) === ours ? "us" : existsSync(path) ? "other" : "nobody";
  } catch {
    return "other";
  }
}

export function register({ kind, location }: Place, manifest: string): void {
  if (kind === "file") {
    mkdirSync(dirname(location), { recursive: true });
    return copyFileSync(manifest, location);
  }
  const { ok, output } = reg("add", location, "/ve", "/t", "REG_SZ", "/d", manifest, "/f");
  if (!ok) {
    throw new TabwireError(
      "failed",
      `Could not write ${location}: ${output}`,
      "Check whether a policy locks the registry.",
    );
  }
}

export function unregister({ kind, location }: Place): void {
  if (kind === "file") rmSync(location, { force: true });
  else reg("delete", location, "/f");
}
