// An agent's journals: what is kept, what survives, who may read it, and the report.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { connectMcp } from "./support/mcp.js";
import { hubsOf } from "./support/processes.js";
import { onDisk, PIN } from "./support/recorded.js";
import { refOf, until, World } from "./support/world.js";

let world;
Deno.test.beforeAll(async () => {
  world = await World.create();
  await world.useBrowser("launch");
});
Deno.test.afterAll(() => world.close());

/** Each test begins with no journal, on the team page. */
function test(name, body, page = "team.html") {
  Deno.test(name, async () => {
    world.configure({});
    await world.ok("journal", "delete", "--all");
    await body(await world.open(page));
  });
}

const show = (...args) => world.data("journal", "show", ...args);
const ids = async () => (await world.data("journal", "list")).sessions.map(({ id }) => id);
const fileOf = (id) => join(world.home, "journals", id, "entries.jsonl");

/** Copies a journal as one of an earlier time. */
function copyAs(source, id, daysOld = 0) {
  fs.mkdirSync(join(fileOf(id), ".."));
  fs.copyFileSync(fileOf(source), fileOf(id));
  fs.utimesSync(fileOf(id), new Date(), new Date(Date.now() - daysOld * 86_400_000));
  return id;
}

test("steps are kept in plain words with checked locators, and reads are not", async (page) => {
  await world.ok("snapshot");
  await world.ok("click", "tr:nth-child(2) button");
  await world.ok("click", refOf(page, '"Archive"'));
  await world.ok("click", "#star");
  await world.ok("click", refOf(page, '"Update"'));
  await world.fails(4, /Nothing matches/, "click", "#missing", "--timeout", "300");
  await world.fails(2, /Unknown key/, "press", "Entre");
  const { steps, status, title } = await show();
  assert.deepEqual([status, title], ["open", "Team"]);
  assert.deepEqual(steps.slice(1).map(({ text, target }) => [text, target?.within ?? target?.css, target?.name]), [
    ['clicked button "Promote"', { css: "tr", text: "Bo" }, "Promote"],
    ['clicked button "Archive"', ["#host", "button"], "Archive"],
    ['clicked element "★"', ["#star"], undefined],
    ['clicked button "Update"', ["body > form > button"], "Update"],
    ["tried to click", undefined, undefined],
  ]);
  assert.deepEqual(steps[4].said, ["Updated."]);
  assert.match(await world.ok("journal", "brief"), /\nblocked: Step 6: Nothing matches/);
  const [id] = await ids();
  assert.deepEqual([fileOf(id), join(fileOf(id), "..")].map((path) => fs.statSync(path).mode & 0o777), [0o600, 0o700]);
});

test("no secret reaches the disk: typed, pressed, piped, echoed or revealed", async (page) => {
  const [pin, nickname] = ['"PIN"', '"Nickname"'].map((name) => refOf(page, name));
  await world.ok("fill", pin, PIN);
  await world.ok("press", "ß");
  await world.ok("fill", pin, "open-sesame");
  await world.ok("fill", nickname, "--stdin", { stdin: "piped-in" });
  await world.ok("click", refOf(page, '"Update"'));
  await world.fails(6, /secret/, "expect", "value", pin, "guessed");
  await world.fails(5, /open-sesame|masked/, "expect", "value", pin, "guessed", "--reveal", "--timeout", "200");
  await world.ok("screenshot", "--reveal");
  await world.ok("eval", "'in-a-script'");
  await world.ok("cookies", "set", "sid", "in-a-cookie");
  await world.ok("open", `${world.server.origin}/reply?token=in-a-url&text=in-a&status=500`);
  assert.doesNotMatch(onDisk(world), new RegExp(`"${PIN}|ß|sesame|piped|guessed|in-a-|picture`));
  assert.match(
    await world.ok("journal", "failures"),
    /"Refused \[masked]"[^]*token=\[masked]\S* 500 \(step 12: opened/,
  );
  const script = await world.ok("journal", "export", "--format", "playwright");
  assert.match(script, /TEST_PIN, TEST_NICKNAME, TEST_SECRET_URL[^]*Left out: ran a script/);
}, "team.html?leaky");

test("a page that fails in a loop is folded, and long answers say that they are shortened", async () => {
  const loop = "for (let i = 0; i < 400; i++) console.error('same'), console.error(`other ${i}`)";
  await world.ok("eval", loop);
  await world.ok("keyboard", "press", "Shift", "--repeat", "40");
  const { failures, notCaptured } = await show();
  assert.deepEqual([failures[0].count, failures[0].step], [400, 2]);
  assert.ok(failures.length < 100 && notCaptured.some((line) => /too fast/.test(line)));
  assert.match(await world.ok("journal", "brief"), /\(shortened: 40 later steps\)[^]*\(shortened: \d+ more\)/);
  await using mcp = await connectMcp(world, ["--journal-only"]);
  assert.match(JSON.parse(await mcp.ok("get_session")).shortened, /30 of 42 steps.*from 31/);
  assert.deepEqual(JSON.parse(await mcp.ok("get_session", { from: 41 })).steps.map(({ number }) => number), [41, 42]);
});

test("a full disk is told once and stops nothing, and a damaged journal spoils no other", async () => {
  const [id] = await ids();
  fs.renameSync(fileOf(id), `${fileOf(id)}.aside`);
  fs.symlinkSync("/dev/full", fileOf(id));
  const [first, second] = [await world.run("click", "#star"), await world.run("click", "#star")];
  await world.fails(1, /no journal that can be written/, "note", "lost");
  fs.renameSync(`${fileOf(id)}.aside`, fileOf(id));
  assert.deepEqual([first.exit, second.exit, second.stderr], [0, 0, ""]);
  assert.match(first.stderr, /journal cannot be written: ENOSPC.*Commands still work/);
  fs.appendFileSync(fileOf(id), '{"kind":"step","at":17');
  await world.ok("click", "#star");
  const { steps, notCaptured } = await show();
  assert.equal(steps.length, 2);
  assert.match(notCaptured.join(), /could not be written.*1 damaged line/);

  const [broken, newer, edited] = ["000", "001", "002"].map((end) => copyAs(id, `20200101-000000-${end}`));
  fs.writeFileSync(fileOf(broken), "\0\0\0");
  fs.writeFileSync(fileOf(newer), '{"kind":"journal","version":2}\n');
  fs.writeFileSync(fileOf(edited), `\ufeff${fs.readFileSync(fileOf(id), "utf8").replaceAll("\n", "\r\n\r\n")}`);
  assert.match(await world.ok("journal", "list"), /"Team".*\n.*"Team".*\n.*\[damaged]\n.*\[damaged]$/);
  await world.fails(1, /first line is damaged.*journal delete/, "journal", "show", broken);
  await world.fails(1, /of version 2/, "journal", "brief", newer);
  await world.fails(1, /no journal "\.\."/, "journal", "delete", "..");
  await world.fails(2, /an id or --all/, "journal", "delete");
  await world.ok("journal", "delete", broken);
  assert.deepEqual(await ids(), [id, edited, newer]);
});

test("old journals go by age and by size, unless that is turned off; and so can journals be", async () => {
  const [source] = await ids();
  const [old, large, recent] = [[0, 31], [1, 2], [2, 1]].map(([end, days]) =>
    copyAs(source, `20200101-000000-00${end}`, days)
  );
  fs.writeFileSync(join(fileOf(large), "../1.png"), new Uint8Array(2 ** 20));
  const beginAnother = async (journals, ...kept) => {
    world.configure({ journals });
    await world.ok("journal", "delete", "default");
    await world.ok("click", "#star");
    await until(`only ${kept} to be left`, async () => String((await ids()).slice(1)) === String(kept));
  };
  await beginAnother({ maxDays: null, maxMegabytes: null }, recent, large, old);
  await beginAnother({}, recent, large);
  await beginAnother({ maxMegabytes: 0.5 }, recent);

  world.configure({ journals: { enabled: false } });
  await world.ok("journal", "delete", "--all");
  await world.ok("click", "#star");
  await world.fails(1, /turned off/, "record", "start");
  assert.deepEqual(await ids(), []);
});

test("the report gives a verdict and the evidence, loads nothing, and keeps page text as text", async () => {
  await world.ok("expect", "title", "Team");
  assert.equal((await world.data("journal", "report")).verdict, "pass");
  await world.ok("click", "#throw");
  await world.ok("screenshot");
  await world.ok("note", "# <b>Look</b>\n[here](http://x.example)");
  await world.fails(5, /Expected no failures[^]*error: "Error: <\/code>/, "expect", "no-failures");
  await world.ok("journal", "report", "--out", "out/team.md", "--verdict", "blocked", "--next", "Ask <Ada>");
  const markdown = fs.readFileSync(join(world.folder, "out/team.md"), "utf8");
  assert.match(markdown, /^# Team\n\n\*\*BLOCKED[^]*Ask \\<Ada\\>[^]*!\[Screenshot]\(team-1\.png\)/);
  assert.doesNotMatch(markdown, /[^\\]<|[^\\]\[(link|here)|http:\/\//);
  assert.ok(fs.existsSync(join(world.folder, "out/team-1.png")));

  await world.ok("open", pathToFileURL(await world.ok("journal", "report", "--name", "<i>Team</i>")).href);
  assert.equal(await world.ok("get", "title"), "FAIL: <i>Team</i>");
  for (const text of ["<script>document.title", "<img src=x", "<b>Look</b>", "What to do next", world.server.origin]) {
    await world.ok("expect", "text", text);
  }
  const found = "[...document.querySelectorAll('script, link, b, i, img')].map((one) => one.naturalWidth > 0)";
  assert.equal(await world.ok("eval", found), "[true]");
});

test("after kill -9 every reported step is there, and --journal-only reads it and changes nothing", async () => {
  let reported = 1;
  const clicking = (async () => {
    while ((await world.run("click", "#star", "--timeout", "5000")).exit === 0) reported++;
  })();
  await until("some clicks", () => reported > 5);
  process.kill(hubsOf(world)[0], "SIGKILL");
  await clicking;
  await world.run("hub", "stop");
  await until("the hub to be gone", () => hubsOf(world).length === 0);
  const [id] = (await ids()).slice(-1);
  await until("the journal to say so", async () => (await show(id)).status === "interrupted");
  assert.ok((await show(id)).steps.length >= reported);

  const state = () =>
    fs.readdirSync(world.home, { recursive: true }).filter((name) => !name.startsWith("launched"))
      .map((name) => [name, fs.statSync(join(world.home, name)).ctimeMs]);
  const before = state();
  await using mcp = await connectMcp(world, ["--journal-only"]);
  const tools = await mcp.tools();
  assert.deepEqual(tools.map(({ name }) => name), ["list_sessions", "get_session", "get_failures", "get_ai_brief"]);
  for (const { name, annotations } of tools) assert.ok(annotations.readOnlyHint && await mcp.ok(name));
  for (const name of ["click", "open", "more", "note", "journal_delete"]) await mcp.fails(/--journal-only/, name);
  for (const key of ["out", "all", "session"]) await mcp.fails(/Unknown key/, "get_session", { [key]: "x" });
  await mcp.fails(/no journal/, "get_session", { session_id: "../key" });
  assert.deepEqual([state(), hubsOf(world), fs.readdirSync(mcp.project)], [before, [], []]);
  await world.fails(2, /exclude each other/, "mcp", "--journal-only", "--tools", "all");
});

Deno.test("a journal is withheld once config.json no longer grants its site", async () => {
  const kept = ["--session", "kept", "--profile", "kept"];
  world.configure({ allow: { [world.server.origin]: "read" } });
  await world.ok(...kept, "open", `${world.server.origin}/pages/team.html`);
  await world.fails(6, /not granted/, ...kept, "open", `${world.server.other}/pages/team.html`);
  await world.fails(6, /no terminal/, ...kept, "record", "start");
  await world.ok("--session", "later", "open", `${world.server.origin}/pages/plain.html`);
  assert.match(await world.ok(...kept, "journal", "brief"), /\nblocked: Step 2: The person has not allowed this/);
  assert.ok(!onDisk(world).includes(world.server.other));
  await world.ok(...kept, "close");
  world.configure({});
  await world.fails(6, /withheld/, "journal", "show", "kept");
});

test("the errors of another site's frame still come after the page has removed frames of its own", async () => {
  // Each process numbers its realms from 1. Reloads raise the frame's number, and the page then uses that one up.
  await world.ok(
    "eval",
    `(async () => {
    const frame = document.body.appendChild(document.createElement("iframe"));
    const add = () => document.body.appendChild(document.createElement("iframe"));
    for (let loads = 0; loads < 25; loads++) {
      await new Promise((onload) => Object.assign(frame, { onload, src: "${world.server.other}/pages/team.html?" + loads }));
    }
    for (let made = 0; made < 150; made++) add().contentWindow.eval("frameElement.remove()");
  })()`,
  );
  await world.ok("eval", "document.querySelector('#throw').remove()");
  await world.ok("click", "#throw");
  assert.match(await world.ok("journal", "failures"), /^page error: .* at http:\/\/localhost/);
});
