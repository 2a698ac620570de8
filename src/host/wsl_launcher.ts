// The batch file with which a browser on Windows starts the native host inside WSL.

import { TabwireError } from "../base/errors.ts";

const WSL = "%SystemRoot%\\System32\\wsl.exe";
const LIST_RUNNING = `${WSL} --list --running --quiet`;
const UNSAFE = /[^\w./-]/gu;

/** wsl.exe takes quotes around these names as part of them, so they must need none. */
function bare(name: string): string {
  if (/^[\w.@$-]+$/.test(name)) return name;
  throw new TabwireError("failed", `A batch file cannot give the name "${name}" to wsl.exe.`, "Use `tabwire listen`.");
}

/** cmd.exe reads the file in the console's code page, so printf spells whatever is not plain ASCII. */
function startWords(program: string): string {
  const octal = (byte: number): string => `\\${byte.toString(8).padStart(3, "0")}`;
  const spelled = program.replace(UNSAFE, (char) => Array.from(new TextEncoder().encode(char), octal).join(""));
  return spelled === program ? program : `/bin/sh -c "IFS=; set -f; exec $(printf '${spelled}')"`;
}

export function wslLauncher(distribution: string, user: string, program: string): string {
  return [
    "@echo off",
    "rem Written by tabwire setup. It never starts a WSL that is not running.",
    // Windows cannot delete a folder that a program is in.
    "cd /d %SystemRoot%",
    "set WSL_UTF8=1",
    "set RUNNING=",
    // Neither the listing nor the AutoRun commands of the cmd.exe that runs it may read the browser's first message.
    `(for /f %%d in ('${LIST_RUNNING} ^<nul') do if /i "%%d"=="${bare(distribution)}" set RUNNING=1) <nul`,
    `if not defined RUNNING echo wsl.exe does not list ${distribution} as running. 1>&2`,
    "if not defined RUNNING exit /b 1",
    // With --exec no login shell runs, whose greeting would land in the browser's stream.
    `${WSL} -d ${distribution} -u ${bare(user)} --cd / --exec ${startWords(program)}`,
    "",
  ].join("\r\n");
}
