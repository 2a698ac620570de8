// Hover, focus, drag, raw keys and mouse, and uploads.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { hasGap, pageSuite, refOf } from "../support/world.js";

const test = pageSuite();

test("hover reports what the style sheet reveals", "devices.html", async (world) => {
  assert.match(await world.ok("hover", "#menu"), /link "Sign out"/);
  await world.ok("hover", "#menu");
});

test("drag works with HTML5 events and with the pointer", "devices.html", async (world) => {
  await world.fails(5, /nothing changed/, "drag", "#bin", "#knob");
  await world.ok("drag", "#knob", "#slot");
  await world.received("slotted");
  await world.fails(5, /nothing took the drop/, "drag", "#piece", "#knob");
  if (hasGap("HTML5 drags")) return;
  await world.ok("drag", "#piece", "#bin");
  await world.received(["dropped", "piece", true]);
});

test("drag reorders a real sortable list", "libraries.html", async (world) => {
  if (hasGap("HTML5 drags")) return world.fails(5, /nothing took the drop/, "drag", "#first", "#third");
  await world.ok("drag", "#first", "#third");
  await world.received(["Second", "Third", "First"]);
});

test("keys go to the focus, with their modifiers", "devices.html", async (world) => {
  await world.ok("focus", "#keys");
  await world.ok("press", "Control+F2");
  await world.ok("keydown", "Shift");
  await world.ok("press", "F2");
  await world.ok("keyup", "Shift");
  await world.received(["F2", false, true], ["F2", true, false]);
  await world.ok("keyboard", "type", "ab");
  await world.ok("press", "Control+A");
  await world.ok("keyboard", "inserttext", "日本");
  assert.equal(await world.ok("get", "value", "#keys"), "日本");
  await world.ok("press", "Tab");
  assert.match(await world.ok("press", "x"), /pressed x on textbox "Second"/);
  await world.fails(5, /nothing changed/, "press", "Escape");
  await world.fails(4, /does not take or keep the focus/, "focus", "#bin");
});

test("the mouse goes where it is told", "devices.html", async (world) => {
  await world.ok("mouse", "move", "40", "30");
  await world.ok("mouse", "down");
  await world.ok("mouse", "up");
  await world.ok("mouse", "wheel", "-120");
  await world.received(["down", 40, 30], "up", ["wheel", -120]);
  await world.fails(4, /outside the viewport/, "mouse", "move", "9000", "30");
});

test("upload reaches visible, hidden and click-made inputs", "devices.html", async (world) => {
  writeFileSync(join(world.folder, "a.txt"), "first");
  writeFileSync(join(world.folder, "請求 書.pdf"), "second");
  const [a, b] = [["a.txt", "text/plain", "first"], ["請求 書.pdf", "application/pdf", "second"]];
  await world.ok("upload", "#visible", "a.txt");
  await world.received([a]);
  await world.ok("upload", refOf(await world.ok("snapshot"), '"Attach"'), "a.txt", "請求 書.pdf");
  await world.received([a, b]);
  await world.ok("upload", "#made", "a.txt");
  await world.received([a]);
  assert.match(await world.ok("click", "#made"), /opens a file picker; use `tabwire upload`/);
  await world.fails(5, /takes one file/, "upload", "#visible", "a.txt", "a.txt");
  await world.fails(6, /never uploaded/, "upload", "#visible", join(world.home, "key"));
  await world.received();
});
