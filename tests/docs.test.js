// The reference, the examples and the skill agree with the command table. pipelines.test.js runs examples for real.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { reference } from "../compile/reference.ts";
import { parseCommandLine } from "../src/cli/parse.ts";
import { expand, splitWords } from "../src/cli/words.ts";
import { COMMANDS } from "../src/commands/table.ts";
import { ROOT, shellBlocks } from "./support/markdown.js";
import { worldTest } from "./support/world.js";

/** From `tabwire` as a command to the shell's next operator outside quotes. */
const INVOCATION = /(?:^ *|[|(;&] *|=\S+ +)tabwire(?= |$)((?:'[^'\n]*'|"[^"\n]*"|(?! \d>)[^'"|;&<>)\n])*)/gm;

function parse(line) {
  try {
    return parseCommandLine(splitWords(line).map((word) => expand(word, () => "1")), {});
  } catch (error) {
    assert.fail(`tabwire ${line}: ${error.message}`);
  }
}

Deno.test("the reference is up to date", () => {
  const written = readFileSync(join(ROOT, "docs/commands.md"), "utf8");
  assert.ok(written === reference(), "docs/commands.md is out of date. Run `deno run -A compile/reference.ts`.");
});

Deno.test("each example in the table is a call of its own command", () => {
  for (const { name, examples } of COMMANDS) {
    for (const example of examples) assert.equal(parse(example).command.name, name);
  }
});

Deno.test("every tabwire line in the README and the docs parses", () => {
  const pages = [...readdirSync(ROOT), ...readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`)];
  const lines = pages.filter((page) => page.endsWith(".md")).flatMap(shellBlocks)
    .flatMap((block) => Array.from(block.replaceAll("\\\n", "").matchAll(INVOCATION), ([, line]) => line));
  assert.ok(lines.length > COMMANDS.length);
  lines.forEach(parse);
});

worldTest("the skill is small, installs where agents look, and never overwrites an edit unasked", async (world) => {
  const skill = `${await world.ok("skill")}\n`;
  assert.match(skill, /^---\nname: tabwire\ndescription: .{1,1024}\n---\n/);
  assert.ok(countTokens(skill) <= 1500);
  const paths = [".claude", ".agents"].map((folder) => join(world.folder, "user", folder, "skills/tabwire/SKILL.md"));
  const user = { env: { HOME: join(world.folder, "user") } };
  for (const _twice of paths) assert.deepEqual(await world.data("skill", "install", user), { installed: paths });
  writeFileSync(paths[1], "mine");
  await world.fails(1, /was edited.*--replace/, "skill", "install", user);
  await world.ok("skill", "install", "--replace", user);
  assert.deepEqual(paths.map((path) => readFileSync(path, "utf8")), [skill, skill]);
  await world.ok("skill", "install", "codex", "--project", user);
  assert.equal(readFileSync(join(world.folder, ".agents/skills/tabwire/SKILL.md"), "utf8"), skill);
});
