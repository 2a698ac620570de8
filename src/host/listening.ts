// What `tabwire listen` keeps between runs: the port, and the secrets of the paired browsers.

import { rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import type { Home } from "./home.ts";
import { readStored, writeStored } from "./stored.ts";

const schema = z.object({
  version: z.literal(1),
  port: z.number().int().min(1).max(65_535),
  pairings: z.array(z.object({ id: z.string(), secret: z.string() })),
});

export type Listening = Omit<z.output<typeof schema>, "version">;

function path(home: Home): string {
  return join(home.host, "listen.json");
}

/** Nothing while listening is off. */
export function readListening(home: Home): Listening | undefined {
  return readStored(path(home), schema);
}

export function saveListening(home: Home, listening: Listening | undefined): void {
  if (listening) writeStored(path(home), { version: 1, ...listening });
  else rmSync(path(home), { force: true });
}
