// A home, a fixture server and the compiled executable, as a user has them.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { serveFixtures } from "../../fixtures/server.ts";
import { CHROMIUM, Person } from "./person.js";
import { processesWith } from "./processes.js";

export const EXECUTABLE = resolve(import.meta.dirname, "../../dist/tabwire");

export const FIREFOX = join(import.meta.dirname, "firefox");

/** Whether docs/browsers.md lists this gap for the browser under test. */
export function hasGap(name) {
  const listed = readFileSync(resolve(import.meta.dirname, "../../docs/browsers.md"), "utf8").includes(`| ${name} `);
  assert.ok(listed, `docs/browsers.md does not list the gap "${name}"`);
  return process.env.TABWIRE_TEST_ROUTE === "firefox";
}

/** Or a question that nobody answers would hold a failing test for five minutes. */
const RUN_MS = 120_000;

export async function until(what, probe, ms = 15_000) {
  for (const end = Date.now() + ms; Date.now() < end; await new Promise((resolve) => setTimeout(resolve, 25))) {
    const result = await probe();
    if (result) return result;
  }
  assert.fail(`gave up waiting for ${what}`);
}

/** The ref on the one line that holds `words`. */
export function refOf(output, words) {
  const refs = output.split("\n").filter((line) => line.includes(words)).flatMap((line) =>
    /ref=(e\d+)/.exec(line)?.[1] ?? []
  );
  assert.equal(refs.length, 1, `expected one ref for ${words} in:\n${output}`);
  return refs[0];
}

export class World {
  cleanUps = [];

  static async create(homeName = "home") {
    const world = new World();
    world.folder = mkdtempSync(join(tmpdir(), "tabwire-test-"));
    world.home = join(world.folder, homeName);
    const inherited = Object.entries(process.env).filter(([name]) => !/^(TABWIRE_|XDG_)/.test(name));
    world.env = { ...Object.fromEntries(inherited), TABWIRE_HOME: world.home, HOME: world.folder };
    world.server = await serveFixtures();
    return world;
  }

  /** A last argument that is an object holds `stdin`, `env` and `program`. */
  async run(...args) {
    const { stdin, env, program = EXECUTABLE } = typeof args.at(-1) === "object" ? args.pop() : {};
    const child = spawn(program, args, { cwd: this.folder, env: { ...this.env, ...env }, timeout: RUN_MS });
    child.stdin.on("error", () => {}).end(stdin);
    const [stdout, stderr, [exit]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
    this.transcript = (this.transcript ?? "") + stdout + stderr;
    return { stdout, stderr, exit };
  }

  async ok(...args) {
    const { stdout, stderr, exit } = await this.run(...args);
    assert.equal(exit, 0, `tabwire ${args.join(" ")} exited ${exit}: ${stderr}${stdout}`);
    return stdout.replace(/\n$/, "");
  }

  async data(...args) {
    return JSON.parse(await this.ok("--json", ...args)).data;
  }

  async fails(code, pattern, ...args) {
    const { stdout, stderr, exit } = await this.run(...args);
    assert.equal(exit, code, `tabwire ${args.join(" ")} exited ${exit}: ${stderr}${stdout}`);
    assert.match(stderr, pattern);
    assert.equal(stdout, "");
    return stderr;
  }

  configure(config) {
    mkdirSync(this.home, { recursive: true, mode: 0o700 });
    writeFileSync(join(this.home, "config.json"), JSON.stringify(config));
  }

  open(page) {
    return this.ok("open", `${this.server.origin}/pages/${page}`);
  }

  /** Asserts what the server has received since this was last asked. */
  async received(...expected) {
    await until(`the records ${JSON.stringify(expected)}`, () => this.server.records.length >= expected.length, 5000)
      .catch(() => {});
    assert.deepEqual(this.server.records.splice(0), expected);
  }

  /** Gives the default session a browser: a launched one, or the person's with the fixture sites granted in full and unasked. */
  async useBrowser(route, preferences) {
    if (route === "launch") {
      return void Object.assign(this.env, { TABWIRE_LAUNCH: "chromium", TABWIRE_EXECUTABLE_PATH: CHROMIUM });
    }
    if (route === "firefox") {
      return void Object.assign(this.env, { TABWIRE_LAUNCH: "firefox", TABWIRE_EXECUTABLE_PATH: FIREFOX });
    }
    this.person = await Person.start(this, preferences);
    for (const site of [this.server.origin, this.server.other]) {
      const opening = this.ok("open", `${site}/pages/plain.html`);
      await this.person.answerConsent("Full");
      await opening;
      await this.person.stopAsking(site);
    }
  }

  async close() {
    await this.person?.quit();
    await this.run("hub", "stop");
    for (const cleanUp of this.cleanUps) await cleanUp();
    await this.server.close();
    await until("the browsers to exit", () => processesWith(this.folder).length === 0);
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 10 });
  }
}

/** One world and browser for a file's tests, on the route that TABWIRE_TEST_ROUTE names. Each test gets a fresh tab. */
export function pageSuite() {
  let world;
  Deno.test.beforeAll(async () => {
    world = await World.create();
    await world.useBrowser(process.env.TABWIRE_TEST_ROUTE ?? "launch");
  });
  Deno.test.afterAll(() => world.close());
  return (name, page, body) =>
    Deno.test(name, async () => {
      world.server.records.length = 0;
      world.transcript = "";
      const { tabId } = await world.data("tab", "new", `${world.server.origin}/pages/${page}`);
      try {
        await body(world);
      } finally {
        await world.run("tab", "close", tabId);
      }
    });
}

/** A test with a world of its own. */
export function worldTest(name, body, homeName) {
  Deno.test(name, async () => {
    const world = await World.create(homeName);
    try {
      await body(world);
    } finally {
      await world.close();
    }
  });
}
