// Scripts, JSON lines, other tools' spellings and the examples in the docs, in the person's browser.

import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { shellBlocks } from "./support/markdown.js";
import { bash } from "./support/shell.js";
import { shopSuite } from "./support/shop.js";
import { EXECUTABLE, refOf } from "./support/world.js";

const test = shopSuite();

/** The billing job as a bash script, a batch, a file and JSON lines, in each peer's spelling, and by the skill. */
const COMPANIES_SAVED = {
  "docs/pipelines.md": ["Walnut desk Ltd", "Acme Ltd", "Acme, order 1001", "Acme Ltd"],
  "docs/other-tools.md": ["Acme Ltd", "Acme Ltd"],
  "docs/mcp.md": [],
  "src/skill/SKILL.md": ["Acme Ltd"],
};

for (const [page, companies] of Object.entries(COMPANIES_SAVED)) {
  test(`the examples in ${page} run`, async (world) => {
    const blocks = shellBlocks(page);
    assert.ok(blocks.length > 0);
    for (const block of blocks) await bash(world, block.replaceAll("https://shop.example", world.server.origin));
    assert.deepEqual(world.server.shop.saved, companies.map((company) => ({ company, phone: "090-1234-5678" })));
  });
}

test("JSON lines are answered one by one, and a bad line spoils only itself", async (world) => {
  const child = spawn(EXECUTABLE, [], { env: world.env });
  const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const ask = async (line) => {
    child.stdin.write(line);
    return JSON.parse((await answers.next()).value);
  };
  const url = `${world.server.origin}/pages/plain.html`;
  const opened = await ask(`\ufeff${JSON.stringify({ id: { n: 1 }, action: "open", args: { url } })}\r\n`);
  assert.deepEqual([opened.id, opened.success, opened.data.title], [{ n: 1 }, true, "Plain"]);
  const bad = [
    ['\n{"action": "fill", "args": {"text": hunter2\n', /^Line 3 is not valid JSON\. /],
    ["[1]\n", /must be a JSON object/],
    ['{"action": "clik"}\n', /Did you mean `tabwire click`/],
    ['{"action": "click", "args": {"targt": "e1"}}\n', /Did you mean "target"/],
    ['{"action": "click", "target": "e1"}\n', /Unknown key "target"/],
    ['{"action": "fill", "args": {"target": "e1", "text": 1.5}}\n', /Bad "text"/],
    ['{"action": "fill", "args": {"target": "e1", "stdin": true}}\n', /holds the commands/],
    ['{"action": "mcp"}\n', /cannot be one step/],
    [Buffer.from([0xff, 0x0a]), /not UTF-8/],
    ["x".repeat(9 << 20), /larger than 8 MB/],
  ];
  for (const [index, [line, pattern]] of bad.entries()) {
    const { error, hint, ...rest } = await ask(line);
    assert.match(`${error} ${hint}`, pattern);
    assert.deepEqual(rest, { success: false, data: null, code: "usage", line: index + 3 });
  }
  const target = refOf(opened.data.new.join("\n"), "Plain button");
  assert.equal((await ask(`\n{"id": 0, "action": "click", "args": {"target": "${target}"}}\n`)).id, 0);
  await world.received("plain");
  child.stdin.end('{"action": "get_text", "args": {"selector": "h1"}}');
  assert.deepEqual(JSON.parse((await answers.next()).value).data, { text: "Plain page" });
  assert.deepEqual(await once(child, "close"), [2, null]);
});

test("a script is checked whole, stops at the first failure, and keeps values as text", async (world) => {
  await world.open("plain.html");
  const press = "click button";
  await world.fails(2, /^tabwire: Line 2: Unknown command "clik"/, "batch", press, "clik e1");
  await world.fails(2, /Line 2: \$NOPE is not set/, "batch", press, "fill e1 $NOPE");
  await world.fails(2, /Line 2: Bad --depth/, "batch", press, "snapshot -d x");
  await world.fails(4, /Line 1: /, "batch", "click e999", press);
  await world.fails(6, /--read-only/, "--read-only", "batch", press);
  await world.fails(4, /Line 1: /, "batch", "--keep-going", "X=$(get text e999)", press);
  await world.received();
  const { stdout, exit } = await world.run("batch", "--keep-going", "--json", "click e999", press);
  const { success, code, data } = JSON.parse(stdout);
  assert.deepEqual([exit, success, code], [4, false, "unknown_ref"]);
  assert.deepEqual(data.results.map(({ line, success }) => [line, success]), [[1, false], [2, true]]);
  await world.received("plain");

  await world.open("fields.html");
  for (const text of ["--help", `a "b" $HOME 'c' # d`]) {
    await world.ok("eval", `document.title = ${JSON.stringify(text)}`);
    await world.ok("batch", "T=$(get title)", "fill [name=who] $T");
    assert.equal(await world.ok("get", "value", "[name=who]"), text);
  }
});

test("a file from a Windows editor runs, with secrets from the environment and stdin", async (world) => {
  const lines = [
    "# 請求",
    "",
    `Open ${world.server.origin}/billing  `,
    "\ttabwire fill [name=company] \\",
    "  C:\\株式会社-$SECRET # a note",
    "FILL [name=phone] --stdin",
    "click text=Save",
  ];
  const text = `\ufeff${lines.join("\r\n")}\r\n`;
  writeFileSync(join(world.folder, "job.txt"), text);
  await world.ok("run", "job.txt", { env: { SECRET: "s e" }, stdin: "090\r\n" });
  assert.deepEqual(world.server.shop.saved, [{ company: "C:\\株式会社-s e", phone: "090" }]);
  writeFileSync(join(world.folder, "job.txt"), text, "utf16le");
  await world.fails(2, /"job.txt" is not UTF-8/, "run", "job.txt");
  await world.fails(2, /Cannot read "none.txt"/, "run", "none.txt");
  await world.fails(2, /larger than 8 MB/, "run", "-", { stdin: "#".repeat(9 << 20) });
  await world.fails(2, /curly quote/, "run", "-", { stdin: "fill e1 “Ada”" });
});

test("a closed pipe and Ctrl-C end quietly", async (world) => {
  await world.open("plain.html");
  const endless = `{ yes '{"action": "get title"}' 2>/dev/null || true; } | tabwire | head -1`;
  const { stdout, stderr } = await bash(world, `tabwire eval '"x\\n".repeat(200000)' | head -1; ${endless}`);
  assert.deepEqual([stdout, stderr], ['x\n{"success":true,"data":{"title":"Plain"},"error":null}\n', ""]);

  const child = spawn(EXECUTABLE, ["batch", `eval "record('began'), new Promise(() => {})"`, "click button"], {
    env: world.env,
  });
  let said = "";
  child.stderr.on("data", (text) => said += text);
  await world.received("began");
  child.kill("SIGINT");
  assert.deepEqual([await once(child, "close"), said], [[null, "SIGINT"], ""]);
  assert.equal(await world.ok("get", "title", "--timeout", "15000"), "Plain");
  await world.received();
});

test("Kimi WebBridge's other actions do their work", async (world) => {
  const kimi = (action, args) => world.data(action, JSON.stringify(args));
  const file = (name) => readFileSync(join(world.folder, name), "latin1");
  await kimi("navigate", { url: `${world.server.origin}/pages/devices.html` });
  assert.equal((await kimi("find_tab", { url: "devices" })).tabs[0].title, "Devices");
  await kimi("network", { cmd: "start" });
  await kimi("snapshot_click", { ref: `@${refOf((await kimi("snapshot", {})).snapshot, '"Keys"')}` });
  await world.fails(2, /Unknown key "Entre"/, "send_keys", '{"keys": "F2 Entre"}');
  await kimi("send_keys", { keys: "Mod+A Shift+F2", repeat: 2 });
  await world.received(["F2", true, false], ["F2", true, false]);
  writeFileSync(join(world.folder, "a.txt"), "hi");
  await kimi("upload", { selector: "#visible", files: ["a.txt"] });
  await world.received([["a.txt", "text/plain", "hi"]]);
  const { requests } = await kimi("network", { cmd: "stop", filter: "record" });
  assert.equal(requests.length, 3);
  assert.match(JSON.stringify(await kimi("network", { cmd: "detail", requestId: requests[2].id })), /a\.txt/);
  assert.deepEqual(await kimi("evaluate", { code: "Promise.resolve(6 * 7)" }), { result: 42 });
  await kimi("screenshot", { format: "jpeg", quality: 50, selector: "#bin", path: "bin.jpg" });
  assert.match(file("bin.jpg"), /^\xff\xd8/);
  await kimi("save_as_pdf", {
    paper_format: "Letter",
    landscape: true,
    scale: 1,
    print_background: true,
    path: "p.pdf",
  });
  assert.match(file("p.pdf"), /MediaBox \[0 0 792 612/);
});
