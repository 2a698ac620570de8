// What a check finds, and the walk along the hops that stops at the first broken one.

import { homedir } from "node:os";
import { toFailure } from "../base/errors.ts";

export type Fault =
  | "all-interfaces"
  | "both-sides"
  | "browser-not-running"
  | "browser-sandboxed"
  | "default-profile"
  | "error"
  | "extension-disabled"
  | "extension-missing"
  | "extension-other-profile"
  | "extension-outdated"
  | "extension-silent"
  | "host-crashes"
  | "host-missing"
  | "host-not-registered"
  | "host-other-home"
  | "host-outdated"
  | "hub-broken"
  | "hub-outdated"
  | "interop-off"
  | "no-tab"
  | "nobody-listening"
  | "not-paired"
  | "port-in-use"
  | "proxy"
  | "session-taken"
  | "stale-port-file"
  | "tab-silent"
  | "timeout"
  | "wrong-side";

export interface Finding {
  status: "ok" | "warn" | "fail" | "skipped";
  seen: string;
  fault?: Fault;
  fix?: string;
  /** The arguments of a tabwire command that costs nobody anything, which `--fix` therefore runs. */
  repair?: string[];
}

export interface Hop {
  id: string;
  /** Who dials and who listens on the way to this hop. */
  link?: string;
  check(): Finding | Promise<Finding>;
}

export type Check = Omit<Hop, "check"> & Finding;

export function ok(seen: string): Finding {
  return { status: "ok", seen };
}

export function fail(fault: Fault, seen: string, fix: string): Finding {
  return { status: "fail", fault, seen, fix };
}

export function repairable(fault: Fault, seen: string, ...repair: string[]): Finding {
  return { ...fail(fault, seen, run(...repair)), repair };
}

/** The home folder is left to the shell, since a report must not show it. */
function shellWord(word: string): string {
  if (process.platform === "win32") return /^[\w.:\\-]+$/.test(word) ? word : `"${word}"`;
  if (word.startsWith(`${homedir()}/`)) return `~/${shellWord(word.slice(homedir().length + 1))}`;
  return /^[\w./:-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

export function run(...args: string[]): string {
  return `Run \`${["tabwire", ...args].map(shellWord).join(" ")}\`.`;
}

/** What lies behind a broken hop would only fail for its sake. */
export async function walk(hops: Hop[]): Promise<Check[]> {
  const checks: Check[] = [];
  for (const { check, ...hop } of hops) {
    try {
      const broken = checks.some(({ status }) => status === "fail");
      checks.push({ ...hop, ...broken ? { status: "skipped", seen: "Not checked." } : await check() });
    } catch (error) {
      const { message, hint } = toFailure(error);
      checks.push({ ...hop, ...fail("error", message, hint) });
    }
  }
  return checks;
}
