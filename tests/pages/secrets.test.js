// Secrets stay out of every output, and page text stays text.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { pageSuite } from "../support/world.js";

const test = pageSuite();

test("planted secrets appear in no output, and ordinary numbers do", "secrets.html", async (world) => {
  await world.ok("click", "#show");
  await world.ok("fill", "#fresh", "--stdin", { stdin: "marker-typed\n" });
  assert.match(await world.ok("click", "#call"), /api_key=\[masked\] 403/);
  for (const args of [["snapshot", "--urls", "--json"], ["snapshot", "--all"], ["read"], ["get", "html", "main"]]) {
    assert.match(await world.ok(...args), /Order 20270102000123 costs ¥48,000/);
  }
  assert.match(await world.ok("snapshot", "--find", "marker-p"), /nothing matches/);
  const refused = [["value", "#word"], ["text", "#card"], ["attr", "#key", "value"], ["attr", "#link", "href"], [
    "text",
    "#echo",
  ]];
  for (const args of refused) await world.fails(6, /secret.*--reveal/, "get", ...args);
  const printed = execFileSync("pdftotext", [await world.ok("pdf", "secrets.pdf"), "-"], { encoding: "utf8" });
  assert.doesNotMatch(printed, /marker-(password|key)|4111/);
  assert.doesNotMatch(world.transcript.replace('"marker-p"', ""), /marker-|4111/);
  assert.equal(await world.ok("get", "value", "#word", "--reveal"), "marker-password");
});

test("a screenshot does not depend on what a secret field holds", "secrets.html", async (world) => {
  const picture = async (...flags) => readFileSync(await world.ok("screenshot", "#key", "key.png", ...flags));
  const [covered, revealed] = [await picture(), await picture("--reveal")];
  await world.ok("eval", "key.value = 'another'");
  assert.deepEqual(await picture(), covered);
  assert.notDeepEqual(await picture("--reveal"), revealed);
});

test("page text forges no line and commands no terminal", "secrets.html", async (world) => {
  const snapshot = await world.ok("snapshot");
  assert.match(snapshot, /- text: x\\u001b\[31m" - button "Forged" \[ref\\u003de1\]$/);
  await world.ok("read");
  await world.ok("get", "text", "p:last-child");
  assert.ok(!world.transcript.includes("\x1b"));
});
