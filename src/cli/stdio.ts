// Standard streams without `process.stdout`, whose set-up takes longer than a small command.

import { writeSync } from "node:fs";
import { TabwireError } from "../base/errors.ts";

export const MAX_INPUT_BYTES = 8 * 1024 * 1024;

/** Returns false when nobody reads any more. */
export function write(fd: 1 | 2, text: string): boolean {
  let bytes = new TextEncoder().encode(text);
  while (bytes.length > 0) {
    try {
      bytes = bytes.subarray(writeSync(fd, bytes));
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === "EPIPE") return false;
      if (code !== "EAGAIN") throw error;
    }
  }
  return true;
}

export function readStdin(): Promise<string> {
  return readText(process.stdin, "Standard input");
}

export async function readText(source: AsyncIterable<Uint8Array<ArrayBuffer>>, name: string): Promise<string> {
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  for await (const chunk of source) {
    size += chunk.length;
    if (size > MAX_INPUT_BYTES) throw tooLarge(name);
    chunks.push(chunk);
  }
  return decode(await new Blob(chunks).arrayBuffer(), name);
}

export function decode(bytes: ArrayBuffer | Uint8Array, name: string): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new TabwireError("usage", `${name} is not UTF-8.`, "Save or convert it as UTF-8.");
  }
}

export function tooLarge(name: string): TabwireError {
  return new TabwireError("usage", `${name} is larger than 8 MB.`, "Send less.");
}
