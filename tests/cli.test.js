// Usage, help, and set-up, none of which needs a browser.

import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { COMMANDS } from "../src/commands/table.ts";
import { launcherScript, usualPlaces } from "../src/host/native_hosts.ts";
import { worldTest } from "./support/world.js";

const MISTAKES = [
  [["clck", "e1"], /Unknown command "clck"\. Did you mean `tabwire click`/],
  [["get", "colour"], /After get comes one of: text, value/],
  [["snapshot", "--al"], /Unknown flag "--al"\. Did you mean --all/],
  [["--bogus", "snapshot"], /Unknown flag "--bogus"/],
  [["fill", "e1", "--stdn"], /Did you mean --stdin/],
  [["get", "titel"], /Did you mean `tabwire get title`/],
  [["list_tab"], /Did you mean `tabwire list_tabs`/],
  [["frame", "main"], /no `frame`\. Frames are inline/],
  [["open", "--auto-connect"], /Use --connect auto/],
  [["click", "{selector: 1}"], /not valid JSON/],
  [["network", '{"cmd": "begin"}'], /It takes start, stop, list, detail/],
  [["click"], /Missing <target>.*PowerShell/],
  [["click", "e1", "e2"], /Too many arguments/],
  [["snapshot", "--depth", "deep"], /Bad --depth: expected number/],
  [["snapshot", "--timeout"], /--timeout needs a value/],
  [["open", "--launch", "netscape"], /Bad --launch: it takes chromium/],
  [["tab", "--session", "../x"], /Bad --session/],
  [["open", "http://"], /is not a URL/],
  [["open", "two words"], /is not a URL/],
  [["open", "javascript:alert(1)"], /javascript: URLs cannot be opened/],
  [["press", "Entre"], /Unknown key "Entre"/],
  [["fill", "e1"], /The text is missing/],
  [["fill", "e1", "two", "words"], /pairs of target and text/],
  [["wait"], /one thing to wait for/],
  [["upload", "e1", "missing.txt"], /There is no file at/],
];

worldTest("bad input gets one line with the next step, and exit 2, with or without a hub", async (world) => {
  for (const _round of ["cold", "warm"]) {
    for (const [args, pattern] of MISTAKES) {
      assert.match(await world.fails(2, pattern, ...args), /^tabwire: .+\. .+\n$/);
    }
  }
  const { stdout, stderr, exit } = await world.run("--json", "snapshot");
  assert.deepEqual([exit, stderr], [3, ""]);
  const { hint, ...rest } = JSON.parse(stdout);
  assert.deepEqual(rest, { success: false, data: null, error: "No browser is connected.", code: "no_browser" });
  assert.match(hint, /tabwire setup/);
});

worldTest("help covers every command, starts no hub, and ignores the folder's .env", async (world) => {
  const overview = await world.ok("--help");
  for (const { name, examples } of COMMANDS) {
    assert.ok(overview.includes(`\n  ${name} `), name);
    assert.ok((await world.ok(...name.split(" "), "--help")).includes(`tabwire ${examples[0]}`), name);
  }
  assert.match(await world.ok("--version"), /^tabwire \d+\.\d+\.\d+$/);
  assert.ok(!existsSync(world.home));
  writeFileSync(join(world.folder, ".env"), "TABWIRE_TIMEOUT=never\n");
  await world.fails(3, /No browser/, "snapshot");
  await world.fails(2, /Bad --timeout/, "snapshot", { env: { TABWIRE_TIMEOUT: "never" } });
});

worldTest("setup registers four browsers, respects another home, and uninstall takes it all back", async (world) => {
  const manifests = ["google-chrome", "chromium", "microsoft-edge", "BraveSoftware/Brave-Browser"]
    .map((folder) => join(world.folder, ".config", folder, "NativeMessagingHosts/dev.tabwire.host.json"));
  const launchers = () => manifests.map((path) => JSON.parse(readFileSync(path, "utf8")).path);
  assert.match(await world.ok("setup"), /Chrome, Chromium, Edge, Brave[^]*Load unpacked/);
  const { extensionDir } = await world.data("setup");
  assert.equal(JSON.parse(readFileSync(join(extensionDir, "manifest.json"), "utf8")).manifest_version, 3);
  assert.deepEqual(launchers(), Array(4).fill(join(world.home, "host/launcher")));

  const second = { env: { TABWIRE_HOME: join(world.folder, "second") } };
  await world.fails(1, /belongs to another tabwire home.*--replace/, "setup", second);
  await world.ok("setup", "--replace", second);
  writeFileSync(join(world.home, "notes.txt"), "mine");
  assert.deepEqual(await world.data("uninstall"), { removed: [], home: world.home, kept: ["notes.txt"] });
  assert.deepEqual(launchers(), Array(4).fill(join(world.folder, "second/host/launcher")));
  await world.ok("uninstall", second);
  assert.deepEqual([...manifests, second.env.TABWIRE_HOME].filter(existsSync), []);
});

worldTest("the launcher passes odd paths on as text", async (world) => {
  const home = `/tmp/it's $(a) "home" 日本`;
  const { text } = launcherScript("linux", home, ["sh", "-c", 'printf %s "$TABWIRE_HOME $0"']);
  assert.equal((await world.run("-c", text, { program: "sh" })).stdout, `${home} --native-host`);
});

Deno.test("the places and launcher for macOS and Windows are those that the browsers document", () => {
  assert.deepEqual(
    usualPlaces("darwin", {}).map(({ location }) => /Application Support\/(.*)\/Native/.exec(location)[1]),
    ["Google/Chrome", "Chromium", "Microsoft Edge", "Google/Chrome"],
  );
  assert.equal(
    usualPlaces("win32", {})[2].location,
    "HKCU\\Software\\Microsoft\\Edge\\NativeMessagingHosts\\dev.tabwire.host",
  );
  assert.match(
    launcherScript("win32", "C:\\100%", ["C:\\a b\\tabwire.exe"]).text,
    /^@echo off\r\n.*\r\nset "TABWIRE_HOME=C:\\100%%"\r\n"C:\\a b\\tabwire.exe" --native-host\r\n$/,
  );
});
