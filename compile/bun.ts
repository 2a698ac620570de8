// Runs Bun's bundler, and remembers which files it took in.

import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";

const BUN = join("node_modules", "bun", "bin", "bun.exe");
const METAFILE = join("dist", "metafile.json");

export const bundledFiles = new Set<string>();

/** Returns the bundle, unless the arguments name a place for it. */
export function bun(...args: string[]): string {
  mkdirSync("dist", { recursive: true });
  const output = execFileSync(BUN, ["build", `--metafile=${METAFILE}`, ...args], {
    encoding: "utf8",
    maxBuffer: 1 << 26,
    stdio: ["ignore", "pipe", "inherit"],
  });
  for (const path of Object.keys(JSON.parse(readFileSync(METAFILE, "utf8")).inputs)) bundledFiles.add(path);
  rmSync(METAFILE);
  return output;
}
