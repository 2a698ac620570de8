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

test("editors that draw their own text take it, say so, and keep their refs", "editors_drawn.html", async (world) => {
  const snapshot = await world.ok("snapshot");
  const [editor, terminal] = ['"Editor content"', '"Terminal input"'].map((name) => refOf(snapshot, name));
  assert.match(await world.ok("fill", editor, "if (a) {\n  b();\n}"), /not read back, since the editor draws/);
  await world.fails(4, /has no value.*code editor/, "get", "value", editor);
  await world.fails(4, /only a part of its text/, "get", "value", "#long");
  await world.fails(5, /would run the line/, "type", terminal, "rm x\n");
  assert.match(await world.ok("type", terminal, "ls"), /not read back, since the terminal draws/);
  assert.match(await world.ok("snapshot"), /text: "if \(a\) \{\\n {2}b\(\);\\n\}"\n.*\n- text: ls\n/);
});

test(
  "code keeps its lines and hides its secrets, and a label's colon costs no ref",
  "editors_drawn.html",
  async (world) => {
    const snapshot = await world.ok("snapshot");
    assert.ok(snapshot.includes(String.raw`: "if a:\n    token = \"[masked]\"\npassword = '[masked]'"`), snapshot);
    assert.match(await world.ok("read"), /```\nif a:\n {4}token = "\[masked\]"\n/);
    for (const words of ['"Password:"', "Open With"]) refOf(snapshot, words);
    await world.ok("fill", "#auth-bearer-value", "marker-bearer");
    await world.fails(4, /only the start[^]*text: Launcher/, "click", "#new");
    assert.doesNotMatch(world.transcript, /marker-/);
  },
);
