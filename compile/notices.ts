// The licences of the packages whose code is in a bundle.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import manifest from "../package.json" with { type: "json" };

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
/** The MCP SDK ships with its own dependencies bundled in. It marks each, but leaves their licences out. */
const INLINED = /^\/\/#region .*\/\.pnpm\/(@?[^@]+)@([\d.]+)/gm;

function keptLicense(name: string): string {
  const path = join("compile", "licenses", `${name}.txt`);
  if (!existsSync(path)) throw new Error(`${name} is bundled without its licence. Put the text in ${path}.`);
  return readFileSync(path, "utf8");
}

function noticesOf(file: string): [title: string, text: string][] {
  const folder = PACKAGE_FOLDER.exec(file.replaceAll("\\", "/"))?.[0];
  if (!folder) return [];
  const { name, version } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const texts = readdirSync(folder).sort().filter((entry) => /^(licen[cs]e|notice)/i.test(entry))
    .map((entry) => readFileSync(join(folder, entry), "utf8"));
  const inlined = [...readFileSync(file, "utf8").matchAll(INLINED)];
  return [
    [`${name} ${version}`, texts.join("\n") || keptLicense(name)],
    ...inlined.map(([, name, version]): [string, string] => [`${name} ${version}`, keptLicense(name)]),
  ];
}

export function notices(files: Iterable<string>): string {
  const packages = new Map([...files].flatMap(noticesOf)).set(
    `bun ${manifest.devDependencies.bun}`,
    keptLicense("bun"),
  );
  const sections = [...packages.keys()].sort().map((title) => `${title}\n\n${packages.get(title)!.trim()}\n`);
  return ["tabwire contains the following software.\n", ...sections].join(`\n${"=".repeat(80)}\n`);
}
