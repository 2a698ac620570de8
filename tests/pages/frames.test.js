// Failure kind C: frames and shadow roots.

import assert from "node:assert/strict";
import { pageSuite, refOf } from "../support/world.js";

const test = pageSuite();

async function pressAll(world, names) {
  const snapshot = await world.ok("snapshot");
  for (const name of names) await world.ok("click", refOf(snapshot, `"Press ${name}"`));
  await world.received(...names);
}

test("every kind of frame is inline and takes its click", "frames.html", async (world) => {
  await pressAll(world, [
    "same",
    "port",
    "cross",
    "srcdoc",
    "far",
    "sandboxed",
    "nested",
    "scaled-same",
    "scaled-port",
    "scaled-cross",
  ]);
  const snapshot = await world.ok("snapshot");
  assert.match(snapshot, /- iframe "nest"\n {2}- iframe "inner"\n {4}- button "Press nested"/);
  assert.match(snapshot, /- iframe "broken"\n {2}- note \[tabwire\]: this frame failed to load/);
});

test("a cover in the parent stops a click into a frame", "frames.html", async (world) => {
  const ref = refOf(await world.ok("snapshot"), "Press covered");
  await world.fails(4, /is covered by element "Paywall"/, "click", ref, "--timeout", "1500");
  await world.received();
});

test("a frame that loads late is in the report of the click that added it", "frames.html", async (world) => {
  await world.ok("click", refOf(await world.ok("click", "#add"), "Press late"));
  await world.received("late");
  await world.ok("expect", "text", "Press nested");
  assert.equal(await world.ok("get", "count", "button"), "13");
});

test("open, nested, slotted and closed shadow roots are inline and take input", "shadows.html", async (world) => {
  await pressAll(world, ["open", "deep", "slotted", "closed", "declarative", "closed-slot", "rooted"]);
  await world.ok("fill", refOf(await world.ok("snapshot"), "Closed field"), "x");
  await world.received("x");
});

test("the page can see nothing of tabwire, and cannot tamper with it", "plain.html", async (world) => {
  await world.ok(
    "eval",
    `window.changes = 0; window.names = Reflect.ownKeys(window).length + 1;
    new MutationObserver(() => changes++).observe(document, { subtree: true, childList: true, attributes: true });
    JSON.stringify = () => '"tampered"'; Element.prototype.getAttribute = Element.prototype.getClientRects = null`,
  );
  await world.ok("click", refOf(await world.ok("snapshot"), "Plain button"));
  await world.ok("screenshot", "--annotate");
  await world.ok("highlight", "h1");
  await world.received("tampered");
  assert.equal(await world.ok("eval", "[changes, Reflect.ownKeys(window).length - names]"), "[0,0]");
});

test("scroll moves the container that really scrolls, inside a frame", "plain.html", async (world) => {
  await world.ok(
    "eval",
    `new Promise((onload) => document.body.append(Object.assign(document.createElement("iframe"), { src: "${world.server.other}/pages/billing_form.html", height: 260, onload }))).then(Boolean)`,
  );
  assert.match(await world.ok("scroll", "down", "50"), /scrolled form "Payment details" down 50 px, to 50 of/);
  assert.match(await world.ok("scroll", "up", "--selector", "iframe"), /up 50 px, to 0 of/);
  assert.match(await world.ok("scroll", "up"), /at its end/);
});
