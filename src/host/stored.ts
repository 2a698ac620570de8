// Versioned JSON files that only the user can read.

import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import * as z from "zod";
import { messageOf, TabwireError } from "../base/errors.ts";

export function readStored<T>(path: string, schema: z.ZodType<T>): T | undefined {
  if (!existsSync(path)) return undefined;
  try {
    return schema.parse(JSON.parse(new TextDecoder().decode(readFileSync(path))));
  } catch (error) {
    const cause = error instanceof z.ZodError
      ? error.issues.map((issue) => `${issue.path.join(".")}: ${issue.message}`).join("; ")
      : messageOf(error);
    throw new TabwireError("failed", `Cannot read ${path}: ${cause}.`, "Correct that file, or move it away.");
  }
}

/** Replaces the file in one step, so that a crash leaves the old content or the new. */
export function writeStored(path: string, content: unknown): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const draft = `${path}.${process.pid}.draft`;
  writeFileSync(draft, JSON.stringify(content, null, 2) + "\n", { mode: 0o600 });
  renameSync(draft, path);
}
