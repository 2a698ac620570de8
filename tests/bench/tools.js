// tabwire and its peers behind one interface. Every call is a whole process, and returns what an agent would read.

import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { connectMcp } from "../support/mcp.js";
import { CHROMIUM } from "../support/person.js";
import { EXECUTABLE, until } from "../support/world.js";
import { serve } from "./pages.js";
import { quiet } from "./usage.js";

export const MODULES = join(import.meta.dirname, "node_modules");

/** Deno's own way to start a process adds less time to each figure than `node:child_process`. */
export async function execute([program, ...args], { stdin, ...options } = {}) {
  const child = new Deno.Command(program, {
    ...options,
    args,
    stdin: stdin ? "piped" : "null",
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  const [{ code, stdout, stderr }] = await Promise.all([
    child.output(),
    stdin && new Blob([stdin]).stream().pipeTo(child.stdin),
  ]);
  const output = Buffer.from(stdout).toString();
  if (code !== 0) {
    throw new Error(`${args.join(" ")} exited ${code}: ${Buffer.from(stderr)}${output.slice(-500)}`);
  }
  return output;
}

/** The ref of the last `role "name"` in a snapshot of any of the tools. */
export function refIn(snapshot, control) {
  return snapshot.split("\n").findLast((line) => line.includes(`- ${control}`))?.match(/ref=(\w+)/)?.[1];
}

class Tool {
  snapshot = ["snapshot"];
  wholeSnapshot = this.snapshot;
  controlsSnapshot = ["snapshot", "-i"];

  constructor(world, program, env) {
    const inherited = Object.entries(world.env).filter(([name]) => !/^(AGENT_BROWSER|PLAYWRIGHT)_/.test(name));
    Object.assign(this, { world, program, env: { ...Object.fromEntries(inherited), ...env } });
  }

  call(args, stdin) {
    const { env, world } = this;
    return execute([...this.program, ...args], { stdin, env, clearEnv: true, cwd: world.folder });
  }

  open(url) {
    return this.call(["open", url]);
  }

  /** Loads a page afresh, and waits until it is at rest. */
  async load(page) {
    await this.open(serve(this.world, page));
    await quiet(this.world);
    this.clicks = this.world.server.records.length = 0;
  }

  /** Loads a page and looks at it, as an agent has done before it acts. */
  async arrive(page) {
    await this.load(page);
    const snapshot = await this.look();
    this.tally = refIn(snapshot, 'button "Tally"');
    this.field = refIn(snapshot, 'textbox "Name"');
    assert.ok(this.tally, `${this.name} does not show the counter on the page ${page}`);
    await quiet(this.world);
  }

  look() {
    return this.call(this.snapshot);
  }

  /** Throws unless the server has heard of exactly `count` more trusted clicks, and `seen` shows each of them. */
  async clicked(count = 1, seen) {
    const expected = Array.from({ length: count }, () => ++this.clicks);
    const { records } = this.world.server;
    await until(`${this.name}'s clicks`, () => records.length >= count);
    assert.deepEqual(records.splice(0), expected);
    for (const n of seen === undefined ? [] : expected) {
      assert.ok(seen.includes(`Tallied ${n} times`), `${this.name} did not show click ${n}: ${seen.slice(0, 500)}`);
    }
  }

  /** Throws unless the last value that the server heard of is `text`. A tool may clear the field or type on its way. */
  async filled(text) {
    const { records } = this.world.server;
    await until(`${this.name}'s text`, () => records.at(-1) === text);
    records.length = 0;
  }

  /** A client of the tool's MCP server. */
  mcp(...flags) {
    const [command, ...args] = [...this.mcpServer ?? [...this.program, "mcp"], ...flags];
    return connectMcp(this.world, [], { mode: "legacy", launch: { command, args, env: this.env } });
  }

  /** The calls that fill each `[ref, text]`. */
  fills(fields) {
    return fields.map((field) => ["fill", ...field]);
  }
}

export class Tabwire extends Tool {
  name = "tabwire";
  wholeSnapshot = ["snapshot", "--all"];
  mcpTools = { open: "open", click: "click", target: "target" };

  constructor(world) {
    super(world, [EXECUTABLE]);
  }

  clickAndSee() {
    return this.call(["click", this.tally]);
  }

  clickAndRead() {
    return this.clickAndSee();
  }

  clickAndAwait() {
    return this.clickAndSee();
  }

  clickMany(count) {
    const line = JSON.stringify({ action: "click", args: { target: this.tally } });
    return this.call([], `${line}\n`.repeat(count));
  }

  fills(fields) {
    return fields.length > 0 ? [["fill", ...fields.flat()]] : [];
  }

  stop() {
    return this.call(["hub", "stop"]);
  }
}

export class AgentBrowser extends Tool {
  name = "agent-browser";
  mcpTools = { open: "agent_browser_open", click: "agent_browser_click", target: "selector" };

  constructor(world) {
    // Its native program, as its install script would link it: the script in .bin would add the start of Node.
    const program = join(MODULES, `agent-browser/bin/agent-browser-linux-${process.arch}`);
    chmodSync(program, 0o755);
    super(world, [program], {
      AGENT_BROWSER_EXECUTABLE_PATH: CHROMIUM,
      AGENT_BROWSER_SOCKET_DIR: join(world.folder, "sockets"),
      AGENT_BROWSER_NO_VERSION_CHECK: "1",
      AGENT_BROWSER_DEFAULT_TIMEOUT: "120000",
      TMPDIR: world.folder,
    });
  }

  /** The first one is whole, and is what later ones are compared with. */
  look() {
    return this.call(["snapshot", "--delta"]);
  }

  clickAndSee() {
    return this.call(["batch", "--bail", `click ${this.tally}`, "snapshot --delta"]);
  }

  clickAndRead() {
    return this.call(["batch", "--bail", `click ${this.tally}`, "get text #tallied"]);
  }

  clickAndAwait() {
    const wait = `wait --text "Tallied ${this.clicks + 1} times"`;
    return this.call(["batch", "--bail", `click ${this.tally}`, wait, "snapshot --delta"]);
  }

  clickMany(count) {
    const steps = Array(count).fill([["click", this.tally], ["snapshot", "--delta"]]).flat();
    return this.call(["batch", "--bail"], JSON.stringify(steps));
  }

  stop() {
    return this.call(["close"]);
  }
}

export class Playwright extends Tool {
  name = "Playwright";
  snapshot = ["--raw", "snapshot"];
  wholeSnapshot = this.snapshot;
  controlsSnapshot = this.snapshot;
  mcpTools = { open: "browser_navigate", click: "browser_click", target: "target" };
  #running = false;

  constructor(world) {
    super(world, ["node", join(MODULES, "@playwright/cli/playwright-cli.js")], {
      NO_UPDATE_NOTIFIER: "1",
      TMPDIR: world.folder,
    });
    this.config = join(world.folder, "playwright.json");
    this.mcpServer = ["node", join(MODULES, "@playwright/mcp/cli.js"), "--config", this.config];
    const launchOptions = { executablePath: CHROMIUM, headless: true, chromiumSandbox: process.getuid() !== 0 };
    // By default it sleeps for 500 ms after each action, and gives up on a large page's snapshot after 5 s.
    const timeouts = { settle: 0, action: 120_000 };
    const browser = { browserName: "chromium", isolated: true, launchOptions };
    writeFileSync(this.config, JSON.stringify({ browser, timeouts }));
  }

  /** An action saves a snapshot in a file, which an agent reads with one more call. */
  async call(args) {
    const output = await super.call(args);
    const file = /\[Snapshot\]\((.+)\)/.exec(output)?.[1];
    this.saved = file ? readFileSync(join(this.world.folder, file), "utf8") : "";
    return output + this.saved;
  }

  open(url) {
    const args = this.#running ? ["goto", url] : ["open", url, "--config", this.config];
    this.#running = true;
    return this.call(args);
  }

  look() {
    return this.saved || super.look();
  }

  clickAndSee() {
    return this.call(["click", this.tally]);
  }

  clickAndRead() {
    return this.#clickInScript(1, 'page.locator("#tallied").innerText()');
  }

  clickAndAwait() {
    return this.#clickInScript(1, `page.getByText("Tallied ${this.clicks + 1} times").innerText()`);
  }

  clickMany(count) {
    return this.#clickInScript(count, 'page.locator("body").ariaSnapshot()');
  }

  #clickInScript(count, see) {
    const step = `await page.locator("#tally").click(); seen.push(await ${see});`;
    const script = `async (page) => { const seen = []; while (seen.length < ${count}) { ${step} } return seen; }`;
    return this.call(["--raw", "run-code", script]);
  }

  stop() {
    this.#running = false;
    return this.call(["close"]);
  }
}
