// A browser process of the hub's own, with a scratch folder that goes when it does.

import { type ChildProcess, spawn } from "node:child_process";
import { mkdirSync, mkdtempSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { ignore, TabwireError } from "../base/errors.ts";

export interface LaunchSettings {
  executable: string;
  headed: boolean;
  /** A profile folder to keep. By default the profile is thrown away. */
  profile?: string;
  env: Record<string, string | undefined>;
}

export class BrowserProcess {
  readonly profile: string;
  readonly downloads: string;
  child!: ChildProcess;
  /** Resolves to the process's last complaint, once it and the scratch folder are gone. */
  gone!: Promise<string>;
  #folder: string;

  constructor(private readonly settings: LaunchSettings, scratch: string) {
    mkdirSync(scratch, { recursive: true, mode: 0o700 });
    this.#folder = mkdtempSync(join(scratch, "browser-"));
    this.profile = settings.profile ?? join(this.#folder, "profile");
    this.downloads = join(this.#folder, "downloads");
    for (const folder of [this.profile, this.downloads]) mkdirSync(folder, { recursive: true, mode: 0o700 });
  }

  start(flags: string[], extraPipes = 0): void {
    const { executable, env } = this.settings;
    const stdio = ["ignore", "ignore", "pipe", ...Array(extraPipes).fill("pipe")];
    const child = this.child = spawn(executable, flags, { env, detached: process.platform !== "win32", stdio });
    for (const stream of child.stdio) stream?.on("error", ignore);
    let said = "";
    child.stderr!.setEncoding("utf8").on("data", (text: string) => said = (said + text).slice(-2000));
    this.gone = new Promise<string>((resolve) => {
      child.on("error", (error) => resolve(error.message));
      child.on("exit", (code, signal) => resolve(lastComplaint(said) ?? `it exited with ${signal ?? code}`));
    }).then(async (cause) => {
      this.#kill();
      await rm(this.#folder, { recursive: true, force: true, maxRetries: 10 }).catch(ignore);
      return cause;
    });
  }

  async stop(): Promise<void> {
    this.#kill();
    await this.gone;
  }

  didNotStart(cause: string): TabwireError {
    const { executable, profile } = this.settings;
    const hint = profile
      ? "Close any browser that uses that profile."
      : "Name a working browser with --executable-path.";
    return new TabwireError("no_browser", `${executable} did not start: ${cause}.`, hint);
  }

  /** The browser's helpers share its process group. */
  #kill(): void {
    const { pid } = this.child;
    try {
      if (pid !== undefined) process.kill(process.platform === "win32" ? pid : -pid, "SIGKILL");
    } catch { /* Already gone. */ }
  }
}

function lastComplaint(stderr: string): string | undefined {
  const lines = stderr.trim().split("\n");
  return (lines.find((line) => /display|no-sandbox|already running/i.test(line)) ?? lines.at(-1))?.replace(
    /^\[.*?\] |\.$/g,
    "",
  ) || undefined;
}
