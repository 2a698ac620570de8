// The hub's life: one per home, on a socket that only the key opens.

import assert from "node:assert/strict";
import { once } from "node:events";
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { encodeFrame } from "../src/base/framing.ts";
import { hubsOf, listensOnTcp, processesWith } from "./support/processes.js";
import { EXECUTABLE, until, worldTest } from "./support/world.js";

const NO_BROWSER = /^tabwire: No browser is connected\. Run `tabwire setup`.*\n$/;

worldTest("20 clients from cold make one hub, on a user-only socket and no port", async (world) => {
  await Promise.all(Array.from({ length: 20 }, () => world.fails(3, NO_BROWSER, "snapshot")));
  await until("the spare hubs to exit", () => hubsOf(world).length === 1);
  assert.deepEqual(["", "hub.sock", "key"].map((name) => statSync(join(world.home, name)).mode & 0o777), [
    0o700,
    0o600,
    0o600,
  ]);
  await world.ok("--launch", "chromium", "open");
  for (const pid of [...hubsOf(world), ...processesWith(world.home)]) assert.ok(!listensOnTcp(pid));
});

worldTest("the hub keeps none of its caller's handles, and a closed pipe ends quietly", async (world) => {
  const shell = (script) => world.run("-c", script, EXECUTABLE, { program: "sh" });
  assert.match((await shell('"$0" --launch chromium open 2>&1 3>&1 7>&1 | cat')).stdout, /^opened in t1/);
  const { stdout, stderr } = await shell(`"$0" eval '"x".repeat(3e6)' | head -c 3`);
  assert.deepEqual([stdout, stderr], ["xxx", ""]);
});

worldTest("a long home with spaces and Japanese works, and a stale socket is replaced", async (world) => {
  await world.fails(3, NO_BROWSER, "snapshot");
  const [first] = hubsOf(world);
  process.kill(first, "SIGKILL");
  await world.fails(3, NO_BROWSER, "snapshot");
  assert.notEqual(hubsOf(world)[0], first);
}, "とても 長い 'ホーム' フォルダー".repeat(4));

worldTest("malformed frames and callers without the key are dropped, and the hub lives on", async (world) => {
  await world.fails(3, NO_BROWSER, "snapshot");
  const hubs = hubsOf(world);
  const call = encodeFrame({ id: 1, method: "cli", params: { argv: ["tab"], cwd: "/", env: {} } });
  const attempts = [
    new TextEncoder().encode("GET / HTTP/1.1\r\n\r\n"),
    new Uint8Array([0, 0, 0, 0]),
    new Uint8Array([2, 0, 0, 0, 123, 123]),
    new Uint8Array([...encodeFrame(null), ...encodeFrame(null)]),
    new Uint8Array([...encodeFrame({ nonce: "1" }), ...encodeFrame({ proof: "0", role: "client" }), ...call]),
  ];
  await Promise.all(attempts.map(async (bytes) => {
    const socket = connect(join(world.home, "hub.sock"));
    socket.write(bytes);
    assert.doesNotMatch(String(await buffer(socket)), /build|stderr|result/);
  }));
  await world.fails(3, NO_BROWSER, "snapshot");
  assert.deepEqual(hubsOf(world), hubs);
  assert.match(readFileSync(join(world.home, "hub.log"), "utf8"), /refused a connection: a frame of \d+ bytes/);
});

worldTest("a program squatting on the socket learns nothing", async (world) => {
  await world.fails(3, NO_BROWSER, "snapshot");
  await world.ok("hub", "stop");
  let heard = "";
  const squatter = createServer((socket) =>
    socket.on("error", () => {}).on("data", (bytes) => {
      heard += bytes;
      socket.write(encodeFrame({ nonce: "1", proof: "2" }));
    })
  ).listen(join(world.home, "hub.sock"));
  await once(squatter, "listening");
  await world.fails(1, /is not a working hub: it does not hold this home's key/, "fill", "e1", "marker-secret");
  squatter.close();
  assert.match(heard, /^(.{4}\{"nonce":"[0-9a-f]{64}"\})+$/s);
});

worldTest("a hub of another build steps down, unless it holds a launched browser", async (world) => {
  const fromSource = (...args) =>
    world.run("run", "-A", join(import.meta.dirname, "../src/main.ts"), ...args, { program: Deno.execPath() });
  await world.ok("--launch", "chromium", "open");
  assert.match((await fromSource("tab")).stderr, /A hub of version .* is in use/);
  await world.ok("close");
  const [old] = hubsOf(world);
  assert.match((await fromSource("tab")).stderr, NO_BROWSER);
  await until("the old hub to exit", () => !hubsOf(world).includes(old));
  const opened = await fromSource("--launch", "chromium", "open", `${world.server.origin}/pages/plain.html`);
  assert.match(opened.stdout, /heading "Plain page"/, opened.stderr);
});

worldTest(
  "a session remembers its launched browser, which leaves nothing behind and is never swapped",
  async (world) => {
    await world.ok("--launch", "chromium", "open", `${world.server.origin}/pages/plain.html`);
    assert.equal(await world.ok("get", "title"), "Plain");
    await world.fails(3, NO_BROWSER, "get", "title", "--session", "other");
    await world.ok("close");
    await until("the browser to exit", () => processesWith(join(world.home, "launched")).length === 0);
    assert.deepEqual(readdirSync(join(world.home, "launched")), []);

    await world.ok("--launch", "chromium", "open");
    process.kill(hubsOf(world)[0], "SIGKILL");
    await until("the browser to exit", () => processesWith(join(world.home, "launched")).length === 0);
    await world.fails(3, /launched browser is gone/, "snapshot");
    assert.ok(!existsSync(join(world.home, "launched")));
  },
);

worldTest("start-up errors are shown", async (world) => {
  const broken = join(world.folder, "broken");
  writeFileSync(broken, "#!/bin/sh\necho 'no such library' >&2; sleep 0.2; exit 1\n");
  chmodSync(broken, 0o755);
  await world.fails(3, /did not start: no such library/, "open", "--launch", "chromium", "--executable-path", "broken");
  await world.fails(3, /There is no program at/, "open", "--launch", "chromium", "--executable-path", "missing");
  await world.fails(1, /Cannot use .*TABWIRE_HOME/, "snapshot", { env: { TABWIRE_HOME: join(broken, "home") } });
  mkdirSync(join(world.home, "sessions"), { recursive: true });
  writeFileSync(join(world.home, "sessions/later.json"), '{"version": 2}');
  await world.fails(1, /Cannot read .*later\.json: version/, "snapshot", "--session", "later");
});
