// Reads from a browser's own files whether it runs, and in which profiles the extension is. They lag by ten seconds.

import { existsSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { EXTENSION_ID } from "../host/native_hosts.ts";
import { isRunning, orNothing } from "../host/processes.ts";

export interface Profile {
  /** The browser's user data folder. */
  folder: string;
  /** Its folder within that, such as "Profile 2". The name that the person gave it is left alone. */
  name: string;
  open: boolean;
  extension?: "enabled" | "disabled";
}

// deno-lint-ignore no-explicit-any
function readJson(...path: string[]): any {
  return orNothing(() => JSON.parse(readFileSync(join(...path), "utf8")));
}

/** Windows deletes the one with the browser; the other is a link to HOST-PID. */
function isInUse(folder: string): boolean {
  const pid = /-(\d+)$/.exec(orNothing(() => readlinkSync(join(folder, "SingletonLock"))) ?? "")?.[1];
  return pid ? isRunning(Number(pid)) : existsSync(join(folder, "lockfile"));
}

function extensionIn(profile: string): Profile["extension"] {
  const { path, state, disable_reasons: reasons } = Object.assign(
    {},
    ...["Preferences", "Secure Preferences"].map((file) =>
      readJson(profile, file)?.extensions?.settings?.[EXTENSION_ID]
    ),
  );
  if (!path) return undefined;
  // The reasons were a bit mask before they were a list.
  return state === 0 || [reasons].flat().some(Boolean) ? "disabled" : "enabled";
}

export function profilesIn(folder: string): Profile[] {
  const { last_active_profiles: active = [], last_used: last } = readJson(folder, "Local State")?.profile ?? {};
  const open: string[] = !isInUse(folder) ? [] : active.length > 0 ? active : [last || "Default"];
  const names = orNothing(() => readdirSync(folder))?.filter((name) => existsSync(join(folder, name, "Preferences")));
  return [...new Set([...open, ...names ?? []])].map((name) => (
    { folder, name, open: open.includes(name), extension: extensionIn(join(folder, name)) }
  ));
}
