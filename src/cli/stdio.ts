// Standard streams without `process.stdout`, whose set-up takes longer than a small command.

import { writeSync } from "node:fs";
import { TabwireError } from "../base/errors.ts";

const MAX_STDIN_BYTES = 8 * 1024 * 1024;

export function write(fd: 1 | 2, text: string): void {
  let bytes = new TextEncoder().encode(text);
  while (bytes.length > 0) {
    try {
      bytes = bytes.subarray(writeSync(fd, bytes));
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === "EPIPE") return;
      if (code !== "EAGAIN") throw error;
    }
  }
}

export async function readStdin(): Promise<string> {
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    size += chunk.length;
    if (size > MAX_STDIN_BYTES) throw new TabwireError("usage", "Standard input is larger than 8 MB.", "Send less.");
    chunks.push(chunk);
  }
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(await new Blob(chunks).arrayBuffer());
  } catch {
    throw new TabwireError("usage", "Standard input is not UTF-8.", "Save or convert it as UTF-8.");
  }
}
