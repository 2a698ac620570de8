// `deno task release [PLATFORM...]`: fills dist/release with everything that a release publishes.

import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import {
  copyFileSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { promisify } from "node:util";
import lock from "../package-lock.json" with { type: "json" };
import { bundle, compile, NOTICES } from "./bundle.ts";
import { removeSignature } from "./mach_o.ts";

/** Each platform, and its name in the npm packages that hold Bun's runtimes. */
const PLATFORMS = {
  "linux-x64": "linux-x64",
  "linux-arm64": "linux-aarch64",
  "macos-x64": "darwin-x64",
  "macos-arm64": "darwin-aarch64",
  "windows-x64": "windows-x64",
} as const;
type Platform = keyof typeof PLATFORMS;

const RELEASE = resolve("dist/release");

async function run(cwd: string, program: string, ...args: string[]): Promise<string> {
  return (await promisify(execFile)(program, args, { cwd })).stdout.trim();
}

function digest(algorithm: string, path: string, encoding: "hex" | "base64"): string {
  return createHash(algorithm).update(readFileSync(path)).digest(encoding);
}

/** Resolves to the tarball's path. */
async function npmPack(spec: string, folder: string): Promise<string> {
  const flags = ["--ignore-scripts", "--prefer-offline", "--loglevel=error", `--pack-destination=${folder}`];
  // The last line, because npm 10 runs `prepare` all the same, and says so.
  return join(folder, (await run(".", "npm", "pack", spec, ...flags)).split("\n").at(-1)!);
}

/** Bun would download a runtime itself, but past the user's registry and the lock file. */
async function fetchRuntime(platform: Platform, folder: string): Promise<string> {
  const name = `@oven/bun-${PLATFORMS[platform]}` as const;
  const { version, integrity } = lock.packages[`node_modules/${name}`];
  const tarball = await npmPack(`${name}@${version}`, folder);
  if (`sha512-${digest("sha512", tarball, "base64")}` !== integrity) {
    throw new Error(`${name} is not the package that package-lock.json names. Check npm's registry setting.`);
  }
  await run(folder, "tar", "-xzf", tarball);
  return join(folder, "package", "bin");
}

/** Archives have no version in their names, so that one address can always lead to the latest. */
async function archive(name: string, fill: (content: string, scratch: string) => Promise<void>): Promise<void> {
  const scratch = mkdtempSync(join(tmpdir(), "tabwire-release-"));
  try {
    const content = join(scratch, "content");
    mkdirSync(content);
    await fill(content, scratch);
    for (const path of ["LICENSE", NOTICES]) copyFileSync(path, join(content, basename(path)));
    const packer = name.endsWith(".zip") ? ["zip", "-qrX"] : ["tar", "--owner=0", "--group=0", "-czf"];
    await run(content, packer[0], ...packer.slice(1), join(RELEASE, name), ...readdirSync(content).sort());
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

function archiveExecutable(platform: Platform): Promise<void> {
  const [suffix, format] = platform.startsWith("windows") ? [".exe", "zip"] : ["", "tar.gz"];
  return archive(`tabwire-${platform}.${format}`, async (content, scratch) => {
    const runtime = join(await fetchRuntime(platform, scratch), `bun${suffix}`);
    const target = `--target=bun-${PLATFORMS[platform]}`;
    const executable = join(content, `tabwire${suffix}`);
    compile(executable, target, `--compile-executable-path=${runtime}`);
    // Bun signs anew only for arm64. Here it leaves its own signature, now broken, and x64 needs none.
    if (platform === "macos-x64") removeSignature(executable);
  });
}

function archiveExtension(): Promise<void> {
  return archive("tabwire-extension.zip", async (content) => {
    // It reads what the bundling has just written.
    (await import("../src/host/embedded.ts")).writeExtension(content);
    // The store refuses a new item that brings its own key.
    const { key: _, ...manifest } = JSON.parse(readFileSync(join(content, "manifest.json"), "utf8"));
    writeFileSync(join(content, "manifest.json"), JSON.stringify(manifest, null, 2));
  });
}

const platforms = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PLATFORMS);
const unknown = platforms.find((platform) => !Object.hasOwn(PLATFORMS, platform));
if (unknown !== undefined) {
  console.error(`There is no platform "${unknown}". Choose from ${Object.keys(PLATFORMS).join(", ")}.`);
  process.exit(2);
}

bundle();
rmSync(RELEASE, { recursive: true, force: true });
mkdirSync(RELEASE);
await Promise.all([...(platforms as Platform[]).map(archiveExecutable), archiveExtension()]);
renameSync(await npmPack(".", RELEASE), join(RELEASE, "tabwire-npm.tgz"));
for (const path of ["dist/tabwire.js", "compile/install.sh", "compile/install.ps1", "LICENSE", NOTICES]) {
  copyFileSync(path, join(RELEASE, basename(path)));
}
const sums = readdirSync(RELEASE).sort().map((name) => `${digest("sha256", join(RELEASE, name), "hex")}  ${name}\n`);
writeFileSync(join(RELEASE, "SHA256SUMS"), sums.join(""));
console.log(`${sums.join("")}built dist/release`);
