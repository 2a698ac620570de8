// Cuts a long result into parts that every client passes on whole, and keeps the rest for the `more` tool.

import { Buffer } from "node:buffer";
import { TabwireError } from "../base/errors.ts";

/** With the notes around it, a part stays under 8,000 o200k tokens. */
const PART_TOKENS = 7500;
/** Claude Code moves a text of more than 50,000 characters into a file. */
const PART_CHARS = 45_000;
const KEPT_RESTS = 8;
const IDLE_MS = 100;
/** Lines, in pieces short enough to count quickly. */
const PIECE = /[^\n]{1,400}\n?|\n/gu;

export class Parts {
  #rests = new Map<number, string>();
  #nextId = 1;

  /** The first part of a text, and the id of the rest if there is any. */
  async cut(text: string): Promise<{ part: string; restId?: number }> {
    const length = await fittingLength(text);
    if (length === text.length) return { part: text };
    const restId = this.#nextId++;
    this.#rests.set(restId, text.slice(length));
    this.#rests.delete(restId - KEPT_RESTS);
    return { part: text.slice(0, length), restId };
  }

  rest(id: unknown): string {
    const rest = this.#rests.get(Number(id));
    if (rest !== undefined) return rest;
    throw new TabwireError("usage", "No cut result has that id any more.", "Repeat the call that was cut.");
  }
}

function loadTokenizer(): Promise<typeof import("gpt-tokenizer/encoding/o200k_base")> {
  return import("gpt-tokenizer/encoding/o200k_base");
}

async function fittingLength(text: string): Promise<number> {
  // A token is at least a byte, so most results need no tokenizer. It is slow to load, which is best done while the
  // model reads such a result. A server that is never called does not pay for it.
  if (Buffer.byteLength(text) <= PART_TOKENS) {
    setTimeout(loadTokenizer, IDLE_MS);
    return text.length;
  }
  const { countTokens } = await loadTokenizer();
  let tokens = 0;
  for (const { 0: piece, index } of text.matchAll(PIECE)) {
    tokens += countTokens(piece, { disallowedSpecial: new Set() });
    if (tokens > PART_TOKENS || index + piece.length > PART_CHARS) return index;
  }
  return text.length;
}
