// Frames and chunks survive any splitting, and garbage closes only the stream.

import assert from "node:assert/strict";
import fc from "fast-check";
import { chunked } from "../../src/base/chunks.ts";
import { encodeFrame, FramedStream } from "../../src/base/framing.ts";

const SEEDED = { seed: 1, numRuns: 200 };

function receiver() {
  const stream = new FramedStream({ write() {}, end() {} });
  const got = [];
  stream.onMessage = (message) => got.push(message);
  return { stream, got };
}

Deno.test("frames arrive whole wherever the bytes are split", () => {
  fc.assert(
    fc.property(fc.array(fc.jsonValue({ stringUnit: "binary" })), fc.integer({ min: 1, max: 40 }), (messages, size) => {
      const { stream, got } = receiver();
      const bytes = new Uint8Array(messages.flatMap((message) => [...encodeFrame(message)]));
      for (let start = 0; start < bytes.length; start += size) stream.receive(bytes.subarray(start, start + size));
      assert.equal(JSON.stringify(got), JSON.stringify(messages));
    }),
    SEEDED,
  );
});

Deno.test("garbage never throws, and an oversized frame is refused at its header", () => {
  fc.assert(
    fc.property(fc.uint8Array({ minLength: 4 }), (bytes) => {
      const { stream } = receiver();
      stream.maxFrameBytes = 1024;
      stream.receive(bytes);
      if (new DataView(bytes.buffer).getUint32(0, true) > 1024) assert.ok(!stream.isOpen);
    }),
    SEEDED,
  );
});

Deno.test("chunks stay under 1 MB, split no character, and join again", () => {
  fc.assert(
    fc.property(
      fc.constantFrom("😀", '"', "\u0001", "日", "a"),
      fc.nat(3),
      fc.integer({ min: 0, max: 400_000 }),
      (unit, lead, times) => {
        const wire = {
          send(part) {
            assert.ok(encodeFrame(part).length < 1024 * 1024 && (part.chunk?.isWellFormed() ?? true));
            wire.onMessage(part);
          },
        };
        const link = chunked(wire);
        let got;
        link.onMessage = (message) => got = message;
        const text = "x".repeat(lead) + unit.repeat(times);
        link.send({ text });
        assert.ok(got.text === text);
      },
    ),
    { ...SEEDED, numRuns: 30 },
  );
});
