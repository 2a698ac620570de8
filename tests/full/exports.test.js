// Exported tests under the real runners, each from a fresh profile: they pass, and they fail when the app is broken.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ACCOUNT } from "../../fixtures/shop.ts";
import { CHROMIUM } from "../support/person.js";
import * as recorded from "../support/recorded.js";
import { signIn } from "../support/shop.js";
import { World } from "../support/world.js";

const MODULES = join(import.meta.dirname, "../exported/node_modules");

const LOGINS = {
  webdriverio: `export default async function (browser, baseUrl) {
  await browser.url(baseUrl + "/login");
  await browser.$("input[name=email]").setValue("${ACCOUNT.email}");
  await browser.$("input[name=password]").setValue(process.env.PASSWORD);
  await browser.$("button").click();
  await browser.$("input[name=code]").setValue(process.env.CODE);
  await browser.$("button").click();
  await browser.$("table").waitForExist();
}`,
  playwright: `export default async function (page, baseUrl) {
  await page.goto(baseUrl + "/login");
  await page.getByLabel("Email").fill("${ACCOUNT.email}");
  await page.getByLabel("Password").fill(process.env.PASSWORD);
  await page.getByRole("button").click();
  await page.getByLabel("One-time code").fill(process.env.CODE);
  await page.getByRole("button").click();
  await page.waitForURL("**/orders");
}`,
  tabwire: `\ufeffopen $BASE_URL/login\r
fill [name=email] ${ACCOUNT.email} [name=password] $PASSWORD\r
click button\r
fill [name=code] $CODE\r
click button\r
`,
};

let world;
const journals = {};

Deno.test.beforeAll(async () => {
  world = await World.create();
  await world.useBrowser("extension");
  await world.ok("close");
  const keep = async (name) => journals[name] = (await world.data("journal", "show")).id;
  const tab = await signIn(world);
  await world.person.share(tab, "Full", { asking: false });

  world.server.shop.broken = true;
  await recorded.startRecording(world, "Saving billing details");
  await recorded.saveByHand(world, tab, 1);
  await world.ok("record", "stop");
  await keep("billing by hand");
  world.server.shop.broken = false;

  await recorded.startRecording(world, "The team");
  await recorded.teamByHand(world, tab);
  await world.ok("record", "stop");
  await keep("team by hand");

  await recorded.saveByAgent(world);
  await world.ok("expect", "text", "Saved.");
  await world.ok("close");
  await keep("billing by an agent");
  await recorded.teamByAgent(world);
  await keep("team by an agent");
  await world.ok("close");
  await recorded.devicesByAgent(world);
  await keep("devices by an agent");
  await world.person.quit();
  symlinkSync(MODULES, join(world.folder, "node_modules"));
});

Deno.test.afterAll(() => world.close());

/** The shop is reached under its other name, as a CI run reaches another host. */
async function runExport(format, journal, { login = false, env = {} } = {}) {
  const suffix = format === "tabwire" ? "tabwire" : "mjs";
  const file = `suite/${format}.spec.${suffix}`;
  writeFileSync(join(world.folder, `login.${suffix}`), LOGINS[format]);
  const flags = ["--format", format, "--out", file, "--base-url", world.server.other];
  await world.ok("journal", "export", journals[journal], ...flags, ...login ? ["--login", `login.${suffix}`] : []);
  world.server.records.length = world.server.shop.saved.length = 0;
  env = {
    CHROME_BIN: CHROMIUM,
    CHROMEDRIVER_PATH: execFileSync("sh", ["-c", "command -v chromedriver"], { encoding: "utf8" }).trim(),
    PASSWORD: ACCOUNT.password,
    CODE: world.server.shop.code,
    TEST_CARD_NUMBER: recorded.CARD,
    TEST_PIN: recorded.PIN,
    ...env,
  };
  const fresh = ["--session", "ci", "--launch", "chromium", "--executable-path", CHROMIUM];
  if (format === "tabwire") await world.ok(...fresh, "open");
  const { exit, stdout, stderr } = format === "tabwire"
    ? await world.run(...fresh, "run", file, { env }).finally(() => world.ok("--session", "ci", "close"))
    : await world.run(...format === "playwright" ? [join(MODULES, "@playwright/test/cli.js"), "test"] : [], file, {
      program: "node",
      env,
    });
  return { passed: exit === 0, output: stdout + stderr };
}

for (const format of Object.keys(LOGINS)) {
  for (
    const [journal, saved] of [
      ["billing by hand", { company: 'Acme "&" $Sons', phone: "090-1234-5678" }],
      ["billing by an agent", { company: "Agent Ltd", phone: "03-1234" }],
    ]
  ) {
    Deno.test(`${format}: ${journal} passes, and fails when the shop is broken`, async () => {
      world.server.shop.broken = false;
      const fixed = await runExport(format, journal, { login: true });
      assert.ok(fixed.passed, fixed.output);
      assert.deepEqual(world.server.shop.saved, [saved]);
      world.server.shop.broken = true;
      const broken = await runExport(format, journal, { login: true });
      assert.ok(!broken.passed, broken.output);
      assert.match(broken.output, /POST \/api\/billing 500/);
    });
  }

  for (
    const [journal, records] of [["team by hand", recorded.BY_HAND], ["team by an agent", recorded.BY_AGENT], [
      "devices by an agent",
      recorded.BY_DEVICES,
    ]]
  ) {
    Deno.test(`${format}: ${journal} sends the server what the run did`, async () => {
      const { passed, output } = await runExport(format, journal);
      assert.ok(passed, output);
      await world.received(...records);
    });
  }

  Deno.test(`${format}: an expectation that is not met fails the test`, async () => {
    if (!journals.unmet) {
      const own = ["--session", "unmet", "--launch", "chromium", "--executable-path", CHROMIUM];
      await world.ok(...own, "open", `${world.server.origin}/pages/team.html`);
      await world.fails(5, /Expected/, ...own, "expect", "text", "Promoted", "--timeout", "200");
      await world.ok(...own, "close");
      journals.unmet = "unmet";
    }
    const { passed, output } = await runExport(format, "unmet", { env: { TABWIRE_TIMEOUT: "4000" } });
    assert.ok(!passed);
    assert.match(output, /expected the text "Promoted"|Expected.*promoted/i);
  });
}
