// The examples in the project's Markdown.

import { readFileSync } from "node:fs";
import { join } from "node:path";

export const ROOT = join(import.meta.dirname, "../..");

export function shellBlocks(page) {
  return Array.from(readFileSync(join(ROOT, page), "utf8").matchAll(/^```sh\n([^]*?)^```$/gm), ([, block]) => block);
}
