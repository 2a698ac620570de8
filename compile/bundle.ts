// Bundles the page script and the extension into dist/embedded.json, with --executable builds dist/tabwire,
// and with --fixtures bundles the scripts that test pages load.

import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import manifest from "../package.json" with { type: "json" };

const BUN = join("node_modules", "bun", "bin", "bun.exe");

function bun(...args: string[]): string {
  return execFileSync(BUN, ["build", ...args], {
    encoding: "utf8",
    maxBuffer: 1 << 26,
    stdio: ["ignore", "pipe", "inherit"],
  });
}

function browserScript(entry: string): string {
  // Names are kept: people read the extension that they load, and the mapper sends functions to pages as text.
  return bun(entry, "--target=browser", "--format=iife", "--minify-whitespace", "--minify-syntax");
}

function embed(): void {
  const extension: Record<string, string> = {};
  for (const name of ["worker", "popup", "consent"]) extension[`${name}.js`] = browserScript(`extension/${name}.ts`);
  for (const name of ["popup.html", "consent.html", "style.css"]) {
    extension[name] = readFileSync(`extension/${name}`, "utf8");
  }
  const declared = JSON.parse(readFileSync("extension/manifest.json", "utf8"));
  extension["manifest.json"] = JSON.stringify({ ...declared, version: manifest.version }, null, 2);
  mkdirSync("dist", { recursive: true });
  writeFileSync("dist/embedded.json", JSON.stringify({ pageScript: browserScript("src/page/main.ts"), extension }));
}

/** The same sources give the same stamp, so a rebuild alone does not retire a running hub. */
function stamp(): string {
  const sources = readdirSync("src", { recursive: true, encoding: "utf8" }).sort().map((name) => join("src", name));
  const hash = createHash("sha256");
  for (const path of [...sources, "dist/embedded.json", "package-lock.json"]) {
    if (statSync(path).isFile()) hash.update(readFileSync(path));
  }
  return hash.digest("hex").slice(0, 10);
}

function compile(): void {
  const suffix = process.platform === "win32" ? ".exe" : "";
  bun(
    "src/main.ts",
    "--compile",
    // Bytecode and splitting let a client start without parsing the hub.
    "--bytecode",
    "--format=esm",
    "--splitting",
    "--minify-whitespace",
    "--minify-syntax",
    // The folder that a command runs in must not be able to configure it.
    "--no-compile-autoload-dotenv",
    "--no-compile-autoload-bunfig",
    `--define=TABWIRE_STAMP="${stamp()}"`,
    `--outfile=dist/tabwire-next${suffix}`,
  );
  // A running executable cannot be overwritten, but it can be replaced.
  renameSync(`dist/tabwire-next${suffix}`, `dist/tabwire${suffix}`);
  console.log(`built dist/tabwire${suffix}`);
}

embed();
if (process.argv.includes("--executable")) compile();
if (process.argv.includes("--fixtures")) {
  bun("fixtures/bundled/libraries.js", "fixtures/bundled/names.js", "--outdir=dist/fixtures", "--format=iife");
}
