// Bundles the page script and the extension into dist/embedded.json, and the whole program into dist/tabwire.js.
// With --executable it also builds dist/tabwire, and with --fixtures the scripts that test pages load.

import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import manifest from "../package.json" with { type: "json" };
import { bun, bundledFiles } from "./bun.ts";
import { notices } from "./notices.ts";

export const NOTICES = "dist/THIRD-PARTY-NOTICES.txt";

function filesIn(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => name.replaceAll("\\", "/")).sort()
    .filter((name) => !/(^|\/)\./.test(name) && statSync(join(folder, name)).isFile());
}

/** The same sources give the same stamp, so a rebuild alone neither retires a hub nor reloads the extension. */
function stamp(): string {
  const sources = ["src", "extension"].flatMap((folder) => filesIn(folder).map((name) => join(folder, name)));
  const hash = createHash("sha256");
  for (const path of [...sources, "package-lock.json"]) hash.update(readFileSync(path));
  return hash.digest("hex").slice(0, 10);
}

const STAMP = stamp();
// Names are kept: people read the extension that they load, and the mapper sends functions to pages as text.
const SHARED_FLAGS = ["--minify-whitespace", "--minify-syntax", `--define=TABWIRE_STAMP="${STAMP}"`];

function browserScript(entry: string): string {
  return bun(entry, "--target=browser", "--format=iife", ...SHARED_FLAGS);
}

function embed(): void {
  const extension: Record<string, string> = {};
  for (const name of filesIn("extension")) {
    const path = `extension/${name}`;
    if (!name.endsWith(".ts")) extension[name] = readFileSync(path, name.endsWith(".png") ? "base64" : "utf8");
    else if (name === "worker.ts" || existsSync(path.replace(/ts$/, "html"))) {
      extension[name.replace(/ts$/, "js")] = browserScript(path);
    }
  }
  const { version } = manifest;
  const declared = JSON.parse(extension["manifest.json"]);
  extension["manifest.json"] = JSON.stringify({ ...declared, version, version_name: `${version}+${STAMP}` }, null, 2);
  writeFileSync("dist/embedded.json", JSON.stringify({ pageScript: browserScript("src/page/main.ts"), extension }));
}

export function bundle(): void {
  embed();
  bun("src/main.ts", "--target=node", "--banner=#!/usr/bin/env node", "--outfile=dist/tabwire.js", ...SHARED_FLAGS);
  writeFileSync(NOTICES, notices(bundledFiles));
}

/** `flags` can choose another platform. */
export function compile(executable: string, ...flags: string[]): void {
  bun(
    "src/main.ts",
    "--compile",
    // Bytecode and splitting let a client start without parsing the hub.
    "--bytecode",
    "--format=esm",
    "--splitting",
    // The folder that a command runs in must not be able to configure it.
    "--no-compile-autoload-dotenv",
    "--no-compile-autoload-bunfig",
    `--outfile=${executable}`,
    ...SHARED_FLAGS,
    ...flags,
  );
}

if (import.meta.main) {
  bundle();
  if (process.argv.includes("--executable")) {
    const suffix = process.platform === "win32" ? ".exe" : "";
    compile(`dist/tabwire-next${suffix}`);
    // A running executable cannot be overwritten, but it can be replaced.
    renameSync(`dist/tabwire-next${suffix}`, `dist/tabwire${suffix}`);
    console.log(`built dist/tabwire${suffix}`);
  }
  if (process.argv.includes("--fixtures")) {
    bun("fixtures/bundled/libraries.js", "fixtures/bundled/names.js", "--outdir=dist/fixtures", "--format=iife");
  }
}
