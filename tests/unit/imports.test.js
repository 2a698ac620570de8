// Folders import only downwards.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const SOURCE = join(import.meta.dirname, "../../src");
const LAYERS = [
  "base",
  "access",
  "snapshot",
  "page",
  "bidi",
  "host",
  "link",
  "routes",
  "journal",
  "browser",
  "doctor",
  "commands",
  "cli",
  "mcp",
  "hub",
];
/** The page script is bundled apart, so the hub may take only its types. */
const TYPES_ONLY = "page";

Deno.test("imports point down the layers", () => {
  const files = readdirSync(SOURCE, { recursive: true }).filter((name) => /\/.*\.ts$/.test(name));
  const wrong = files.flatMap((file) => {
    const own = file.split("/")[0];
    return [...readFileSync(join(SOURCE, file), "utf8").matchAll(/^import (type )?[^;]*"\.\.\/(\w+)\//gm)]
      .filter(([, type, other]) =>
        !LAYERS.includes(own) || LAYERS.indexOf(other) > LAYERS.indexOf(own) || (other === TYPES_ONLY && !type)
      )
      .map(([, , other]) => `${file} imports ${other}`);
  });
  assert.ok(files.length > 50);
  assert.deepEqual(wrong, []);
});
