// Markup that component libraries and older sites produce.

import assert from "node:assert/strict";
import { hasGap, pageSuite, refOf } from "../support/world.js";

const test = pageSuite();

test("odd controls are seen and take their clicks", "widgets.html", async (world) => {
  const snapshot = await world.ok("snapshot");
  for (const line of ["text: 10^2 for ~~$20~~ $10 Sold out", '  - button "Remove chip" [ref', "\n- alert: Saved\n"]) {
    assert.ok(snapshot.includes(line), `${line} is not in\n${snapshot}`);
  }
  if (hasGap("image maps")) await world.fails(4, /covered by img/, "click", "area", "--timeout", "1000");
  else await world.ok("click", refOf(snapshot, '"South"')).then(() => world.received("south"));
  for (const words of ['"Send"', '"Edge"']) await world.ok("click", refOf(snapshot, words));
  await world.ok("click", /clickable \[ref=(e\d+)\]\n {2}- text: Order 5/.exec(snapshot)[1]);
  await world.ok("fill", refOf(snapshot, '"Parent"'), "kept");
  await world.received("sent", "edge", "order");
});

test("the only row of a list is not confused with its successor", "widgets.html", async (world) => {
  const ref = refOf(await world.ok("snapshot"), '"Ban"');
  await world.ok("eval", "who.textContent = 'Zed'");
  await world.fails(4, /after "Ann"; that element is now .* after "Zed"/, "click", ref);
  await world.received();
});

test("a ripple is no effect, a toggled class is, and a host speaks for its control", "widgets.html", async (world) => {
  await world.fails(5, /nothing changed/, "click", "#rippling");
  await world.ok("click", "#liking");
  assert.equal(await world.ok("is", "enabled", "#off"), "false");
  await world.fails(4, /is disabled/, "click", "#off", "--timeout", "1000");
});

test("select works on a drawn box with a virtual list", "widgets.html", async (world) => {
  await world.ok("select", "#city", "Rome");
  await world.received("Rome");
});
