// Lines, diffs, refs and the read-back, without a browser.

import assert from "node:assert/strict";
import fc from "fast-check";
import { printable } from "../../src/base/text.ts";
import { matchesUrl } from "../../src/base/url_pattern.ts";
import { parseChord } from "../../src/browser/keys.ts";
import { Refs } from "../../src/browser/refs.ts";
import { compareText } from "../../src/page/read_back.ts";
import { diffLines } from "../../src/snapshot/diff.ts";
import { formatNode, toLines } from "../../src/snapshot/lines.ts";

const SEEDED = { seed: 3, numRuns: 300 };

Deno.test("no page text makes a second line, a second ref or a control character", () => {
  const hostile = fc.array(
    fc.oneof(
      fc.constantFrom("\n", "\r", '"', "] ", " [ref=e9]", "\x1b[2J", "\u2028", "\\"),
      fc.string({ unit: "binary" }),
    ),
  ).map((parts) => parts.join(""));
  fc.assert(
    fc.property(hostile, hostile, (name, value) => {
      const line = printable(formatNode({ role: "button", name: `x${name}`, value }, "e1"));
      assert.doesNotMatch(line.replaceAll("\t", ""), /[\p{Cc}\u2028\u2029]/u);
      assert.deepEqual(line.match(/\bref=e\d+/g), ["ref=e1"]);
      assert.equal(JSON.parse(/^- button ("(?:[^"\\]|\\.)*")/s.exec(line)[1]), `x${name}`);
    }),
    SEEDED,
  );
});

Deno.test("a diff holds every new line, and leaves the rest in their old order", () => {
  const texts = fc.shuffledSubarray([..."abcdefghij"]);
  const lines = (list) => toLines(list.map((value) => ({ role: "text", value })));
  fc.assert(
    fc.property(texts, texts, (before, after) => {
      const { added, removed } = diffLines(lines(before), lines(after), String);
      const values = (list) => list.map(({ node }) => node.value);
      const kept = after.filter((value) => !values(added).includes(value));
      assert.deepEqual(kept, before.filter((value) => kept.includes(value)));
      assert.deepEqual(values(removed), before.filter((value) => !after.includes(value)));
    }),
    SEEDED,
  );
});

Deno.test("a ref number never names two things, across restarts too", () => {
  const sighting = fc.record({
    document: fc.constantFrom("a", "b"),
    id: fc.nat(3),
    where: fc.constantFrom("row 1", "row 2"),
  });
  fc.assert(
    fc.property(fc.array(fc.option(sighting), { maxLength: 60 }), (steps) => {
      let saved = 1;
      const start = () => new Refs(saved, (next) => saved = next);
      let refs = start();
      const meanings = new Map();
      for (const step of steps) {
        if (step === null) refs = start();
        else {
          const ref = refs.issue("t1", {
            place: { document: step.document },
            identity: { id: step.id, role: "button", name: "Delete", where: step.where },
          });
          assert.deepEqual({ ...meanings.get(ref) ?? step }, { ...step });
          meanings.set(ref, step);
        }
      }
    }),
    SEEDED,
  );
});

Deno.test("a page that redraws for ever loses only the refs of elements that went long ago", () => {
  const refs = new Refs(1, () => {});
  const issue = (id) =>
    refs.issue("t1", { place: { document: "d" }, identity: { id, role: "button", name: "", where: "" } });
  const [steady, inUse, unused] = [1, 2, 3].map(issue);
  for (const ref of [inUse, unused]) refs.retire(refs.lookUp(ref));
  for (let id = 4; id < 5000; id++) {
    refs.retire(refs.lookUp(issue(id)));
    refs.lookUp(inUse);
  }
  assert.equal(issue(1), steady);
  assert.throws(() => refs.lookUp(unused), /from long ago/);
  assert.equal(issue(3), "e5000");
});

Deno.test("the read-back accepts a change of form, and no change of meaning", () => {
  const reformatted = [
    ["1200", "$1,200.00"],
    ["09012345678", "090-1234-5678"],
    ["4155550123", "+1 (415) 555-0123"],
    ["ａｂｃ", "ABC"],
    [" ada ", "ada"],
    ["ab12", "AB-12"],
  ];
  const rejected = [
    ["1.5", "15"],
    ["-5", "5"],
    ["1200", "12.00"],
    ["a.b@c.example", "ab@c.example"],
    ["f(", "f()"],
    ["new", "oldnew"],
    ["abc", ""],
    ["", "0"],
  ];
  for (const pair of reformatted) assert.equal(compareText(...pair), "reformatted", String(pair));
  for (const pair of rejected) assert.equal(compareText(...pair), "rejected", String(pair));
});

Deno.test("URL patterns and key chords", () => {
  const url = "https://shop.example/orders/12?tab=items";
  for (const pattern of ["/orders/", "**/orders/*", "*/orders/12*", "https://*.example/**"]) {
    assert.ok(matchesUrl(pattern, url), pattern);
  }
  for (const pattern of ["/cart", "**/orders", "https://shop.example/*", "*a".repeat(200)]) {
    assert.ok(!matchesUrl(pattern, url), pattern);
  }
  assert.deepEqual(["ctrl+A", "Control++", "+", "A"].map(parseChord), [["\ue009", "a"], ["\ue009", "+"], ["+"], ["A"]]);
});
