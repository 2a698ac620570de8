// The main job with the browser on Windows and tabwire in WSL: by the launcher, by the relay and by `listen`.

import assert from "node:assert/strict";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { announcedEndpoint } from "../../src/host/profiles.ts";
import { filesIn, follow, healthy, names } from "../support/doctor.js";
import { pair } from "../support/pairing.js";
import { CHROMIUM } from "../support/person.js";
import { hubsOf, processesWith } from "../support/processes.js";
import { signIn } from "../support/shop.js";
import { USER_PROFILE } from "../support/windows/machine.js";
import { inOwnNamespaces, wslTest } from "../support/windows/sides.js";
import { FIREFOX, refOf, until } from "../support/world.js";

async function openBilling(world) {
  const tab = await signIn(world);
  await tab.click("Billing");
  await tab.waitFor("document.title === 'Billing' && document.readyState === 'complete'");
  return tab;
}

async function saveBilling(world, company) {
  const snapshot = await world.ok("snapshot");
  await world.ok("fill", refOf(snapshot, '"Company"'), company);
  await world.ok("fill", refOf(snapshot, '"Phone"'), "090-1234-5678");
  assert.match(await world.ok("click", refOf(snapshot, '"Save"')), /status: Saved\./);
  assert.deepEqual(world.server.shop.saved.splice(0), [{ company, phone: "090-1234-5678" }]);
}

function allow({ home, server: { origin, other } }) {
  mkdirSync(home, { recursive: true });
  writeFileSync(join(home, "config.json"), JSON.stringify({ allow: { [origin]: "act", [other]: "act" } }));
}

async function listenersInWsl(world) {
  return await world.ok("-Hltn", { program: "ss" });
}

inOwnNamespaces(import.meta, () => {
  wslTest("by the launcher, with paths of either side", "nat", async (world, machine) => {
    const unreachable = await world.run("-c", `: </dev/tcp/127.0.0.1/${new URL(world.server.origin).port}`, {
      program: "bash",
    });
    assert.match(unreachable.stderr, /refused/, "the sides have one loopback");
    const person = await machine.startChrome((await world.data("setup")).extensionDir);
    const tab = await openBilling(world);
    await names(world, "no-tab", /No tab is granted/);
    await person.share(tab, "Act", { asking: false });
    await saveBilling(world, "株式会社サンプル");
    assert.equal(await listenersInWsl(world), "");
    const before = filesIn(world.home);
    assert.match((await healthy(world))[2].link, /browser on Windows starts the host in WSL/);
    assert.deepEqual(filesIn(world.home), before);

    machine.setInterop(false);
    assert.match(await world.ok("doctor"), /^skipped native-host[^]*The whole path works/m);
    machine.setInterop(true);

    await world.ok("screenshot", `${USER_PROFILE}\\画面.png`);
    assert.ok(existsSync(machine.local(`${USER_PROFILE}\\画面.png`)));
    await world.fails(2, /WSL cannot reach Q:/, "screenshot", "Q:\\shot.png");
    await world.open("devices.html");
    writeFileSync(machine.local(`${USER_PROFILE}\\表.txt`), "of Windows");
    writeFileSync(join(world.folder, "a.txt"), "of WSL");
    await world.ok("upload", refOf(await world.ok("snapshot"), '"Attach"'), `${USER_PROFILE}\\表.txt`, "a.txt");
    await world.received([["表.txt", "text/plain", "of Windows"], ["a.txt", "text/plain", "of WSL"]]);
    // Too large to carry, so the browser must have been given a path that it can read.
    writeFileSync(join(world.folder, "large.bin"), new Uint8Array(33 << 20));
    await (await person.find("devices.html")).evaluate("addEventListener('change', (e) => e.stopPropagation(), true)");
    await world.ok("upload", "#visible", "large.bin");
    assert.equal(await (await person.find("devices.html")).evaluate("visible.files[0].size"), 33 << 20);

    await world.open("waits.html");
    assert.equal((await world.data("download", "#file", "saved.csv")).path, join(world.folder, "saved.csv"));
    assert.equal(readFileSync(join(world.folder, "saved.csv"), "utf8"), "id,total\n1001,1200\n");

    // `wsl --shutdown`, and later a start by the person.
    machine.set({ running: false });
    machine.calls();
    process.kill(hubsOf(world)[0], "SIGKILL");
    const calls = [];
    await until("the extension to give up", () => calls.push(...machine.calls()) >= 6, 60_000);
    assert.deepEqual([...new Set(calls)], ["connectNative"]);
    machine.set({ running: true });
    machine.bootedAgo(0);
    assert.equal((await world.data("status", "--timeout", "60000")).browsers.length, 1);

    await world.ok("uninstall");
    assert.deepEqual(machine.state.registry, {});
    assert.ok(!existsSync(join(machine.localAppData, "tabwire")));
    assert.deepEqual(readdirSync(world.home), ["journals"]);
  });

  wslTest("by the relay, and by listen", "nat", async (world, machine) => {
    const { port, extensionDir } = await world.data("listen");
    const person = await machine.startChrome(extensionDir, { connects: false });
    const tab = await openBilling(world);
    await world.ok("listen", "stop");
    allow(world);
    assert.match((await healthy(world, "--connect", "auto"))[2].link, /in WSL starts PowerShell on Windows/);
    await world.ok("connect", "auto");
    await saveBilling(world, "by the relay");
    await world.ok("screenshot");
    assert.equal(await listenersInWsl(world), "");
    await healthy(world);
    await world.ok("close");
    process.kill(hubsOf(world)[0], "SIGKILL");
    await until("PowerShell to end", () => processesWith("TcpClient").length === 0);

    await tab.evaluate("location.reload()");
    await world.ok("listen");
    await names(world, "wrong-side", /listens in WSL, but WSL does not forward/);
    const forward = await machine.forward(port);
    const printed = await follow(world, await names(world, "not-paired", /no browser is paired/));
    machine.setInterop(false);
    await pair(person, printed);
    await person.share(tab, "Act");
    await saveBilling(world, "by listen");
    await healthy(world);
    machine.setInterop(true);
    assert.match((await healthy(world))[2].link, /hub listens on 127\.0\.0\.1:\d+ in WSL/);

    // What guides to `netsh interface portproxy` leave behind.
    await forward.stop();
    await machine.forward(port, "svchost.exe", "0.0.0.0");
    await world.ok("hub", "stop");
    assert.equal((await world.data("status")).browsers.length, 1, "the pairing outlives the hub");
    await names(world, "all-interfaces", /svchost\.exe \(pid \d+\) on Windows opens port/);
  });

  wslTest("Firefox by the relay, whose one session is handed back", "nat", async (world, machine) => {
    const folder = `${USER_PROFILE}\\AppData\\Roaming\\Mozilla\\Firefox\\Profiles\\abcd.default`;
    const profile = machine.local(folder);
    mkdirSync(profile, { recursive: true });
    writeFileSync(join(profile, "prefs.js"), 'user_pref("browser.preonboarding.enabled", false);\n');
    assert.match(await world.ok("setup", "firefox", folder), /firefox\.exe" --remote-debugging-port 0 --profile "C:/);
    machine.start([FIREFOX, "--headless", "--profile", profile, "--remote-debugging-port", "0"], {
      ...world.env,
      LANG: "C.UTF-8",
    });
    const url = new URL(await until("the port", () => announcedEndpoint(profile), 60_000));
    allow(world);
    await world.ok("connect", url.port);
    await world.ok("click", refOf(await world.open("frames.html"), "Press nested"));
    await world.received("nested");
    process.kill(hubsOf(world)[0], "SIGKILL");
    await until("PowerShell to end", () => processesWith("TcpClient").length === 0);
    await healthy(world, "--connect", "auto");

    const other = new WebSocket(url);
    other.onopen = () => other.send(JSON.stringify({ id: 1, method: "session.new", params: { capabilities: {} } }));
    assert.equal(JSON.parse((await new Promise((resolve) => other.onmessage = resolve)).data).type, "success");
    await names(world, "session-taken", /one automation session/, "--connect", "auto");
    other.close();
  });

  wslTest("a WebDriver server by the relay, which gets its browser back", "nat", async (world, machine) => {
    machine.start(["chromedriver", "--port=9515"]);
    const options = { binary: CHROMIUM, args: ["--headless", "--no-sandbox", "--marker-of-driver"] };
    mkdirSync(world.home);
    writeFileSync(join(world.home, "config.json"), JSON.stringify({ capabilities: { "goog:chromeOptions": options } }));
    await until("the server", async () => (await world.run("connect", "9515")).exit === 0, 60_000);
    await world.ok("click", refOf(await world.open("plain.html"), "Plain button"));
    await world.received("plain");
    await world.ok("close");
    await until("the browser to exit", () => processesWith("--marker-of-driver").length === 0);
  });

  wslTest("where loopback reaches Windows, there is no relay", "mirrored", async (world, machine) => {
    await machine.startChrome((await world.data("listen")).extensionDir, { connects: false });
    allow(world);
    for (const mode of ["mirrored", "consomme", "virtioproxy", "wsl1"]) {
      machine.set({ mode });
      await world.ok("connect", "auto");
      await world.ok("hub", "stop");
    }
    await world.ok("click", refOf(await world.ok("open", `${world.server.origin}/pages/plain.html`), "Plain button"));
    await world.received("plain");
    assert.ok(!machine.calls().includes("powershell.exe"));
  });
});
