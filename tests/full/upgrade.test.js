// A newer build arrives while the person's browser runs, and nobody runs `setup` or presses reload.

import assert from "node:assert/strict";
import { copyFileSync, mkdtempSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import {
  assertServedBy,
  copySource,
  newFolder,
  saveBilling,
  shareBilling,
  tool,
  useCommand,
} from "../support/installed.js";
import { ROOT } from "../support/markdown.js";
import { Person } from "../support/person.js";
import { EXECUTABLE, worldTest } from "../support/world.js";

const OWN = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
const NEWER = "1000.0.0";
let source;

Deno.test.beforeAll(async () => {
  source = copySource(mkdtempSync(join(tmpdir(), "tabwire-newer-")));
  symlinkSync(join(ROOT, "node_modules"), join(source, "node_modules"));
  writeFileSync(join(source, "package.json"), JSON.stringify({ ...OWN, version: NEWER }));
  await tool(source, Deno.execPath(), "task", "build");
});
Deno.test.afterAll(() => rmSync(source, { recursive: true }));

/** Puts an executable in a folder as the install script does, and makes it the world's tabwire. */
function place(world, folder, version) {
  const path = join(newFolder(world, folder), "tabwire");
  copyFileSync(version === NEWER ? join(source, "dist/tabwire") : EXECUTABLE, `${path}.new`);
  renameSync(`${path}.new`, path);
  useCommand(world, path);
  return path;
}

/** What the browser has loaded, whatever is on disk. */
async function assertExtensionIs({ person }, version) {
  const worker = await person.find(`${person.extensionId}/worker.js`);
  assert.equal(await worker.evaluate("chrome.runtime.getManifest().version"), version);
}

worldTest("an upgrade and a downgrade in place keep the shared tab, its grant and the journals", async (world) => {
  place(world, "bin", OWN.version);
  await shareBilling(world);
  await saveBilling(world, "Before");
  const journal = join(newFolder(world, "home/journals"), "earlier.jsonl");
  writeFileSync(journal, "kept");

  for (const version of [NEWER, OWN.version]) {
    const path = place(world, "bin", version);
    await saveBilling(world, `With ${version}`);
    await assertServedBy(world, path);
    await assertExtensionIs(world, version);
    await world.fails(6, /Full/, "eval", "1");
  }
  assert.equal(readFileSync(journal, "utf8"), "kept");
});

worldTest("a newer executable in another place takes over, and the old one can go", async (world) => {
  const old = place(world, "old", OWN.version);
  await shareBilling(world);
  const path = place(world, "new", NEWER);
  await saveBilling(world, "After");
  await assertExtensionIs(world, NEWER);
  rmSync(old);
  await world.ok("hub", "stop");
  await saveBilling(world, "Without the old one");
  await assertServedBy(world, path);
});

worldTest(
  "an upgrade while the browser is closed keeps the lasting grants, and brings no others back",
  async (world) => {
    const { origin, other } = world.server;
    place(world, "bin", OWN.version);
    const { extensionDir, extensionId } = world.person = await Person.start(world);
    for (const [site, reach] of [[origin, "always"], [other, "site"]]) {
      await world.person.share(await world.person.openTab(`${site}/pages/plain.html`), "Read", { reach });
    }
    await world.person.quit();

    const path = place(world, "bin", NEWER);
    // The same profile starts again, this time without `setup`.
    const data = (...args) => args[0] === "setup" ? { extensionDir, extensionId } : world.data(...args);
    world.person = await Person.start({ folder: world.folder, data });
    assert.match(await world.open("plain.html"), /heading "Plain page"/);
    await assertServedBy(world, path);
    await assertExtensionIs(world, NEWER);
    const refused = world.fails(6, /denied/i, "open", `${other}/pages/plain.html`);
    await world.person.answerConsent("Deny");
    await refused;
  },
);
