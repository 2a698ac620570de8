// Whether this is WSL, how its network is joined to Windows, and how paths are spelled on either side.

import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { release, uptime } from "node:os";
import { join, resolve } from "node:path";
import { TabwireError } from "../base/errors.ts";

/** An MCP client may have stripped PATH. */
export function findProgram(name: string, path = ""): string | undefined {
  return [...path.split(":").filter((folder) => folder.startsWith("/")), "/usr/bin", "/bin"]
    .map((folder) => join(folder, name)).find((program) => existsSync(program));
}

function ask(tool: "wslpath" | "wslinfo", ...args: string[]): string | undefined {
  const program = findProgram(tool, process.env.PATH);
  const answer = program ? spawnSync(program, args, { encoding: "utf8", timeout: 5000 }) : undefined;
  return answer?.status === 0 ? answer.stdout.replace(/\n$/, "") : undefined;
}

let isWsl: boolean | undefined;

/** Not by the kernel's name: a container on WSL has that too, and a custom kernel lacks it. */
export function inWsl(): boolean {
  return isWsl ??= process.platform === "linux" &&
    Boolean(process.env.WSL_DISTRO_NAME || findProgram("wslpath", process.env.PATH));
}

/** Windows knows the root as `\\wsl.localhost\NAME\`. */
export function wslDistribution(): string | undefined {
  return inWsl() ? process.env.WSL_DISTRO_NAME || windowsPath("/")?.split("\\")[3] : undefined;
}

/** The mode in force, which is not always the one that .wslconfig asks for. Early versions have no `wslinfo`. */
export function networkingMode(): string {
  return ask("wslinfo", "--networking-mode") ?? (release().includes("Microsoft") ? "wsl1" : "nat");
}

/** Whether 127.0.0.1 here reaches a program that listens on 127.0.0.1 on Windows. */
export function sharesLoopback(mode: string): boolean {
  return ["mirrored", "consomme", "virtioproxy", "wsl1"].includes(mode);
}

/** When this distribution was started, by the age of its first process. */
export function distributionStart(): number {
  const ticks = Number(readFileSync("/proc/1/stat", "utf8").replace(/^.*\) /s, "").split(" ")[19]);
  return Date.now() - uptime() * 1000 + ticks * 10;
}

export function isWindowsPath(path: string): boolean {
  return /^([a-z]:[\\/]|\\\\)/i.test(path);
}

/** How Windows spells a path of this WSL. Nothing elsewhere. */
export function windowsPath(path: string): string | undefined {
  return inWsl() ? ask("wslpath", "-w", path) : undefined;
}

/** How this side spells a path of either side. Nothing for a drive that WSL has not mounted. */
export function localPath(path: string): string | undefined {
  return isWindowsPath(path) && inWsl() ? ask("wslpath", "-u", path) : path;
}

export function resolveEitherSide(folder: string, given: string): string {
  const path = localPath(given);
  if (path !== undefined) return resolve(folder, path);
  throw new TabwireError("usage", `WSL cannot reach ${given}.`, "Give a path on a drive that is mounted in WSL.");
}
