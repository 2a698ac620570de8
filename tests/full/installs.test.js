// A real release, and the main job from each way to install it.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { copyFileSync, existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { copySource, mainJob, newFolder, tool } from "../support/installed.js";
import { installerTests } from "../support/installer.js";
import { ROOT } from "../support/markdown.js";
import { worldTest } from "../support/world.js";

const RELEASE = join(ROOT, "dist/release");
const ARCHIVE = join(RELEASE, `tabwire-linux-${process.arch}.tar.gz`);
const LEGAL = ["LICENSE", "THIRD-PARTY-NOTICES.txt"];

function has(program) {
  return spawnSync("sh", ["-c", 'command -v "$0"', program]).status === 0;
}

/** Every program of this machine but the JavaScript runtimes, for the commands and for the browser. */
function hideRuntimes(world) {
  const folder = newFolder(world, "path");
  const { PATH } = process.env;
  for (const from of PATH.split(":").filter(existsSync)) {
    for (const name of readdirSync(from).filter((name) => !/^(node(js)?|deno|bunx?|np[mx]|tabwire)$/.test(name))) {
      if (existsSync(join(from, name)) && !existsSync(join(folder, name))) {
        symlinkSync(join(from, name), join(folder, name));
      }
    }
  }
  process.env.PATH = world.env.PATH = folder;
  world.cleanUps.push(() => process.env.PATH = PATH);
  assert.ok(!has("node") && !has("deno"));
}

Deno.test.beforeAll(() => tool(ROOT, Deno.execPath(), "task", "release"));

worldTest("a release has an executable for each platform, with its licences and a right sum", async (world) => {
  const checked = await tool(RELEASE, "sha256sum", "--check", "SHA256SUMS");
  assert.equal(checked.match(/: OK$/gm).length, readdirSync(RELEASE).length - 1);
  // The magic number and the processor, as ELF, Mach-O and PE write them. On macOS only arm64 has a signature command.
  const headers = {
    "linux-x64.tar.gz": /^7f454c46.{28}3e00/,
    "linux-arm64.tar.gz": /^7f454c46.{28}b700/,
    "macos-x64.tar.gz": /^cffaedfe07000001(?!.*1d00000010000000)/,
    "macos-arm64.tar.gz": /^cffaedfe0c000001.*1d00000010000000/,
    "windows-x64.zip": /^4d5a.*504500006486/,
  };
  await Promise.all(
    Object.entries(headers).map(async ([name, header]) => {
      const folder = newFolder(world, name);
      const [unpack, executable] = name.endsWith(".zip") ? [["unzip"], "tabwire.exe"] : [["tar", "-xzf"], "tabwire"];
      await tool(folder, ...unpack, join(RELEASE, `tabwire-${name}`));
      assert.deepEqual(readdirSync(folder).sort(), [...LEGAL, executable]);
      const bytes = readFileSync(join(folder, executable));
      assert.match(bytes.toString("hex", 0, 4096), header);
      assert.ok(bytes.includes("No browser is connected."), `${name} holds a bare runtime`);
    }),
  );
  const notices = readFileSync(join(RELEASE, LEGAL[1]), "utf8");
  for (const name of ["chromium-bidi", "zod", "ws", "ajv", "bun"]) {
    assert.match(notices, new RegExp(`^${name} \\d`, "m"));
  }
  assert.doesNotMatch(notices, /^(react|fast-check) \d/m);
});

worldTest("the store's zip is the extension that setup writes, with icons and without the key", async (world) => {
  const { extensionDir } = await world.data("setup", "--user-data-dir", "profile");
  const store = newFolder(world, "store");
  await tool(store, "unzip", join(RELEASE, "tabwire-extension.zip"));
  await tool(store, "diff", "-r", ...[...LEGAL, "manifest.json"].map((name) => `--exclude=${name}`), ".", extensionDir);
  const [zipped, { key, ...unpacked }] = [store, extensionDir].map((folder) =>
    JSON.parse(readFileSync(join(folder, "manifest.json"), "utf8"))
  );
  assert.ok(key);
  assert.deepEqual(zipped, unpacked);
  for (const size of [16, 32, 48, 128]) {
    const png = readFileSync(join(store, zipped.icons[size]));
    assert.deepEqual([png.toString("latin1", 1, 4), png.readUInt32BE(16), png.readUInt32BE(20)], ["PNG", size, size]);
  }
});

worldTest("the unpacked archive does the main job without Node or Deno", async (world) => {
  hideRuntimes(world);
  const folder = newFolder(world, "unpacked");
  await tool(folder, "tar", "-xzf", ARCHIVE);
  await mainJob(world, join(folder, "tabwire"));
});

worldTest("what install.sh installs does the main job", async (world) => {
  hideRuntimes(world);
  const stdin = readFileSync(join(RELEASE, "install.sh"));
  assert.match(await world.ok("-s", RELEASE, { program: "sh", stdin }), /Add .*\.local\/bin to your PATH/);
  await mainJob(world, join(world.folder, ".local/bin/tabwire"));
});

worldTest("the npm tarball of a fresh clone is the release's, and does the main job", async (world) => {
  const source = copySource(join(world.folder, "source"));
  const tarball = join(source, (await tool(source, "npm", "pack")).trim().split("\n").at(-1));
  await tool(source, "cmp", tarball, join(RELEASE, "tabwire-npm.tgz"));
  const prefix = newFolder(world, "npm");
  await tool(prefix, "npm", "install", "--global", `--prefix=${prefix}`, tarball);
  await tool(world.folder, "rm", "-r", source);
  for (const name of ["LICENSE", `dist/${LEGAL[1]}`]) {
    assert.ok(existsSync(join(prefix, "lib/node_modules/tabwire", name)));
  }
  await mainJob(world, join(prefix, "bin/tabwire"));
});

worldTest("npm install of a git URL does the main job", async (world) => {
  const source = copySource(join(world.folder, "source"));
  const settings = ["user.name=test", "user.email=test@example.com", "commit.gpgsign=false"].flatMap((
    line,
  ) => ["-c", line]);
  for (const args of [["init"], ["add", "."], ["commit", "-m", "source"]]) {
    await tool(source, "git", ...settings, ...args);
  }
  const project = newFolder(world, "uses-tabwire");
  const globally = tool(project, "npm", "install", "--global", `--prefix=${project}/global`, `git+file://${source}`);
  await assert.rejects(globally, /Add --install-links/);
  await tool(project, "npm", "init", "--yes");
  await tool(project, "npm", "install", `git+file://${source}`);
  await mainJob(world, join(project, "node_modules/.bin/tabwire"));
});

worldTest("the bundle does the main job under deno run", async (world) => {
  const bundle = join(newFolder(world, "a bundle"), "tabwire.js");
  copyFileSync(join(RELEASE, "tabwire.js"), bundle);
  world.env.DENO_NO_UPDATE_CHECK = "1";
  await mainJob(world, bundle, [Deno.execPath(), "run", "-A"]);
});

// .ci/run installs these two where it can.
Deno.test("the workflow passes actionlint", { ignore: !has("actionlint") }, async () => {
  assert.equal(await tool(ROOT, "actionlint", ".github/workflows/release.yml"), "");
});

if (has("pwsh")) {
  installerTests("install.ps1", {
    command: ["pwsh", "-NoProfile", "-File", join(ROOT, "compile/install.ps1")],
    archive: "tabwire-windows-x64.zip",
    pack: ["zip"],
    executable: "tabwire.exe",
    flags: ["-NoPath"],
  });
} else Deno.test.ignore("install.ps1 needs pwsh", () => {});
