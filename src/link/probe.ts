// Starts a launcher as a browser would, and asks the native host behind it who it is.

import { Buffer } from "node:buffer";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { basename, dirname } from "node:path";
import { BUILD } from "../base/build.ts";
import { abortable } from "../base/deadline.ts";
import { messageOf, TabwireError } from "../base/errors.ts";
import { shorten, squeeze } from "../base/text.ts";
import type { Home } from "../host/home.ts";
import { frameStreams } from "../host/node_streams.ts";
import { Windows } from "../host/windows.ts";
import { ensureHub } from "./start.ts";

const ANSWER_MS = 20_000;
const LAST_WORDS_MS = 1000;
/** What sh and cmd.exe end with when they cannot find a program. */
const NOT_FOUND = [127, 9009];

interface Probe {
  probe: { reachHub: boolean };
}

interface Answer {
  build: string;
}

export class LauncherFailure extends TabwireError {
  constructor(message: string, hint: string, readonly programIsMissing: boolean) {
    super("failed", message, hint);
  }
}

export function isProbe(message: unknown): message is Probe {
  return "probe" in Object(message);
}

export async function answerProbe({ probe }: Probe, home: Home): Promise<Answer> {
  if (probe.reachHub) (await ensureHub(home, "client")).stream.close();
  return { build: BUILD };
}

/** Fails with whatever the launcher said instead of answering. `reachHub` starts the hub if need be. */
export async function probeLauncher(launcher: string, reachHub: boolean): Promise<Answer> {
  const windows = launcher.endsWith(".bat") ? Windows.require() : undefined;
  const [program, ...args] = windows
    ? [windows.program("cmd.exe"), "/d", "/c", `.\\${basename(launcher)}`]
    : [launcher];
  const child = spawn(program, args, { cwd: dirname(launcher), windowsHide: true });
  const said: Uint8Array[][] = [[], []];
  [child.stdout, child.stderr].forEach((stream, index) => stream.on("data", (bytes) => said[index].push(bytes)));
  const ending = once(child, "close").then(([status, signal]) => `it ended with ${signal ?? status}`, messageOf);

  const stream = frameStreams(child.stdout, child.stdin);
  const answering = new Promise<Answer>((resolve, reject) => {
    stream.onMessage = (answer) => resolve(answer as Answer);
    stream.onClose = reject;
  });
  stream.send({ probe: { reachHub } } satisfies Probe);
  try {
    return await abortable(answering, AbortSignal.timeout(ANSWER_MS));
  } catch {
    const end = await abortable(ending, AbortSignal.timeout(LAST_WORDS_MS)).catch(() => {
      child.kill();
      return "it had to be ended";
    });
    // wsl.exe prints its errors on stdout.
    const words = said.map((parts) => Buffer.concat(parts)).map((bytes) => windows?.decode(bytes) ?? String(bytes));
    const output = shorten(squeeze(words.join(" ")), 300);
    throw new LauncherFailure(
      `The launcher ${launcher} gave no answer: ${end}${output && `, and said: ${output}`}`.replace(/\.?$/, "."),
      windows && process.platform !== "win32"
        ? "Run `wsl.exe --update` and try again; if a policy forbids this, use `tabwire listen`."
        : "Run `tabwire setup` again; if a policy forbids this, use `tabwire listen`.",
      NOT_FOUND.includes(child.exitCode ?? 0) || output.includes("No such file"),
    );
  } finally {
    stream.close();
  }
}
