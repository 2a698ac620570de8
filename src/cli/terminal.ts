// Asks the person at the terminal.

import { createInterface } from "node:readline";
import { isatty } from "node:tty";
import { printable } from "../base/text.ts";

/** Resolves to null where the streams are pipes, as an agent's are: what comes down a pipe approves nothing. */
export function askAtTerminal(text: string, signal: AbortSignal): Promise<string | null> {
  if (!isatty(0) || !isatty(2)) return Promise.resolve(null);
  const terminal = createInterface({ input: process.stdin, output: process.stderr, terminal: false, signal });
  return new Promise<string | null>((resolve) => {
    terminal.on("close", () => resolve(null)).question(printable(text), resolve);
  }).finally(() => terminal.close());
}
