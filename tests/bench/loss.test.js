// The benchmark's claim that nothing is lost is only as good as this comparison.

import assert from "node:assert/strict";
import { lost } from "./loss.js";

const OURS = `page "Orders" https://shop.example/
- row: 1001 | 机 "oak"
  - link "Next: 2" [ref=e1]
- button "Open" [ref=e2]
- button "Open" [ref=e3]`;

const PEERS = [
  `- row
  - cell "1001" [ref=e1]
  - cell "机 \\"oak\\"" [ref=e2]
    - StaticText "机 \\"oak\\""
- link "Next: 2" [ref=e3]
- button "Open" [ref=e4]
- button "Open" [ref=e5]`,
  `- row [ref=e1]:
  - cell "1001" [ref=e2]
  - cell [ref=e3]: 机 "oak"
- 'link "Next: 2" [ref=e4] [cursor=pointer]':
  - /url: /elsewhere
- button "Open" [ref=e5]
- button "Open" [ref=e6]`,
];

Deno.test("the benchmark finds a lost text or control in either peer's format, and nothing else", () => {
  for (const theirs of PEERS) {
    const counts = (ours) => [lost(ours, theirs).controls.length, lost(ours, theirs).texts.length];
    assert.deepEqual(counts(OURS), [0, 0]);
    assert.deepEqual(counts(OURS.replace("机", "")), [0, 1]);
    assert.deepEqual(counts(OURS.replace('- button "Open" [ref=e3]', "")), [1, 0]);
    assert.deepEqual(counts(OURS.replace("link", "heading")), [1, 0]);
  }
});
