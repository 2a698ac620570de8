// The faults that need no browser. tests/full/doctor.test.js has the others.

import assert from "node:assert/strict";
import { once } from "node:events";
import { copyFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { comesToName, filesIn, follow, healthy, names } from "./support/doctor.js";
import { freePort } from "./support/pairing.js";
import { CHROMIUM } from "./support/person.js";
import { hubsOf } from "./support/processes.js";
import { writeScript } from "./support/windows/machine.js";
import { EXECUTABLE, worldTest } from "./support/world.js";

const FROM_SOURCE = `"${Deno.execPath()}" run -A "${join(import.meta.dirname, "../src/main.ts")}"`;

/** With no browser, this is as far as a working host gets. */
const hostWorks = (world) => names(world, "extension-missing", /No browser profile has the extension/);

worldTest("it draws the path, and changes nothing without --fix", async (world) => {
  const { stdout, exit } = await world.run("doctor");
  assert.match(stdout, /^ok +client[^]*^ok +hub[^]*^fail +native-host.*\n +fix: +Run `tabwire setup`[^]*^skipped tab/m);
  assert.deepEqual([exit, filesIn(world.folder)], [1, []]);
  assert.match((await world.run("doctor", "--fix")).stdout, /^--fix: ran `tabwire setup`[^]*^ok +native-host/m);
  const before = filesIn(world.folder);
  await hostWorks(world);
  assert.deepEqual([filesIn(world.folder), hubsOf(world)], [before, []]);
  await world.fails(2, /no port and no http or ws URL/, "doctor", "--connect", "ftp://x");
  await healthy(world, "--launch", "chromium", "--executable-path", CHROMIUM);
});

worldTest("a host that is not registered, gone, crashing, outdated or another home's", async (world) => {
  const profile = join(world.folder, "my 'work' profile");
  const setUp = (options = {}) => world.ok("setup", "--user-data-dir", profile, "--replace", options);
  const mend = async (fault, seen) => {
    await follow(world, await names(world, fault, seen));
    await hostWorks(world);
  };
  await setUp();
  rmSync(join(profile, "NativeMessagingHosts"), { recursive: true });
  await mend("host-not-registered", /Nothing is registered at ~\/my/);
  rmSync(join(world.home, "host/launcher"));
  await mend("host-missing", /a file that is gone/);

  const program = join(world.folder, "moved");
  copyFileSync(EXECUTABLE, program);
  await setUp({ program });
  rmSync(program);
  await mend("host-missing", /~\/moved: not found/);
  writeScript(join(world.home, "host/launcher"), "echo 'libfoo.so: cannot be loaded' >&2; kill -ABRT $$");
  await mend("host-crashes", /SIGABRT, and said: libfoo/);
  writeScript(join(world.home, "host/launcher"), `echo Welcome; exec "${EXECUTABLE}" --native-host`);
  await mend("host-crashes", /said: Welcome/);
  writeScript(join(world.home, "host/launcher"), `exec ${FROM_SOURCE} --native-host`);
  await mend("host-outdated", /version .*\+source/);
  await setUp({ env: { TABWIRE_HOME: join(world.folder, "other") } });
  await mend("host-other-home", /another tabwire home/);
});

worldTest("another build's hub, a stranger on its socket or port, and a damaged setting", async (world) => {
  const port = await freePort();
  await world.ok("listen", "--port", String(port));
  const other = { program: join(world.folder, "other-build") };
  writeScript(other.program, `exec ${FROM_SOURCE} "$@"`);
  await follow(world, await names(world, "hub-outdated", /It is version/, other));
  const squat = async (address) => {
    const server = createServer((socket) => socket.on("error", () => {}).end("no hub here"));
    await once(server.listen(address), "listening");
    return server;
  };
  const onSocket = await squat({ path: join(world.home, "hub.sock") });
  await names(world, "hub-broken", /is not a working hub/);
  onSocket.close();

  const onPort = await squat({ host: "127.0.0.1", port });
  await world.ok("session");
  await names(world, "port-in-use", new RegExp(`in use by \\S+ \\(pid ${process.pid}\\) on this machine`));
  onPort.close();
  await comesToName(world, "not-paired", /Listening, but/);

  writeFileSync(join(world.home, "config.json"), "{");
  await names(world, "error", /Cannot read ~\/home\/config\.json/);
});
