// --connect and --profile: browsers that tabwire did not start, and profiles that are someone's own.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { announcedEndpoint } from "../../src/host/profiles.ts";
import { CHROMIUM } from "../support/person.js";
import { hubsOf, processesWith } from "../support/processes.js";
import { EXECUTABLE, FIREFOX, refOf, until, worldTest } from "../support/world.js";

const AS_ROOT = process.getuid() === 0 ? ["--no-sandbox"] : [];
const DEAD_PROXY = {
  http_proxy: "http://127.0.0.1:1",
  HTTP_PROXY: "http://127.0.0.1:1",
  ALL_PROXY: "http://127.0.0.1:1",
};

function start(world, program, args) {
  const child = spawn(program, args, { env: world.env, stdio: ["ignore", "pipe", "ignore"] });
  world.cleanUps.push(() => child.exitCode === null && !child.signalCode && (child.kill(), once(child, "exit")));
  return child;
}

async function startChromium(world, ...urls) {
  const profile = join(world.folder, ".config/chromium");
  const child = start(world, CHROMIUM, [
    "--headless",
    "--remote-debugging-port=0",
    `--user-data-dir=${profile}`,
    ...AS_ROOT,
    ...urls,
  ]);
  return { child, url: new URL(await until("the port", () => announcedEndpoint(profile), 60_000)) };
}

async function startFirefox(world, ...urls) {
  const profile = join(world.folder, ".mozilla/firefox/abcd.default");
  mkdirSync(profile, { recursive: true });
  writeFileSync(
    join(profile, "prefs.js"),
    'user_pref("browser.preonboarding.enabled", false);\nuser_pref("browser.aboutwelcome.enabled", false);\n',
  );
  assert.match(
    await world.ok("setup", "firefox", profile),
    /no authentication[^]*Sites can see[^]*--remote-debugging-port 0/,
  );
  start(world, FIREFOX, ["--headless", "--profile", profile, "--remote-debugging-port", "0", ...urls]);
  return { profile, url: new URL(await until("the port", () => announcedEndpoint(profile), 60_000)) };
}

/** The same job on any route: a granted site works, in frames too, and another stays out of sight. */
async function useGrantedSite(world) {
  const { origin, other } = world.server;
  await world.ok("click", refOf(await world.open("frames.html"), "Press nested"));
  await world.received("nested");
  await world.fails(6, /needs the Full grant.*config\.json/, "eval", "1");
  await world.fails(6, /localhost:\d+ is not granted.*"allow"/, "open", `${other}/pages/seeing.html`);
  // Several times, since the check races with the redirect.
  for (let round = 0; round < 5; round++) {
    await world.fails(6, /not granted/, "open", `${origin}/redirect?to=${other}/pages/seeing.html`);
    await world.fails(6, /not granted/, "snapshot");
  }
  assert.doesNotMatch(world.transcript, /Catalogue|Seeing/);
}

worldTest(
  "a running Chromium, by port and by auto, behind config.json's grants and whatever the proxy variables say",
  async (world) => {
    const { origin, other } = world.server;
    await world.fails(3, /No browser has announced/, "connect", "auto", { env: DEAD_PROXY });
    const { child, url } = await startChromium(world, `${other}/pages/seeing.html`);
    await world.fails(3, /No tab is open on a granted site/, "snapshot", "--connect", url.port);
    world.configure({ allow: { [origin]: "Act" } });
    await useGrantedSite(world);
    await world.ok("connect", "auto", "--session", "second");
    assert.equal((await world.data("status")).browsers.length, 1);
    await world.ok("close");

    world.configure({ allow: { [`${other}/`]: "read" } });
    assert.equal(await world.ok("get", "title", "--session", "second"), "Seeing");
    world.configure({ allow: { "shop.example/cart": "read" } });
    await world.fails(
      1,
      /Cannot read .*config\.json: allow\.shop.*write a site as/,
      "get",
      "title",
      "--session",
      "second",
    );
    await world.ok("hub", "stop");
    assert.equal(child.exitCode, null);
    child.kill("SIGKILL");
    await until("the browser to exit", () => processesWith(join(world.folder, ".config")).length === 0);
    await until("the port to close", async () => /no longer listens/.test((await world.run("connect", "auto")).stderr));
    await world.fails(3, /Nothing answers at 127/, "connect", url.port);
  },
);

worldTest("a browser that asks for approval is asked once", async (world) => {
  const { url } = await startChromium(world, "about:blank");
  world.configure({ allow: { [world.server.origin]: "read" } });
  const waiting = [];
  const gate = createServer((_, response) => response.writeHead(404).end()).on("upgrade", (request, socket) => {
    waiting.push(() => {
      const browser = connect(Number(url.port), "127.0.0.1");
      const headers = Object.entries(request.headers).map(([name, value]) => `${name}: ${value}\r\n`).join("");
      browser.write(`GET ${url.pathname} HTTP/1.1\r\n${headers}\r\n`);
      socket.on("error", () => {}).pipe(browser.on("error", () => {})).pipe(socket);
    });
  });
  await once(gate.listen(0, "127.0.0.1"), "listening");
  world.cleanUps.push(() => gate.close());
  const flags = ["--connect", String(gate.address().port)];
  for (const session of ["first", "second"]) {
    await world.fails(
      7,
      /waiting for the person to allow it/,
      "tab",
      ...flags,
      "--session",
      session,
      "--timeout",
      "700",
    );
  }
  waiting[0]();
  await world.ok("open", `${world.server.origin}/pages/plain.html`, ...flags);
  assert.equal(waiting.length, 1);
});

worldTest("a running Firefox keeps its safe settings, and survives a killed hub", async (world) => {
  const { profile, url } = await startFirefox(world, `${world.server.other}/pages/seeing.html`);
  world.configure({ allow: { [world.server.origin]: "act" } });
  await world.ok("connect", "auto");
  await useGrantedSite(world);
  await world.open("fields.html");
  assert.match(await world.ok("fill", "#keyed", "Ada"), /behind another.*--raise/);
  await world.ok("tab", "--raise");
  await world.ok("fill", "[name=blurred]", "x");

  process.kill(hubsOf(world)[0], "SIGKILL");
  await world.fails(3, /connection to the browser was made anew/, "snapshot");
  await world.ok("tab", "find", "fields.html");
  await world.ok("click", "#save");
  await world.received({ saved: "Ada" });
  await world.ok("close");
  assert.doesNotMatch(
    readFileSync(join(profile, "prefs.js"), "utf8"),
    /safebrowsing\.\w+\.enabled", false|rememberSignons", false/,
  );

  const other = new WebSocket(url);
  await once(other, "open");
  other.send(JSON.stringify({ id: 1, method: "session.new", params: { capabilities: {} } }));
  assert.equal(JSON.parse((await once(other, "message"))[0].data).type, "success", "close hands the one session back");
  other.close();
  await world.fails(3, /one automation session.*restart Firefox/, "connect", url.href);
});

worldTest("a WebDriver server gives each session a browser, and gets it back", async (world) => {
  const driver = start(world, "chromedriver", ["--port=0"]);
  let said = "";
  driver.stdout.on("data", (text) => said += text);
  const [, port] = await until("chromedriver", () => /successfully on port (\d+)/.exec(said));
  world.configure({ capabilities: { browserName: "netscape" } });
  await world.fails(3, /started no browser.*"capabilities"/, "connect", port);
  const marker = `--tabwire-test=${port}`;
  world.configure({
    capabilities: { "goog:chromeOptions": { binary: CHROMIUM, args: ["--headless", marker, ...AS_ROOT] } },
  });
  await world.ok("connect", `http://user:marker-password@127.0.0.1:${port}`);
  await world.open("fields.html");
  await world.ok("fill", "#keyed", "日本語 text");
  await world.ok("click", "#save");
  await world.ok("click", refOf(await world.open("frames.html"), "Press cross"));
  await world.received({ saved: "日本語 text" }, "cross");
  await world.ok("screenshot");
  assert.doesNotMatch(
    await world.ok("status") + readFileSync(join(world.home, "sessions/default.json"), "utf8"),
    /marker-password/,
  );
  process.kill(hubsOf(world)[0], "SIGKILL");
  await until("the browser to be given back", () => processesWith(marker).length === 0);
});

for (const [family, executable] of [["chromium", CHROMIUM], ["firefox", FIREFOX]]) {
  worldTest(
    `launched ${family}: own cookies for each session, a kept profile, and nothing left behind`,
    async (world) => {
      const page = `${world.server.origin}/pages/plain.html`;
      const launch = ["--launch", family, "--executable-path", executable];
      const cookie = async (
        ...flags
      ) => (await world.ok("open", page, ...launch, ...flags), world.ok("eval", "document.cookie", ...flags));
      const kept = ["--profile", "kept", "--session", "kept", "--launch", family];
      await world.fails(6, /is not granted/, "open", page, ...launch, ...kept);
      world.configure({ allow: { [world.server.origin]: "full" } });
      await cookie(...kept);
      await world.ok("eval", "document.cookie = 'who=ada; max-age=999'", ...kept);
      assert.equal(await cookie(), "");
      await world.ok("close", ...kept);
      assert.equal(await cookie(...kept), "who=ada");

      process.kill(hubsOf(world)[0], "SIGKILL");
      await until("the browsers to exit", () => processesWith(world.folder).length === 0);
      await world.ok("status");
      assert.ok(!existsSync(join(world.home, "launched")) && readdirSync(join(world.folder, "kept")).length > 0);
    },
  );
}

worldTest(
  "without the extension, a site and a step are granted at a terminal and never through a pipe",
  async (world) => {
    const { origin } = world.server;
    const { url } = await startChromium(world, "about:blank");
    await world.ok("connect", url.port);
    /** `script` gives the command a terminal. The answer is typed once the question stands. */
    const atTerminal = async (answer, line) => {
      const child = spawn("script", ["-qec", `"$TABWIRE" ${line}`, "/dev/null"], {
        env: { ...world.env, TABWIRE: EXECUTABLE },
      });
      let shown = "";
      child.stdout.on("data", (bytes) => shown += bytes);
      await until("the question", () => /[Tt]ype .*: $/.test(shown));
      child.stdin.write(`${answer}\n`);
      return { exit: (await once(child, "close"))[0], shown };
    };
    const page = `${origin}/pages/consequences.html`;
    await world.fails(6, /is not granted/, "open", page, { stdin: "act\n" });
    assert.equal((await atTerminal("act", `open ${page}`)).exit, 0);
    await world.fails(6, /must approve "Continue", and no terminal/, "click", "#pay", { stdin: "yes\n" });
    await world.fails(2, /nobody can press Done/, "handoff", "Sign in");
    const { exit, shown } = await atTerminal("y", "click '#pay'");
    assert.match(shown, /Approve this on http:.*"Continue"[^]*Card number: "\[masked\]"/);
    assert.equal(exit, 0);
    await world.received({ paid: "Ada" });
    assert.equal((await atTerminal("", "handoff Look")).exit, 0);
    assert.equal((await atTerminal("no", "click '#ada'")).exit, 6);
    world.configure({ approvals: { off: [origin] } });
    await world.ok("click", "#icon");
    await world.received("icon");
  },
);
