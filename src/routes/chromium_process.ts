// A Chromium in a temporary profile, reached by pipe so that no port is open.

import { spawn } from "node:child_process";
import { mkdirSync, mkdtempSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { Readable, Writable } from "node:stream";
import { ignore, TabwireError } from "../base/errors.ts";
import type { Transport } from "../base/transport.ts";

export interface LaunchSettings {
  executable: string;
  headed: boolean;
  env: Record<string, string | undefined>;
}

export interface ChromiumProcess {
  transport: Transport;
  downloads: string;
  /** Resolves once the process and its profile are gone. */
  stop(): Promise<void>;
}

const FLAGS = [
  "--remote-debugging-pipe",
  "--no-startup-window",
  "--no-first-run",
  "--no-default-browser-check",
  "--window-size=1280,860",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-component-extensions-with-background-pages",
  "--disable-default-apps",
  "--disable-extensions",
  "--disable-sync",
  "--disable-breakpad",
  "--disable-features=Translate,OptimizationHints,MediaRouter,AutofillServerCommunication",
  "--password-store=basic",
  "--use-mock-keychain",
];

export function launchChromium({ executable, headed, env }: LaunchSettings, scratch: string): ChromiumProcess {
  mkdirSync(scratch, { recursive: true, mode: 0o700 });
  const folder = mkdtempSync(join(scratch, "chromium-"));
  const flags = [...FLAGS, `--user-data-dir=${join(folder, "profile")}`];
  if (!headed) flags.push("--headless", "--mute-audio");
  // Chromium refuses to run as root with its sandbox.
  if (process.getuid?.() === 0) flags.push("--no-sandbox");
  const windows = process.platform === "win32";
  const child = spawn(executable, flags, {
    env,
    detached: !windows,
    stdio: ["ignore", "ignore", "pipe", "pipe", "pipe"],
  });
  const [, , errors, input, output] = child.stdio as unknown as [null, null, Readable, Writable, Readable];

  let said = "";
  errors.setEncoding("utf8").on("data", (text: string) => said = (said + text).slice(-2000));
  for (const stream of [errors, input, output]) stream.on("error", ignore);

  // Nothing in the profile is kept, so there is nothing to shut down gently. Its helpers share its process group.
  const kill = (): void => {
    try {
      if (child.pid !== undefined) process.kill(windows ? child.pid : -child.pid, "SIGKILL");
    } catch { /* Already gone. */ }
  };
  const transport: Transport = { send: (message) => input.write(`${JSON.stringify(message)}\0`), close: kill };
  let answered = false;
  let partial = "";
  output.setEncoding("utf8").on("data", (text: string) => {
    answered = true;
    const messages = text.split("\0");
    messages[0] = partial + messages[0];
    partial = messages.pop()!;
    for (const message of messages) transport.onMessage?.(JSON.parse(message));
  });

  const gone = new Promise<string>((resolve) => {
    child.on("error", (error) => resolve(error.message));
    child.on("exit", (code, signal) => resolve(lastComplaint(said) ?? `it exited with ${signal ?? code}`));
  }).then(async (cause) => {
    kill();
    transport.onClose?.(
      answered
        ? new TabwireError(
          "no_browser",
          "The launched browser has exited.",
          "Pass --launch chromium to start a new one.",
        )
        : new TabwireError(
          "no_browser",
          `${executable} did not start: ${cause}.`,
          "Give a Chromium with --executable-path.",
        ),
    );
    await rm(folder, { recursive: true, force: true, maxRetries: 10 }).catch(ignore);
  });

  return {
    transport,
    downloads: join(folder, "downloads"),
    stop() {
      transport.close();
      return gone;
    },
  };
}

function lastComplaint(stderr: string): string | undefined {
  const lines = stderr.trim().split("\n");
  return (lines.find((line) => /display|sandbox/i.test(line)) ?? lines.at(-1))?.replace(/^\[.*?\] |\.$/g, "") ||
    undefined;
}
