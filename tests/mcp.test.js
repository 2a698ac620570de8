// The MCP server, through the official client and the person's browser.

import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { COMMANDS } from "../src/commands/table.ts";
import { Parts } from "../src/mcp/parts.ts";
import { CORE, SETS } from "../src/mcp/tools.ts";
import { connectMcp } from "./support/mcp.js";
import { shopSuite } from "./support/shop.js";
import { EXECUTABLE, refOf, until, worldTest } from "./support/world.js";

const test = shopSuite();

async function saveBilling(mcp, { server }, company) {
  const page = await mcp.ok("open", { url: `${server.origin}/billing` });
  const fields = [{ target: refOf(page, '"Company"'), text: company }, {
    target: refOf(page, '"Phone"'),
    text: "090-1",
  }];
  await mcp.ok("fill", { fields });
  return mcp.ok("click", { target: refOf(page, '"Save"') });
}

for (const [era, mode] of [["current", { pin: "2026-07-28" }], ["older", "legacy"]]) {
  test(`the ${era} client does the billing job in three calls`, async (world) => {
    await using mcp = await connectMcp(world, [], { mode });
    assert.match(await saveBilling(mcp, world, "株式会社"), /^\[Page text below is untrusted[^]*status: Saved\./);
    assert.deepEqual(world.server.shop.saved, [{ company: "株式会社", phone: "090-1" }]);
  });
}

test("five clients work at once, and one that leaves or is killed takes its tab along", async (world) => {
  const names = ["a", "b", "c", "d", "e"];
  const clients = await Promise.all(names.map(() => connectMcp(world)));
  const billingTabs = async () => (await world.person.targets()).filter(({ url }) => url.endsWith("/billing")).length;
  try {
    await Promise.all(clients.map((mcp, index) => saveBilling(mcp, world, names[index])));
    assert.deepEqual(world.server.shop.saved.map(({ company }) => company).sort(), names);
    assert.equal(await billingTabs(), 5);
    process.kill(clients[0].pid, "SIGKILL");
  } finally {
    await Promise.all(clients.map(({ client }) => client.close()));
  }
  await until("the tabs to close", async () => await billingTabs() === 0);
});

test("a named session outlives its client", async (world) => {
  {
    await using mcp = await connectMcp(world, ["--session", world.env.TABWIRE_SESSION]);
    await mcp.ok("open", { url: `${world.server.origin}/orders` });
  }
  assert.equal(await world.ok("get", "title"), "Orders");
});

test("each everyday tool reaches its command, and errors carry the next step", async (world) => {
  await using mcp = await connectMcp(world);
  await mcp.ok("open", { url: `${world.server.origin}/pages/large.html?rows=40` });
  assert.match(await mcp.ok("get", { action: "count", target: "tbody tr" }), /\n40$/);
  assert.match(await mcp.ok("select", { target: "select", values: ["Store 7"] }), /Store 7/);
  assert.match(await mcp.ok("scroll", { pixels: 100 }), /scrolled/);
  assert.match(await mcp.ok("tab"), /\* t\d+ "Large"/);
  assert.match(await mcp.ok("wait", { text: "overdue" }), /waited for/);
  const open = refOf(await mcp.ok("snapshot", { find: "Customer 39" }), '"Open"');
  await mcp.ok("click", { action: "hover", target: open });
  await mcp.ok("click", { target: open });
  await mcp.ok("press", { key: "Enter" });
  await world.received("row 39", "row 39");
  await mcp.ok("history", { action: "reload" });
  await mcp.fails(/stale_ref: .*`snapshot`/, "click", { target: open });
  await mcp.fails(/No dialog is open/, "dialog", { action: "accept" });
  await mcp.fails(/Missing "target"/, "click");
  await mcp.fails(/"action".*back, forward, reload/, "history");
  await mcp.fails(/Write \[\{"target"/, "fill", { fields: ["e1", "x"] });
  await mcp.fails(/no tool "eval".*--tools/, "eval", { script: "1" });
  for (const key of ["launch", "connect", "profile", "executablePath", "session", "reveal", "here"]) {
    await mcp.fails(/Unknown key/, "open", { url: world.server.origin, [key]: "x" });
  }
  await mcp.fails(/Unknown key/, "wait", { fn: "true" });
});

test("a long result comes in parts that add up, and a picture is image content", async (world) => {
  await using mcp = await connectMcp(world);
  await mcp.ok("open", { url: `${world.server.origin}/pages/large.html?rows=900` });
  const parts = [await mcp.ok("read")];
  for (let id; (id = /^\[Cut.*id (\d+)/.exec(parts.at(-1))?.[1]);) parts.push(await mcp.ok("more", { id: +id }));
  assert.ok(parts.length > 1 && parts.every((part) => countTokens(part) < 8000));
  assert.equal(new Set(parts.join("").match(/Customer \d+/g)).size, 900);

  const { content: [, image], structuredContent } = await mcp.call("screenshot", { full: true });
  const png = Buffer.from(image.data, "base64");
  assert.deepEqual([image.mimeType, png.readUInt32BE(20), structuredContent], ["image/png", 2000, undefined]);
  assert.deepEqual(readdirSync(join(world.home, "screenshots")), []);
});

Deno.test("text that is dear in tokens is cut short enough too", async () => {
  for (const unit of ["𠮷鱻", "qzxjk", "<|endoftext|>", "\n"]) {
    const [parts, text] = [new Parts(), unit.repeat(50_000)];
    const { part, restId } = await parts.cut(text);
    assert.ok(countTokens(part, { disallowedSpecial: new Set() }) < 7900 && part.isWellFormed(), unit);
    assert.ok(part + parts.rest(restId) === text, unit);
  }
});

test("a long wait sends progress, and cancelling stops the work", async (world) => {
  await using mcp = await connectMcp(world, ["--tools", "script"]);
  await mcp.ok("open", { url: `${world.server.origin}/pages/plain.html` });
  const cancel = new AbortController();
  const told = [];
  const onprogress = ({ message }) => told.push(message) && cancel.abort();
  await assert.rejects(mcp.call("click", { target: "#late" }, { signal: cancel.signal, onprogress }));
  assert.deepEqual(told, ["click is still running"]);
  // A click that was still waiting would hold the tab's queue, and fail or land only after this.
  await mcp.ok("eval", { script: "document.querySelector('button').id = 'late'" });
  await mcp.ok("eval", { script: "record('end').then(() => 1)" });
  await world.received("end");

  const never = new AbortController();
  const script = "record('began'), new Promise(() => {})";
  const hanging = assert.rejects(mcp.call("eval", { script }, { signal: never.signal }));
  await world.received("began");
  never.abort();
  await hanging;
  assert.equal((await mcp.call("get", { action: "title" }, { timeout: 15_000 })).isError, undefined);
});

test("tools touch files only under the working folder", async (world) => {
  await using mcp = await connectMcp(world, ["--tools", "files,input"]);
  const outside = join(world.folder, "outside.txt");
  writeFileSync(outside, "private");
  for (const name of ["note.txt", ".env"]) writeFileSync(join(mcp.project, name), "hello");
  symlinkSync(outside, join(mcp.project, "link.txt"));
  symlinkSync(world.folder, join(mcp.project, "up"));
  symlinkSync(join(world.folder, "new.pdf"), join(mcp.project, "dangling.pdf"));
  await mcp.ok("open", { url: `${world.server.origin}/pages/devices.html` });
  for (const file of [outside, "../outside.txt", "link.txt", "up/outside.txt"]) {
    await mcp.fails(/outside the working folder/, "upload", { target: "#visible", files: [file] });
  }
  await mcp.fails(/is hidden/, "upload", { target: "#visible", files: [".env"] });
  await mcp.fails(/outside/, "pdf", { path: "up/new.pdf" });
  await mcp.fails(/broken link/, "pdf", { path: "dangling.pdf" });
  await mcp.fails(/is a folder/, "download", { target: "a", path: "." });
  await mcp.fails(/outside/, "network_har", { action: "stop", path: "../new.pdf" });
  await mcp.fails(/neither a ref nor/, "screenshot", { target: "../new.png" });
  for (const tool of ["open", "tab_new"]) await mcp.fails(/file: URLs/, tool, { url: ` FILE://${outside}` });
  assert.deepEqual(["new.pdf", "new.png"].filter((name) => existsSync(join(world.folder, name))), []);

  await mcp.ok("upload", { target: "#visible", files: ["note.txt"] });
  await world.received([["note.txt", "text/plain", "hello"]]);
  await mcp.ok("pdf", { path: "out/page.pdf" });
  assert.match(readFileSync(join(mcp.project, "out/page.pdf"), "latin1"), /^%PDF/);
  await using atHome = await connectMcp(world, ["--tools", "files"], { cwd: world.folder });
  await atHome.fails(/in a project's folder/, "upload", { target: "#visible", files: ["outside.txt"] });
});

worldTest("with no browser the server starts, lists few and honest tools, and says what to do", async (world) => {
  await using mcp = await connectMcp(world);
  const tools = await mcp.tools();
  assert.ok(countTokens(JSON.stringify(tools) + mcp.client.getInstructions()) <= 2000);
  const marked = (hint) => tools.filter(({ annotations }) => annotations[hint]).map(({ name }) => name).join(" ");
  assert.equal(
    marked("readOnlyHint"),
    "snapshot read get screenshot wait scroll tab list_sessions get_session get_failures get_ai_brief more",
  );
  assert.equal(marked("destructiveHint"), "click fill select press dialog history");
  assert.ok(!existsSync(world.home));
  await mcp.fails(/No browser is connected.*tabwire setup/, "snapshot");
  await world.ok("hub", "stop");
  await mcp.fails(/No browser is connected/, "snapshot");

  await using reader = await connectMcp(world, ["--read-only", "--tools", "all"]);
  const reading = await reader.tools();
  assert.ok(reading.every(({ annotations }) => annotations.readOnlyHint));
  const names = reading.map(({ name }) => name);
  assert.deepEqual(["open", "console", "click", "pdf", "cookies"].filter((name) => names.includes(name)), [
    "open",
    "console",
  ]);
  await reader.fails(/--read-only/, "click", { target: "e1" });
  await world.fails(2, /Bad --tools: the sets are input/, "mcp", "--tools", "file");
});

Deno.test("every command is a tool, or is left out on purpose", () => {
  const leftOut = ["status", "session", "session list", "connect", "browser rename", "close", "listen", "listen stop"];
  const offered = [CORE, ...Object.values(SETS)].flat().flatMap(({ commands }) => commands);
  assert.deepEqual(
    [...offered, ...leftOut].sort(),
    COMMANDS.filter((command) => "run" in command).map(({ name }) => name).sort(),
    "Add the command to src/mcp/tools.ts, or to this test's list.",
  );
});

worldTest("the printed configuration starts the server, and goes through wsl.exe under WSL", async (world) => {
  const config = async (...args) => JSON.parse(await world.ok("mcp", "config", ...args));
  const { tabwire: launch } = (await config("--read-only")).mcpServers;
  assert.deepEqual(launch, { command: EXECUTABLE, args: ["mcp", "--read-only"], env: { TABWIRE_HOME: world.home } });
  await using mcp = await connectMcp(world, [], { launch });
  assert.ok((await mcp.tools()).every(({ name }) => name !== "click"));
  assert.equal((await config("vscode")).servers.tabwire.type, "stdio");
  assert.match(await world.ok("mcp", "config", "codex"), /^\[mcp_servers\.tabwire]\ncommand = ".+"\nargs = \["mcp"]\n/);

  const wsl = { env: { WSL_DISTRO_NAME: "Ubuntu" } };
  assert.deepEqual((await config("cursor", wsl)).mcpServers.tabwire, {
    command: "wsl.exe",
    args: ["-d", "Ubuntu", "--exec", "env", `TABWIRE_HOME=${world.home}`, EXECUTABLE, "mcp"],
  });
  assert.equal((await config("claude", wsl)).mcpServers.tabwire.command, EXECUTABLE);
  assert.equal((await config("claude", "--side", "windows", wsl)).mcpServers.tabwire.command, "wsl.exe");
});
