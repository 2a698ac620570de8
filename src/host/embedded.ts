// What the build puts inside the executable: the page script and the extension's files.

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import embedded from "../../dist/embedded.json" with { type: "json" };

export const PAGE_SCRIPT: string = embedded.pageScript;

export function writeExtension(folder: string): void {
  mkdirSync(folder, { recursive: true });
  for (const [name, text] of Object.entries(embedded.extension)) writeFileSync(join(folder, name), text);
}
