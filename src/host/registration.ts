// Reads, writes and removes one browser's registration of the native host.

import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { TabwireError } from "../base/errors.ts";
import type { Place } from "./native_hosts.ts";
import { Windows } from "./windows.ts";
import { localPath, windowsPath } from "./wsl.ts";

/** By way of a file, because `reg query` prints in the console's code page, which cannot spell every path. */
function defaultValue(key: string): string | undefined {
  const windows = Windows.require();
  const name = `tabwire-${process.pid}.reg`;
  if (!windows.run("reg.exe", "export", key, `${windows.variable("TEMP")}\\${name}`, "/y").ok) return undefined;
  const file = join(windows.folder("TEMP"), name);
  const exported = readFileSync(file, "utf16le");
  rmSync(file);
  return /^@="(.*)"/m.exec(exported)?.[1].replace(/\\(.)/g, "$1");
}

export interface Registration {
  /** "nobody" also where another's launcher is gone. */
  owner: "us" | "other" | "nobody";
  /** What the browser would start, as this side spells it. */
  launcher?: string;
}

/** Whether this place leads to the host folder `ours`, to another, or nowhere. */
export function readRegistration({ kind, location }: Place, ours: string): Registration {
  const manifest = kind === "file" ? location : localPath(defaultValue(location) ?? "");
  if (!manifest) return { owner: "nobody" };
  const isOurs = dirname(manifest) === ours;
  if (!existsSync(manifest)) return { owner: isOurs ? "us" : "nobody" };
  try {
    const launcher = localPath(JSON.parse(new TextDecoder().decode(readFileSync(manifest))).path)!;
    return { owner: dirname(launcher) === ours ? "us" : existsSync(launcher) ? "other" : "nobody", launcher };
  } catch {
    return { owner: isOurs ? "us" : "other" };
  }
}

export function register({ kind, location }: Place, manifest: string): void {
  if (kind === "file") {
    mkdirSync(dirname(location), { recursive: true });
    return copyFileSync(manifest, location);
  }
  const value = windowsPath(manifest) ?? manifest;
  const { ok, output } = Windows.require().run("reg.exe", "add", location, "/ve", "/t", "REG_SZ", "/d", value, "/f");
  if (!ok) {
    throw new TabwireError(
      "failed",
      `Could not write ${location}: ${output}`,
      "If a policy locks the registry, use `tabwire listen`.",
    );
  }
}

export function unregister({ kind, location }: Place): void {
  if (kind === "file") rmSync(location, { force: true });
  else Windows.require().run("reg.exe", "delete", location, "/f");
}
