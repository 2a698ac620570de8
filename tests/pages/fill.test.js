// Failure kind D: fields, frameworks, masks and editors.

import assert from "node:assert/strict";
import { pageSuite, refOf } from "../support/world.js";

const test = pageSuite();
const field = (name) => `[name=${name}]`;

async function reported(world) {
  await world.ok("click", "#report");
  return world.server.records.pop();
}

test("any text goes in exactly", "fields.html", async (world) => {
  for (
    const text of ["漢字とかな", "ｶﾞｷﾞ", "👨‍👩‍👧 family 🇯🇵", "-5", "-hello", "- item", "", "'\"</script>${x}\\", "\ue006"]
  ) {
    await world.ok("fill", field("who"), text);
    assert.equal((await reported(world)).who, text);
  }
  await world.ok("fill", field("who"), "--", "--json");
  const long = "行 of text\n".repeat(2000) + "end";
  await world.ok("fill", field("notes"), "--stdin", { stdin: `\ufeff${long.replaceAll("\n", "\r\n")}\r\n` });
  const { who, notes } = await reported(world);
  assert.deepEqual([who, notes], ["--json", long]);
  await world.received();
});

test("one fill takes several pairs, dates and ranges among them; type appends", "fields.html", async (world) => {
  const values = { date: "2027-01-31", time: "13:45", month: "2027-02", volume: "7", amount: "-1.5" };
  await world.ok("fill", ...Object.entries(values).flatMap(([name, value]) => [field(name), value]));
  await world.ok("type", field("who"), " and new");
  await world.ok("type", field("email"), "b.example");
  const form = await reported(world);
  assert.deepEqual(form, { ...form, ...values, who: "old text and new", email: "a@b.example" });
});

test("the read-back tells reformatted from rejected", "fields.html", async (world) => {
  assert.match(await world.ok("fill", field("upper"), "abc"), /reformatted to "ABC"/);
  await world.fails(5, /did not keep the text; it now holds "abc"/, "fill", field("cut"), "abcdef");
  await world.fails(5, /it now holds "15"/, "fill", field("digits"), "1.5");
  await world.fails(
    5,
    /it now holds.*\ndone before this: filled textbox "Notes"/,
    "fill",
    field("notes"),
    "kept",
    field("cut"),
    "abcdef",
    field("who"),
    "never",
  );
  assert.equal((await reported(world)).who, "old text");
});

test("what cannot go in is refused before anything is touched", "fields.html", async (world) => {
  const before = await reported(world);
  await world.fails(5, /at most 5 characters/, "fill", field("short"), "123456");
  await world.fails(5, /holds one line/, "fill", field("who"), "two\nlines");
  await world.fails(5, /a value like 2027-01-31/, "fill", field("date"), "01/02/2027");
  await world.fails(5, /from 0 to 10, in steps of 1/, "fill", field("volume"), "11");
  await world.fails(5, /a number/, "fill", field("amount"), "ten");
  await world.fails(4, /read-only/, "fill", field("fixed"), "x", "--timeout", "1000");
  await world.fails(4, /disabled/, "fill", field("off"), "x", "--timeout", "1000");
  await world.fails(4, /not a text field/, "fill", "#report", "x");
  assert.deepEqual(await reported(world), before);
});

test("when a page steals the focus, the other field gets no text", "fields.html", async (world) => {
  await world.fails(4, /got only the start of the input/, "type", field("thief"), "abc");
  assert.equal((await reported(world)).who, "old text");
});

test("code boxes, key listeners, blur checks and chat boxes behave as for a person", "fields.html", async (world) => {
  await world.ok("fill", "[aria-label='Digit 1']", "204816");
  await world.ok("fill", "#keyed", "Ada");
  await world.ok("click", "#save");
  await world.received("204816", { saved: "Ada" });
  await world.ok("fill", "#city", "Kyo");
  await world.ok("expect", "text", "Kyoto");
  await world.ok("fill", field("blurred"), "x");
  assert.match(await world.ok("press", "Tab"), /alert: Too short/);
  await world.ok("fill", "#chat", "one\ntwo\n");
  await world.ok("type", "#chat", "three\nfour");
  await world.received();
  await world.ok("press", "Enter");
  await world.received({ sent: "one\ntwo\nthree\nfour" });
  await world.ok("fill", "#plain", "new\ntext");
  assert.equal(await world.ok("get", "value", "#plain"), "new\ntext");
  assert.match(await world.ok("click", "#send"), /note: the form was not sent: textbox "Needed" .* says "Please fill/);
});

test("a button that moves when the field is left still gets its click", "fields.html", async (world) => {
  await world.ok("fill", field("blurred"), "x");
  assert.equal((await reported(world)).blurred, "x");
  await world.ok("fill", field("blurred"), "long enough");
  assert.equal((await reported(world)).blurred, "long enough");
});

test("React, Vue and an input mask take the values into their own state", "libraries.html", async (world) => {
  await world.ok("fill", "#react-text", "新しい 😀", "#react-date", "2027-03-04", "#vue-text", "vue text");
  await world.ok("select", "#react-size", "l");
  await world.ok("check", "#react-agreed");
  assert.match(await world.ok("fill", "#phone", "4155550123"), /reformatted to "\(415\) 555-0123"/);
  assert.match(await world.ok("fill", "#card", "4242424242424242"), /reformatted to "\[masked\]"/);
  await world.fails(5, /it now holds "frozen"/, "fill", "#react-frozen", "thawed");
  const { react, vue, phone, card } = await reported(world);
  assert.deepEqual([react, vue, phone, card], [
    { text: "新しい 😀", date: "2027-03-04", size: "l", agreed: true },
    "vue text",
    "4155550123",
    "4242424242424242",
  ]);
  await world.ok("click", refOf(await world.ok("snapshot"), "React tile"));
  await world.received("react div");
});

for (const editor of ["prosemirror", "lexical", "codemirror"]) {
  test(`${editor} takes text into its own state`, "libraries.html", async (world) => {
    const long = Array.from({ length: 400 }, (_, line) => `line ${line} of a text that is long enough to scroll`).join(
      "\n",
    );
    for (const text of ["one line", 'if (a) { b("日本語") }\n  second 😀\nthird(', long, "", "again"]) {
      await world.ok("fill", `#${editor}`, text);
      assert.equal((await reported(world))[editor], text);
    }
    await world.ok("type", `#${editor}`, " more");
    assert.equal((await reported(world))[editor], "again more");
  });
}
