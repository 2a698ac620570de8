// Failure kind A: success reported although nothing happened, or the wrong element got it.

import assert from "node:assert/strict";
import { hasGap, pageSuite, refOf } from "../support/world.js";

const test = pageSuite();
const QUICKLY = ["--timeout", "1200"];

test("targets that need scrolling, or have awkward shapes, get the click", "obstacles.html", async (world) => {
  const ids = ["far", "under", "inner", "wrapped", "card"];
  for (const id of ids) await world.ok("click", `#${id}`);
  await world.received(...ids);
});

test("a covered target names its cover, with a ref that works", "obstacles.html", async (world) => {
  const error = await world.fails(4, /button "Veiled" is covered by element "veil"/, "click", "#veiled", ...QUICKLY);
  await world.received();
  await world.ok("click", refOf(error, "covered"));
  await world.received("veil");
});

test(
  "disabled, inert, hidden, missing and ambiguous targets are refused untouched",
  "obstacles.html",
  async (world) => {
    const reasons = {
      disabled: /is disabled/,
      aria: /aria-disabled/,
      fenced: /disabled fieldset/,
      inert: /is inert/,
      hidden: /not visible/,
      absent: /Nothing matches/,
    };
    for (const [id, reason] of Object.entries(reasons)) await world.fails(4, reason, "click", `#${id}`, ...QUICKLY);
    await world.fails(4, /matches \d+ elements.*\n- button "Open sheet" \[ref=e\d+\]/, "click", "button");
    await world.fails(4, /has no ref e99999/, "click", "@e99999");
    await world.fails(2, /neither a ref nor a valid selector/, "click", "a[");
    await world.received();
  },
);

test("a sliding sheet is clicked once it stands still", "obstacles.html", async (world) => {
  await world.ok("eval", "sheet.hidden = false");
  await world.ok("click", "#sheet button");
  await world.received("sheet");
});

test("a click that does nothing fails; late, invisible and focus effects count", "obstacles.html", async (world) => {
  await world.ok("fill", "#note", "typed");
  await world.fails(5, /was delivered .* nothing changed\. Do not repeat it blindly/, "click", "#dead");
  await world.ok("click", "#dead", "--allow-no-change");
  await world.fails(5, /nothing changed.*\nerror: .*missing is not defined/, "click", "#throws");
  assert.match(await world.ok("click", "#later"), /status: Done later/);
  await world.ok("click", "#copy", ...hasGap("clipboard writes") ? ["--allow-no-change"] : []);
  await world.ok("click", "#focuser");
  await world.ok("click", "#note");
});

test("check and uncheck read their state back", "obstacles.html", async (world) => {
  const terms = refOf(await world.ok("snapshot"), 'checkbox "Accept terms"');
  assert.match(await world.ok("check", terms), /checkbox "Accept terms" \[checked/);
  assert.match(await world.ok("check", terms), /already checked/);
  assert.equal(await world.ok("is", "checked", terms), "true");
  await world.ok("uncheck", terms);
  await world.ok("check", "#large");
  await world.ok("check", "#switch");
  await world.received({ terms: true, trusted: true }, { terms: false, trusted: true }, "large", "true");
  await world.fails(5, /got the click, but is not checked/, "check", "#stubborn");
  await world.fails(4, /cannot be unchecked/, "uncheck", "#large");
  await world.fails(4, /is not a checkbox/, "check", "#far");
});

test(
  "select takes labels and values, lists the options when it cannot, and works on custom lists",
  "obstacles.html",
  async (world) => {
    for (const word of ["Team plan", "p2", "free", "Free"]) await world.ok("select", "#plan", word);
    await world.received(...["t", "p2", "f"].map((plan) => ({ plan, trusted: true })));
    await world.fails(4, /matches 2 options.*\n.*"p1".*\n.*"p2"/, "select", "#plan", "Pro");
    await world.fails(4, /no option "Gold".*\n- option "Free"/, "select", "#plan", "Gold");
    await world.fails(4, /"Legacy" is disabled/, "select", "#plan", "Legacy");
    await world.ok("select", "#colours", "red", "blue");
    await world.ok("select", "#fruit", "Pear");
    await world.received(["red", "blue"], "Pear");
  },
);

test("when the page shifts under the pointer, the wrong element gets nothing", "shifting.html", async (world) => {
  await world.ok("click", "#once");
  await world.received("once");
  await world.fails(4, /got only the start of the input/, "click", "#slips");
  await world.fails(4, /covered by .*Cookie notice/, "click", "#ambushed", ...QUICKLY);
  await world.received();
});

test("a button that a script is moving is clicked where it stops", "shifting.html", async (world) => {
  await world.ok("click", "#glide");
  await world.ok("click", "#glides");
  await world.received("glides");
});

test("a menu that opens on the press is a success, and its backdrop gets no click", "shifting.html", async (world) => {
  await world.ok("click", "#menu");
  await world.received("menu");
});

test("two clicks are two clicks, and a double click is one", "shifting.html", async (world) => {
  await world.ok("click", "#twice");
  await world.ok("click", "#twice");
  await world.received(1, 1);
  await world.ok("dblclick", "#twice");
  assert.deepEqual(world.server.records.splice(0).sort(), [1, 2, "double"]);
  await world.ok("click", "#twice", "--button", "right");
  await world.received("context");
});
