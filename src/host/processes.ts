// Which programs run, and which listen on a port, on this side and on the Windows beyond WSL.

import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { POWERSHELL, type Windows } from "./windows.ts";
import { inWsl } from "./wsl.ts";

export interface PortHolder {
  /** Such as "on Windows". */
  side: string;
  allInterfaces: boolean;
  /** Absent for another user's process. */
  pid?: number;
  program?: string;
}

export const ON_WINDOWS = "on Windows";

/** The programs by which WSL shows its own listeners to Windows. */
const FORWARDERS = /^wsl(relay|host|service)\.exe$/i;

export function thisSide(): string {
  return process.platform === "win32" ? ON_WINDOWS : inWsl() ? "in WSL" : "on this machine";
}

export function isRunning(pid: number | undefined): boolean {
  try {
    return pid !== undefined && process.kill(pid, 0);
  } catch {
    return false;
  }
}

export function isForwarder({ program = "" }: PortHolder): boolean {
  return FORWARDERS.test(program);
}

export function nameHolder({ program, pid, side }: PortHolder): string {
  return `${program ?? "a program"}${pid === undefined ? " of another user" : ` (pid ${pid})`} ${side}`;
}

/** For what another program owns, which may go away or be closed to us while it is looked at. */
export function orNothing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function readProc(path: string): string {
  return orNothing(() => readFileSync(`/proc/${path}`, "utf8")) ?? "";
}

function linuxPids(): string[] {
  return readdirSync("/proc").filter((name) => /^\d+$/.test(name));
}

function output(program: string, ...args: string[]): string {
  return spawnSync(program, args, { encoding: "utf8", maxBuffer: 1 << 26 }).stdout ?? "";
}

function linuxHolders(port: number): PortHolder[] {
  const rows = `${readProc("net/tcp")}${readProc("net/tcp6")}`.split("\n").map((line) => line.trim().split(/\s+/));
  return rows.filter(([, local, , state]) => state === "0A" && parseInt(local.split(":")[1], 16) === port).map(
    (row) => {
      const pid = linuxPids().find((pid) =>
        orNothing(() => readdirSync(`/proc/${pid}/fd`))?.some((fd) =>
          orNothing(() => readlinkSync(`/proc/${pid}/fd/${fd}`)) === `socket:[${row[9]}]`
        )
      );
      const owner = pid ? { pid: Number(pid), program: readProc(`${pid}/comm`).trim() } : {};
      return { side: thisSide(), allInterfaces: /^0+:/.test(row[1]), ...owner };
    },
  );
}

function macHolders(port: number): PortHolder[] {
  const fields = output("/usr/sbin/lsof", "-nP", `-iTCP:${port}`, "-sTCP:LISTEN", "-Fpcn");
  return Array.from(fields.matchAll(/^p(\d+)\nc(.*)\n(?:f.*\n)?n(.)/gm), ([, pid, program, first]) => (
    { side: thisSide(), allInterfaces: first === "*", pid: Number(pid), program }
  ));
}

/** Windows translates the word LISTENING, so a listener is told by its far end, which has port 0. */
export function parseNetstat(text: string, port: number): PortHolder[] {
  return [...text.matchAll(/^\s*TCP\s+(\S+):(\d+)\s+\S+:0\s.*\s(\d+)\s*$/gm)].filter((row) => Number(row[2]) === port)
    .map(([, address, , pid]) => (
      { side: ON_WINDOWS, allInterfaces: address === "0.0.0.0" || address === "[::]", pid: Number(pid) }
    ));
}

export function windowsHolders(port: number, windows: Windows): PortHolder[] {
  return parseNetstat(windows.run("netstat.exe", "-ano").output, port).map((holder) => {
    const { output } = windows.run("tasklist.exe", "/fi", `PID eq ${holder.pid}`, "/fo", "csv", "/nh");
    return { ...holder, program: /^"([^"]+)"/.exec(output)?.[1] };
  });
}

export function portHolders(port: number, windows: Windows | undefined): PortHolder[] {
  const here = process.platform === "linux" ? linuxHolders : process.platform === "darwin" ? macHolders : () => [];
  return [...here(port), ...windows ? windowsHolders(port, windows) : []];
}

/** The command lines that hold `word`, which is plain text. PowerShell takes a second or so. */
export function commandLinesWith(word: string, windows: Windows | undefined): { side: string; line: string }[] {
  const query = `(Get-CimInstance Win32_Process -Filter 'CommandLine LIKE ''%${word}%''').CommandLine`;
  const there = windows?.run(POWERSHELL, "-NoProfile", "-NonInteractive", "-Command", query).output.split("\n") ?? [];
  const here = process.platform === "linux"
    ? linuxPids().map((pid) => readProc(`${pid}/cmdline`).replaceAll("\0", " "))
    : process.platform === "darwin"
    ? output("/bin/ps", "-axww", "-o", "command=").split("\n")
    : [];
  return [...there.map((line) => ({ side: ON_WINDOWS, line })), ...here.map((line) => ({ side: thisSide(), line }))]
    .filter(({ line }) => line.includes(word));
}
