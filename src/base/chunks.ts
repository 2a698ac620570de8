// Splits large messages, because Chrome drops a native port that sends it more than 1 MB at once.

import type { Transport } from "./transport.ts";

/** JSON spends at most 6 bytes on a character, so a chunk always fits. */
const CHUNK_CHARS = 170_000;
const MAX_MESSAGE_CHARS = 256 * 1024 * 1024;

interface Chunk {
  chunk: string;
  last: boolean;
}

export function chunked(inner: Transport): Transport {
  let received = "";
  const outer: Transport = {
    close: () => inner.close(),
    send(message) {
      const text = JSON.stringify(message);
      if (text.length <= CHUNK_CHARS) return inner.send(message);
      for (let start = 0, end = 0; start < text.length; start = end) {
        end = start + CHUNK_CHARS;
        // Chrome's JSON parser replaces half a surrogate pair.
        if ((text.codePointAt(end - 1) ?? 0) > 0xffff) end--;
        inner.send({ chunk: text.slice(start, end), last: end >= text.length } satisfies Chunk);
      }
    },
  };
  inner.onClose = (reason) => outer.onClose?.(reason);
  inner.onMessage = (message) => {
    const { chunk, last } = message as Partial<Chunk>;
    if (typeof chunk !== "string") return outer.onMessage?.(message);
    received += chunk;
    if (received.length > MAX_MESSAGE_CHARS) return inner.close();
    if (!last) return;
    const text = received;
    received = "";
    outer.onMessage?.(JSON.parse(text));
  };
  return outer;
}
