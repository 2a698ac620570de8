// The bundle on Node, and what the install script does with releases good and bad. full/installs.test.js has the rest.

import assert from "node:assert/strict";
import { copyFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { newFolder, useCommand } from "./support/installed.js";
import { installerTests } from "./support/installer.js";
import { ROOT } from "./support/markdown.js";
import { worldTest } from "./support/world.js";

worldTest("the bundle needs nothing but Node", async (world) => {
  const bundle = join(newFolder(world, "bundle"), "tabwire.mjs");
  copyFileSync(join(ROOT, "dist/tabwire.js"), bundle);
  useCommand(world, "node", bundle);
  await world.useBrowser("launch");
  assert.match(await world.open("plain.html"), /heading "Plain page"/);
});

worldTest("a command takes over the set-up of an older version only", async (world) => {
  const [manifest, launcher] = ["extension/manifest.json", "host/launcher"].map((name) => join(world.home, name));
  const command = async () => {
    await world.ok("session", "list");
    await world.ok("hub", "stop");
  };
  await command();
  assert.ok(!existsSync(manifest));
  await world.ok("setup", "--user-data-dir", "profile");
  const read = () => [manifest, launcher].map((path) => readFileSync(path, "utf8"));
  const fresh = read();
  const of = (version) => JSON.stringify({ version, version_name: `${version}+other` });
  const cases = [[of("0.0.10"), true], ["{", true], [of(JSON.parse(fresh[0]).version), false], [of("1000.0.0"), false]];
  for (const [text, takenOver] of cases) {
    writeFileSync(manifest, text);
    writeFileSync(launcher, "another");
    await command();
    assert.deepEqual(read(), takenOver ? fresh : [text, "another"]);
  }
});

installerTests("install.sh", {
  command: ["sh", join(ROOT, "compile/install.sh")],
  archive: `tabwire-linux-${process.arch}.tar.gz`,
  pack: ["tar", "-czf"],
  executable: "tabwire",
});
