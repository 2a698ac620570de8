// Windows' own programs and folders, from Windows itself or through WSL's interop.

import { spawnSync } from "node:child_process";
import { dirname, join } from "node:path";
import { TabwireError } from "../base/errors.ts";
import { findProgram, inWsl, localPath } from "./wsl.ts";

export type Environment = Record<string, string | undefined>;

export const POWERSHELL = "WindowsPowerShell/v1.0/powershell.exe";
export const TURN_INTEROP_ON =
  "Set enabled=true under [interop] and [automount] in /etc/wsl.conf and restart WSL, or use `tabwire listen`.";

const RUN_MS = 20_000;
/** The console code pages that a decoder knows. Western ones lose only their accents. */
const ENCODINGS: Record<string, string> = { 866: "ibm866", 932: "shift_jis", 936: "gbk", 949: "euc-kr", 950: "big5" };

const reached = new WeakMap<Environment, Windows | undefined>();

export class Windows {
  /** `env` is the caller's: the hub's own WSL_INTEROP may name a session that has ended. */
  private constructor(
    private readonly system32: string,
    private readonly variables: Environment,
    readonly env: Environment,
  ) {}

  /** Nothing where there is no Windows, or where WSL may not start its programs. */
  static reach(env: Environment = process.env): Windows | undefined {
    if (process.platform === "win32") {
      return new Windows(join(process.env.SystemRoot ?? "C:\\Windows", "System32"), process.env, env);
    }
    return Windows.beyondWsl(env);
  }

  /** Only where Windows is the other side. */
  static beyondWsl(env: Environment = process.env): Windows | undefined {
    if (!reached.has(env)) reached.set(env, inWsl() ? Windows.#throughInterop(env) : undefined);
    return reached.get(env);
  }

  static require(): Windows {
    const windows = Windows.reach();
    if (windows) return windows;
    throw new TabwireError("failed", "This WSL cannot start Windows programs.", TURN_INTEROP_ON);
  }

  static #throughInterop(env: Environment): Windows | undefined {
    const cmd = findProgram("cmd.exe", env.PATH) ?? localPath("C:\\Windows\\System32\\cmd.exe");
    if (!cmd) return undefined;
    // /u prints UTF-16, which spells every user name. cmd.exe refuses a Linux folder as its own.
    const { status, stdout } = spawnSync(cmd, ["/d", "/u", "/c", "set"], { cwd: dirname(cmd), env, timeout: RUN_MS });
    if (status !== 0) return undefined;
    const lines = stdout.toString("utf16le").matchAll(/^([^=\r\n]+)=(.*)$/gm);
    const variables = Object.fromEntries(Array.from(lines, ([, name, value]) => [name.toUpperCase(), value]));
    return new Windows(dirname(cmd), variables, env);
  }

  variable(name: "APPDATA" | "LOCALAPPDATA" | "TEMP" | "USERPROFILE"): string {
    const value = this.variables[name];
    if (value) return value;
    throw new TabwireError("failed", `Windows has no %${name}%.`, "Sign in to Windows again.");
  }

  /** As this side spells it. */
  folder(name: Parameters<Windows["variable"]>[0]): string {
    const folder = localPath(this.variable(name));
    if (folder) return folder;
    throw new TabwireError("failed", `WSL cannot reach %${name}%.`, "Mount its drive in WSL.");
  }

  program(name: string): string {
    return join(this.system32, name);
  }

  run(name: string, ...args: string[]): { ok: boolean; output: string } {
    const { status, stdout, stderr } = this.#spawn(name, args);
    return { ok: status === 0, output: [stdout, stderr].map((bytes) => this.decode(bytes)).join("").trim() };
  }

  /** wsl.exe speaks UTF-16, and most other programs the console's code page. */
  decode(bytes: Uint8Array | null): string {
    if (!bytes) return "";
    if (bytes.includes(0)) return new TextDecoder("utf-16le").decode(bytes);
    const text = new TextDecoder().decode(bytes);
    if (!text.includes("\ufffd")) return text;
    const key = "HKLM\\SYSTEM\\CurrentControlSet\\Control\\Nls\\CodePage";
    const page = /REG_SZ\s+(\d+)/.exec(String(this.#spawn("reg.exe", ["query", key, "/v", "OEMCP"]).stdout))?.[1];
    return page && page in ENCODINGS ? new TextDecoder(ENCODINGS[page]).decode(bytes) : text;
  }

  #spawn(name: string, args: string[]): { status: number | null; stdout: Uint8Array; stderr: Uint8Array } {
    const { system32: cwd, env } = this;
    return spawnSync(this.program(name), args, { cwd, env, timeout: RUN_MS, windowsHide: true, maxBuffer: 1 << 26 });
  }
}
