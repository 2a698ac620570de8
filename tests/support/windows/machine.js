// Turns a world into a Windows machine with WSL: a drive, a registry, and the stand-ins for both sides' programs.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { EXTENSION_ID, hostManifest } from "../../../src/host/native_hosts.ts";
import { Person } from "../person.js";

const STAND_INS = join(import.meta.dirname, "stand_ins.js");
const NODE = String(execFileSync("node", ["-p", "process.execPath"])).trim();
const SYSTEM32 = ["cmd.exe", "reg.exe", "netstat.exe", "tasklist.exe", "WindowsPowerShell/v1.0/powershell.exe"];

/** A space, a character that cmd.exe acts on, one whose second byte in CP932 is a backslash, and one outside CP932. */
export const USER_PROFILE = "C:\\Users\\表 𠮷田&Co";

export function writeScript(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `#!/bin/sh\n${text}\n`, { mode: 0o755 });
}

export class Machine {
  /** `enterWindows` and `enterWsl` start a command line that is to run on that side. */
  constructor(world, { enterWindows = [], enterWsl = [], drive = join(world.folder, "c"), ...settings } = {}) {
    Object.assign(this, { world, enterWindows, enterWsl, drive });
    this.file = join(world.folder, "machine.json");
    this.tools = join(world.folder, "wsl-tools");
    const local = `${USER_PROFILE}\\AppData\\Local`;
    this.localAppData = this.local(local);
    mkdirSync(join(this.localAppData, "Temp"), { recursive: true });
    const variables = {
      APPDATA: `${USER_PROFILE}\\AppData\\Roaming`,
      LOCALAPPDATA: local,
      SystemRoot: "C:\\Windows",
      TEMP: `${local}\\Temp`,
      USERPROFILE: USER_PROFILE,
    };
    const user = String(execFileSync("id", ["-un"])).trim();
    const path = `${this.tools}:/usr/sbin:/usr/bin:/bin`;
    const log = join(world.folder, "calls.log");
    writeFileSync(log, "");
    this.set({ drive, distribution: "Ubuntu-24.04", mode: "nat", running: true, registry: {}, variables, user });
    this.set({ path, log, home: world.folder, enterWsl, ...settings });
    for (const name of ["wslpath", "wslinfo"]) this.#script(join(this.tools, name), name, []);
    this.setInterop(true);
    // As under an MCP client, nothing in the environment says that this is WSL.
    world.env = { PATH: path, HOME: world.folder, TABWIRE_HOME: world.home };
  }

  get state() {
    return existsSync(this.file) ? JSON.parse(readFileSync(this.file, "utf8")) : {};
  }

  set(changes) {
    writeFileSync(`${this.file}.new`, JSON.stringify({ ...this.state, ...changes }));
    renameSync(`${this.file}.new`, this.file);
  }

  /** What the stand-ins were called for since this was last asked. */
  calls() {
    const lines = readFileSync(this.state.log, "utf8").split("\n").slice(this.told ?? 0, -1);
    this.told = (this.told ?? 0) + lines.length;
    return lines;
  }

  local(windowsPath) {
    return join(this.drive, windowsPath.slice(3).replaceAll("\\", "/"));
  }

  standIn(name) {
    return [NODE, STAND_INS, this.file, name];
  }

  /** Without interop the files are there, and cannot be started. */
  setInterop(on) {
    for (const name of SYSTEM32) {
      const path = join(this.drive, "Windows/System32", name);
      if (on) this.#script(path, name.split("/").at(-1), this.enterWindows);
      else writeScript(path, "echo 'cannot execute binary file: Exec format error' >&2; exit 126");
    }
  }

  /** Starts a program that ends with the world. Returns it, with a way to end it sooner. */
  start([program, ...args], env = this.world.env) {
    const child = spawn(program, args, { env, stdio: ["ignore", "pipe", "ignore"] });
    const exited = once(child, "exit");
    const stop = () => (child.kill(), exited);
    this.world.cleanUps.push(stop);
    return Object.assign(child, { stop });
  }

  /** A program called `name` listens on one side. With `to`, it passes connections on. */
  async listen(side, name, from, ...to) {
    const enter = side === "wsl" ? this.enterWsl : this.enterWindows;
    const child = this.start([...enter, ...this.standIn("listen"), name, from, ...to]);
    await once(child.stdout, "data");
    return child;
  }

  /** Chrome on Windows, with the extension from that folder. */
  async startChrome(extensionDir, options) {
    const { world } = this;
    const folder = join(this.localAppData, "Google/Chrome/User Data").slice(world.folder.length + 1);
    const setUp = (profile) => {
      const host = join(world.folder, "connect-native");
      this.#script(host, "connectNative", []);
      mkdirSync(join(profile, "NativeMessagingHosts"), { recursive: true });
      writeFileSync(join(profile, "NativeMessagingHosts/dev.tabwire.host.json"), hostManifest(host));
      return { extensionDir: this.local(extensionDir), extensionId: EXTENSION_ID };
    };
    const download = { default_directory: this.local(`${USER_PROFILE}\\Downloads`) };
    return world.person = await Person.start(world, { download }, folder, {
      setUp,
      env: { LANG: "C.UTF-8" },
      ...options,
    });
  }

  #script(path, name, enter) {
    const words = [...enter, ...enter.length > 0 ? ["env", "-C", "$PWD"] : [], ...this.standIn(name)];
    writeScript(path, `exec ${words.map((word) => `"${word}"`).join(" ")} "$@"`);
  }
}
