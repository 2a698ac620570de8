// Set-up from WSL with Wine's cmd.exe and reg.exe in place of their stand-ins, so that others' code reads our launcher
// and our registry calls.

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { follow, names } from "../support/doctor.js";
import { Machine, writeScript } from "../support/windows/machine.js";
import { worldTest } from "../support/world.js";

const CHROME = "HKCU\\Software\\Google\\Chrome\\NativeMessagingHosts\\dev.tabwire.host";
const USER = "表 太郎";

async function serveWsl(world, machine) {
  const server = createServer({ allowHalfOpen: true }, async (socket) => {
    const [, WSL_UTF8, line] = /^(\S+) .*?wsl\.exe"? (.*)$/.exec((await once(socket, "data"))[0]);
    const [node, ...args] = machine.standIn("wsl.exe");
    const wsl = spawn(node, [...args, line], { env: { WSL_UTF8 } });
    socket.on("error", () => {}).write("+");
    socket.pipe(wsl.stdin.on("error", () => {}));
    wsl.stdout.pipe(socket);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  world.cleanUps.push(() => server.close());
  const [source, program] = [join(import.meta.dirname, "wsl.c"), join(machine.drive, "windows/system32/wsl.exe")];
  execFileSync("x86_64-w64-mingw32-gcc", [`-DPORT=${server.address().port}`, source, "-o", program, "-lws2_32"]);
}

worldTest("setup, the launcher, doctor and uninstall under Wine", async (world) => {
  const variables = {
    WINEPREFIX: join(world.folder, "wine"),
    WINEDEBUG: "-all",
    WINEDLLOVERRIDES: "mscoree,mshtml=",
    LANG: "C.UTF-8",
    USER,
  };
  const options = { env: { PATH: process.env.PATH, HOME: world.folder, ...variables }, stdio: "ignore" };
  const drive = join(variables.WINEPREFIX, "drive_c");
  execFileSync("wine", ["wineboot", "--init"], options);
  // Wine's services must not be started by a program whose output somebody waits for.
  for (const command of ["wineserver -k", "wineserver -w", "wineserver -p", "wine cmd /c exit"]) {
    spawnSync("sh", ["-c", command], options);
  }
  world.cleanUps.push(() => spawnSync("wineserver", ["-k"], options));

  const machine = new Machine(world, { drive });
  // Wine would take these for its own folders, whose names differ only in case.
  for (const name of ["Users", "Windows"]) rmSync(join(drive, name), { recursive: true });
  Object.assign(world.env, variables);
  for (const name of ["cmd.exe", "reg.exe"]) {
    writeScript(join(machine.tools, name), `exec wine C:/windows/system32/${name} "$@"`);
  }
  await serveWsl(world, machine);
  const reg = (...args) => world.run(...args, { program: join(machine.tools, "reg.exe") });
  // Wine's `for /f` goes through a temporary file, whose path it does not quote.
  await reg("add", "HKCU\\Environment", "/v", "TMP", "/d", "C:\\windows\\temp", "/f");

  const { extensionDir } = await world.data("setup");
  assert.match(extensionDir, new RegExp(`^C:\\\\users\\\\${USER}\\\\AppData\\\\Local\\\\tabwire\\\\`));
  assert.deepEqual([machine.calls(), machine.state.registry], [["wsl.exe --exec"], {}]);
  await reg("export", CHROME, "C:\\key.reg");
  const manifest = extensionDir.replace(/extension$/, "manifest.json");
  assert.ok(readFileSync(join(drive, "key.reg"), "utf16le").includes(`@=${JSON.stringify(manifest)}`));
  await names(world, "extension-missing", /No browser profile/);

  await reg("delete", CHROME, "/f");
  await follow(world, await names(world, "host-not-registered", /Google\\Chrome/));
  machine.calls();
  machine.set({ running: false });
  await names(world, "host-crashes", /does not list Ubuntu-24\.04 as running/);
  assert.deepEqual(machine.calls(), []);

  await world.ok("uninstall");
  assert.equal((await reg("query", CHROME)).exit, 1);
  assert.ok(!existsSync(machine.local(extensionDir)));
}, "私の 100% 'home' & (co)");
