// `tabwire listen`: pairing in the real popup, and what the port refuses.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import WebSocket, { WebSocketServer } from "ws";
import { encodeFrame, FramedStream } from "../src/base/framing.ts";
import { EXTENSION_ID } from "../src/host/native_hosts.ts";
import { greetHub } from "../src/link/handshake.ts";
import { signerFor, UNKNOWN_PAIRING } from "../src/link/pairing.ts";
import { randomHex, Signer } from "../src/link/signer.ts";
import { healthy } from "./support/doctor.js";
import { enterCode, freePort, openPairing } from "./support/pairing.js";
import { Person } from "./support/person.js";
import { hubsOf, listensOnTcp } from "./support/processes.js";
import { until, worldTest } from "./support/world.js";

const ORIGIN = `chrome-extension://${EXTENSION_ID}`;

const listen = async (world) => world.data("listen", "--port", String(await freePort()));

/** Resolves to "paired", or to the code with which the link was closed. */
async function attempt(port, signer, path = `/pair/${randomHex()}`) {
  const socket = new WebSocket(`ws://127.0.0.1:${port}${path}`, { origin: ORIGIN, allowSynchronousEvents: false });
  const stream = new FramedStream({ write: (bytes) => socket.send(bytes), end: () => socket.close() });
  const closed = once(socket, "close").then(([code]) => (stream.close(), code));
  socket.on("message", (bytes) => stream.receive(bytes));
  await once(socket, "open");
  return greetHub(stream, signer, "browser").then(
    () => Promise.race([closed, new Promise((resolve) => stream.onMessage = () => resolve("paired"))]),
    () => closed,
  ).finally(() => socket.close());
}

worldTest(
  "the port takes only the extension's Origin, its own Host, and a code once and within five tries",
  async (world) => {
    const { port, pairWith } = await listen(world);
    const status = async (host, origin, path = `/link/${randomHex()}`) => {
      const socket = connect(port, "127.0.0.1");
      socket.write(
        `GET ${path} HTTP/1.1\r\nHost: ${host}\r\n${origin ? `Origin: ${origin}\r\n` : ""}Connection: Upgrade\r\n` +
          "Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n",
      );
      return String((await once(socket, "data").finally(() => socket.destroy()))[0]).split(" ")[1];
    };
    const own = `127.0.0.1:${port}`;
    assert.equal(await status(own, ORIGIN), "101");
    for (const origin of [undefined, "null", `${ORIGIN}a`, `http://${own}`]) {
      assert.equal(
        await status(own, origin),
        "403",
      );
    }
    for (const host of [`localhost:${port}`, `shop.example:${port}`, "127.0.0.1"]) {
      assert.equal(
        await status(host, ORIGIN),
        "403",
      );
    }
    assert.equal(await status(own, ORIGIN, "/"), "403");
    assert.equal((await fetch(`http://${own}/`, { method: "HEAD" })).status, 403);

    const code = signerFor(pairWith, port);
    // It believes whatever the hub proves, and so goes on to give a wrong proof of its own.
    const impostor = {
      sign: (role, ...rest) => (role === "hub" ? code : new Signer(Uint8Array.of(1))).sign(role, ...rest),
    };
    for (
      const wrong of [impostor, signerFor(pairWith, port + 1), ...["A", "B", "C"].map((text) => signerFor(text, port))]
    ) {
      assert.ok(!["paired", UNKNOWN_PAIRING].includes(await attempt(port, wrong)));
    }
    assert.equal(await attempt(port, code), UNKNOWN_PAIRING);
    const fresh = signerFor((await world.data("listen")).pairWith, port);
    assert.equal(await attempt(port, fresh), "paired");
    assert.equal(await attempt(port, fresh), UNKNOWN_PAIRING);
    assert.equal(await attempt(port, fresh, `/link/${randomHex()}`), UNKNOWN_PAIRING);
    const stored = join(world.home, "host/listen.json");
    assert.deepEqual([JSON.parse(readFileSync(stored, "utf8")).pairings.length, statSync(stored).mode & 0o777], [
      1,
      0o600,
    ]);

    await world.fails(2, /port/, "listen", "--port", "80");
    await world.fails(6, /--read-only/, "listen", "--read-only");
    await world.fails(1, /is in use by/, "listen", "--port", new URL(world.server.origin).port);
    await world.ok("listen", "stop");
    await until("the port to close", () => !listensOnTcp(hubsOf(world)[0]));
  },
);

worldTest("the person pairs in the popup, the pairing outlives the hub, and Unpair ends it", async (world) => {
  const { port, pairWith, extensionDir } = await listen(world);
  const setUp = () => ({ extensionDir, extensionId: EXTENSION_ID });
  const person = world.person = await Person.start(world, {}, "profile", { setUp, connects: false });
  const tab = await person.openTab(`${world.server.origin}/pages/plain.html`);
  let popup = await openPairing(person);
  const shows = (text) => popup.waitFor(`document.body.innerText.includes("${text}")`);

  let heard = "";
  const stranger = new WebSocketServer({ host: "127.0.0.1", port: 0 }).on(
    "connection",
    (socket, { url }) =>
      socket.on("message", (bytes) => {
        heard += `${url} ${bytes.subarray(4)}`;
        socket.send(encodeFrame({ nonce: "1", proof: "2" }));
      }),
  );
  await once(stranger, "listening");
  await enterCode(popup, stranger.address().port, pairWith);
  await shows("That code is wrong");
  stranger.close();
  assert.match(heard, /^\/pair\/\w{64} \{"nonce":"\w{64}"\}$/);
  await enterCode(popup, port, "1234");
  await shows("A code has 16");
  await enterCode(popup, port, pairWith.toLowerCase().replaceAll("-", " "));
  await shows(`Paired on port ${port}`);
  await popup.close();

  await person.share(tab, "Full", { asking: false });
  const text = "日本語😀".repeat(300_000);
  assert.equal(await world.ok("eval", "--stdin", { stdin: JSON.stringify(text) }), text);
  process.kill(hubsOf(world)[0], "SIGKILL");
  await world.ok("click", "button");
  await world.received("plain");
  await healthy(world);

  await world.ok("setup", "--user-data-dir", join(world.folder, "profile"));
  await world.ok("listen", "stop");
  popup = await openPairing(person);
  await shows("does not answer on port");
  await popup.click("Unpair");
  await shows("Connected");
  assert.equal((await healthy(world))[2].id, "native-host");
});
