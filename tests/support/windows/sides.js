// Windows and WSL as two network namespaces. The tests themselves run in the first, so the browser and the fixture
// server are "on Windows"; every tabwire command runs in the second.

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { uptime } from "node:os";
import { join, resolve } from "node:path";
import { EXECUTABLE, worldTest } from "../world.js";
import { Machine } from "./machine.js";

export const WINDOWS_ADDRESS = "172.30.96.1";
/** Nothing comes back from it, as from behind a firewall. */
export const SILENT_ADDRESS = "172.30.96.9";

const CACHE = resolve(import.meta.dirname, "../../../node_modules/.cache/powershell");

function shell(script, ...enter) {
  const [program, ...args] = [...enter, "sh", "-ec", script];
  return String(execFileSync(program, args)).trim();
}

function findPowerShell() {
  const onPath = shell("command -v pwsh || true");
  const cached = join(CACHE, "bin/pwsh");
  if (!onPath && !existsSync(cached)) {
    spawnSync("micromamba", ["create", "-y", "-q", "-p", CACHE, "-c", "conda-forge", "powershell"], {
      stdio: "inherit",
    });
    assert.ok(existsSync(cached), "These tests need PowerShell: put pwsh on PATH, or micromamba, which installs it.");
  }
  return onPath || cached;
}

/** Runs the file's tests anew in namespaces of their own, where they see no other program and no other network. */
export function inOwnNamespaces({ filename }, declareTests) {
  if (process.env.TABWIRE_TEST_PWSH) return declareTests();
  Deno.test("in namespaces of their own", async () => {
    const flags = [
      ...process.getuid() === 0 ? [] : ["--map-root-user"],
      "--net",
      "--pid",
      "--kill-child",
      "--mount-proc",
    ];
    assert.ok(
      spawnSync("unshare", [...flags, "ip", "link", "add", "type", "veth"]).status === 0,
      "These tests make network namespaces. They need Linux with unshare and ip, and root or user namespaces.",
    );
    // The shell stays, since the first process must collect orphans.
    const script = 'ip link set lo up; mkdir -p /tmp/.X11-unix; mount -t tmpfs none /tmp/.X11-unix; "$@"; exit $?';
    const filter = Deno.args.length > 0 ? ["--filter", Deno.args[0]] : [];
    const test = [Deno.execPath(), "test", "-A", "--no-check", ...filter, filename];
    const env = { ...process.env, TABWIRE_TEST_PWSH: findPowerShell() };
    const [status] = await once(
      spawn("unshare", [...flags, "sh", "-c", script, "sh", ...test], { env, stdio: "inherit" }),
      "exit",
    );
    assert.equal(status, 0, "A test above failed.");
  });
}

class TwoSides extends Machine {
  /** Sets the age of the distribution's first process. */
  bootedAgo(seconds) {
    const fields = readFileSync("/proc/1/stat", "utf8").split(" ");
    writeFileSync(
      join(this.world.folder, "init-stat"),
      fields.with(21, Math.round((uptime() - seconds) * 100)).join(" "),
    );
  }

  /** What WSL does under NAT for each of its listeners, unless localhostForwarding is off. */
  async forward(port, name = "wslrelay.exe", address = "127.0.0.1") {
    const channel = join(this.world.folder, `${name}-${port}`);
    await this.listen("wsl", "localhost", channel, `127.0.0.1:${port}`);
    return this.listen("windows", name, `${address}:${port}`, channel);
  }
}

async function makeSides(world, mode) {
  const apart = mode === "nat";
  const holder = spawn("unshare", ["--mount", ...apart ? ["--net"] : [], "sh", "-c", "echo; exec sleep infinity"]);
  await once(holder.stdout, "data");
  const enter = (pid) => ["nsenter", "--target", String(pid), "--net", "--mount"];
  const [enterWindows, enterWsl] = [enter(process.pid), enter(holder.pid)];
  const machine = new TwoSides(world, { enterWindows, enterWsl, mode, pwsh: process.env.TABWIRE_TEST_PWSH });
  machine.bootedAgo(60);
  shell(`mount --bind ${world.folder}/init-stat /proc/1/stat`, ...enterWsl);
  if (apart) {
    shell(`ip link add wsl type veth peer eth0 netns ${holder.pid}
      ip address add ${WINDOWS_ADDRESS}/20 dev wsl; ip link set wsl up`);
    shell(
      `ip link set lo up; ip address add 172.30.98.229/20 dev eth0; ip link set eth0 up
      ip neighbour add ${SILENT_ADDRESS} lladdr 02:00:00:00:00:09 dev eth0`,
      ...enterWsl,
    );
  }
  const run = world.run.bind(world);
  world.run = (...args) => {
    const { program = EXECUTABLE, ...options } = typeof args.at(-1) === "object" ? args.pop() : {};
    return run(...enterWsl.slice(1), "env", "-C", world.folder, program, ...args, { ...options, program: "nsenter" });
  };
  world.cleanUps.push(() => (apart && shell("ip link delete wsl"), holder.kill(), once(holder, "exit")));
  return machine;
}

/** `mode` is nat, or one in which both sides have one loopback. */
export function wslTest(name, mode, body) {
  worldTest(name, async (world) => await body(world, await makeSides(world, mode)), "私の 100% 'home'");
}
