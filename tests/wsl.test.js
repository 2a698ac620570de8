// Set-up from WSL, against stand-ins for Windows' programs. tests/full/wsl.test.js adds a browser and a network.

import assert from "node:assert/strict";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { follow, names } from "./support/doctor.js";
import { connectMcp } from "./support/mcp.js";
import { hubsOf } from "./support/processes.js";
import { Machine, USER_PROFILE } from "./support/windows/machine.js";
import { worldTest } from "./support/world.js";

const CHROME = "HKCU\\Software\\Google\\Chrome\\NativeMessagingHosts\\dev.tabwire.host";

worldTest("setup puts everything on the Windows drive, and uninstall takes it away", async (world) => {
  const machine = new Machine(world);
  await world.fails(2, /for all browser folders/, "setup", "--user-data-dir", "C:\\profile");
  const { extensionDir } = await world.data("setup");
  assert.match(extensionDir.replace(USER_PROFILE, ""), /^\\AppData\\Local\\tabwire\\Ubuntu-24\.04-\w{6}\\extension$/);
  assert.ok(existsSync(join(machine.local(extensionDir), "worker.js")));
  assert.equal(Object.keys(machine.state.registry).length, 4);
  const { path } = JSON.parse(readFileSync(machine.local(machine.state.registry[CHROME]), "utf8"));
  assert.equal(path, extensionDir.replace(/extension$/, "launcher.bat"));
  assert.deepEqual([machine.calls(), hubsOf(world).length], [["wsl.exe --exec"], 1]);
  assert.equal(JSON.parse(await world.ok("mcp", "config", "cursor")).mcpServers.tabwire.args[1], "Ubuntu-24.04");

  const second = { env: { TABWIRE_HOME: join(world.folder, "second") } };
  await world.fails(1, /belongs to another tabwire home/, "setup", second);
  await world.ok("uninstall", second);
  assert.equal(Object.keys(machine.state.registry).length, 4);
  await world.ok("uninstall");
  assert.deepEqual([machine.state.registry, readdirSync(machine.localAppData)], [{}, ["Temp"]]);
  assert.deepEqual(readdirSync(join(machine.localAppData, "Temp")), []);
  assert.equal((await world.data("setup", "--side", "linux")).extensionDir, join(world.home, "extension"));
}, "私の 100% 'home' $(x)");

worldTest("setup fails with what Windows said, in Windows' encodings", async (world) => {
  const machine = new Machine(world, { registryLocked: true });
  await world.fails(1, /Could not write HKCU.*アクセスが拒否されました/, "setup");
  machine.set({ registryLocked: false, user: "someone-else" });
  await world.fails(1, /gave no answer.*ユーザーが見つかりません/, "setup");
  machine.set({ running: false });
  await world.fails(1, /does not list Ubuntu-24\.04 as running.*wsl\.exe --update/, "setup");
  assert.deepEqual(machine.calls(), []);
  machine.setInterop(false);
  await world.fails(1, /cannot start Windows programs.*tabwire listen/, "setup");
  await names(world, "interop-off", /cannot start Windows programs/);
});

worldTest("the doctor finds a tabwire on Windows that has the browser", async (world) => {
  const machine = new Machine(world, { mode: "bridged" });
  const manifest = `${USER_PROFILE}\\.tabwire\\host\\manifest.json`;
  const launcher = manifest.replace("manifest.json", "launcher.bat");
  mkdirSync(dirname(machine.local(manifest)), { recursive: true });
  writeFileSync(machine.local(manifest), JSON.stringify({ path: launcher }));
  writeFileSync(machine.local(launcher), '@echo off\r\n"C:\\tabwire.exe" --native-host\r\n');
  machine.set({ registry: { [CHROME]: manifest } });
  await follow(world, await names(world, "both-sides", /Chrome starts the one on Windows/));
  assert.match((await names(world, "extension-missing", /No browser profile/)).fix, /%USERPROFILE%\\AppData\\Local/);
  assert.match(world.transcript, /in WSL \(Ubuntu-24\.04, networking bridged, interop on\)/);
});

worldTest("over MCP, a Windows path does not lead out of the working folder", async (world) => {
  new Machine(world);
  await using mcp = await connectMcp(world, ["--tools", "files"]);
  await mcp.fails(/outside the working folder/, "pdf", { path: `${USER_PROFILE}\\page.pdf` });
});
