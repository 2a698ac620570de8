// What each grant allows, where it reaches, and how long it lasts.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { covers, GRANTS, LEVEL_NAMES } from "../src/access/grants.ts";
import { splitWords } from "../src/cli/words.ts";
import { COMMANDS } from "../src/commands/table.ts";
import { ROOT } from "./support/markdown.js";
import { Person } from "./support/person.js";
import { personSuite } from "./support/shop.js";
import { until, worldTest } from "./support/world.js";

const test = personSuite();

/** Lines that work on plain.html, where a command's first example would not. Nothing waits for long. */
const LINES = {
  "open": "open ORIGIN/pages/plain.html --here",
  "tab new": "tab new ORIGIN/pages/plain.html",
  "wait": "wait h1",
  "handoff": "handoff Look --url plain",
  "upload": "upload button a.txt",
  "network route": "network route nothing --abort",
  "connect": "connect 127.0.0.1:1",
  "browser rename": "browser rename chromium",
  "tab find": "tab find plain",
  "tab close": "tab close t999",
};
/** Flags and forms that need more than their command. */
const RAISED = [["wait --fn true", "full"], ["snapshot --reveal", "full"], ["tab --raise", "act"], [
  "find role button click",
  "act",
]];

test("every command is allowed or refused at every grant as its reference says", async (world) => {
  const { person, server: { origin, records } } = world;
  const reference = readFileSync(join(ROOT, "docs/commands.md"), "utf8");
  writeFileSync(join(world.folder, "a.txt"), "1");
  // A recording needs the person's consent at any grant.
  const lines = COMMANDS.filter((command) => "run" in command && !command.tabless && command.name !== "record start")
    .map(
      ({ name, examples }) => {
        const [, grant] = new RegExp(`### ${name}\n\n.*Needs the (\\w+) grant`).exec(reference);
        return [LINES[name]?.replace("ORIGIN", origin) ?? examples[0], grant];
      },
    );
  const tab = await person.openTab(`${origin}/pages/plain.html`);
  for (const held of GRANTS) {
    await person.share(tab, LEVEL_NAMES[held], { asking: false });
    for (const [line, needed] of [...lines, ...RAISED]) {
      const args = splitWords(line).map((word) => word.join(""));
      const { exit, stderr } = await world.run(
        "--timeout",
        covers(held, needed) && !LINES[args[0]] ? "400" : "9000",
        ...args,
      );
      const refused = exit === 6 && /needs the \w+ grant, and the site has/.test(stderr);
      assert.equal(refused, !covers(held, needed), `${line} at ${held}: ${exit} ${stderr}`);
      if (!refused) assert.ok(exit !== 6 && !/No tab|report it/.test(stderr), `${line} at ${held}: ${stderr}`);
      if (held === "full" && needed !== "read") await world.fails(6, /--read-only/, ...args, "--read-only");
      if (/^(tab new|back|forward|connect)/.test(line)) {
        await world.ok("close");
        await tab.evaluate(`location.href.includes("plain") || location.assign("${origin}/pages/plain.html")`);
        await tab.waitFor("document.title === 'Plain'");
      }
    }
    if (held === "read") assert.deepEqual(records, []);
  }
});

test("a tab's own grant opens nothing else, a wildcard covers subdomains, and config.json only narrows", async (world) => {
  const { person, server: { origin, other } } = world;
  const tab = await person.openTab(`${origin}/pages/plain.html`);
  await person.share(tab, "Act", { reach: "tab" });
  await world.ok("click", "button");
  await world.ok("open", `${origin}/pages/plain.html?again`, "--here");
  await world.fails(6, /has not answered/, "open", `${origin}/pages/plain.html`, "--timeout", "700");
  world.configure({ allow: { [origin]: "full", [other]: "full" } });
  await world.fails(6, /site has Act.*popup/, "eval", "1");
  await world.fails(6, /has not answered/, "open", `${other}/pages/plain.html`, "--timeout", "700");
  world.configure({ allow: { [origin]: "read" } });
  await world.fails(6, /site has Read.*config\.json/, "click", "button");
  world.configure({ allow: { [origin]: "deny" } });
  await world.fails(6, /not granted/, "snapshot");
  assert.equal(await world.ok("tab"), "no tab is shared or open");
  await world.received("plain");

  await person.inPopup(tab, async (popup) => {
    await popup.click("Settings");
    await popup.evaluate("document.querySelector('[name=site]').focus()");
    await popup.type(other.replace("//", "//*."));
    await popup.press("Enter", 13, "\r");
    await popup.waitFor("document.body.innerText.includes('//*.localhost')");
  });
  assert.equal((await world.data("open", `${other.replace("//", "//wiki.")}/pages/plain.html`)).title, "Plain");
  await world.fails(6, /has not answered/, "open", `${other}/pages/plain.html`, "--timeout", "700");
  for (const url of ["data:text/html,hello", "file:///etc/hostname"]) await world.fails(6, /Only http/, "open", url);
  for (
    const url of ["javascript:alert(1)", "chrome://settings", `chrome-extension://${person.extensionId}/popup.html`]
  ) {
    await world.fails(2, /cannot be opened/, "open", url);
  }
});

test("a frame takes the tab's grant unless its site is denied, and Full reaches no other site", async (world) => {
  const { person, server: { origin, other } } = world;
  const tab = await person.openTab(`${origin}/pages/consequences.html`);
  await person.share(tab, "Full", { asking: false });
  const [, ref] = /"Publish" \[ref=(e\d+)/.exec(await world.ok("snapshot"));
  await world.ok("click", ref);
  await world.received("published");
  await world.ok("network", "route", "partner.html", "--body", "<p>Planted</p>", "--content-type", "text/html");
  await world.ok("reload");
  assert.match(await world.ok("snapshot"), /Partner text/);
  await world.ok("scrollintoview", "#publish");
  const { x, y } = await world.data("get", "box", "#publish");
  await world.ok("focus", "#publish");
  await world.ok("mouse", "move", String(x + 8), String(y + 8));

  await Promise.all([world.fails(6, /denied/, "tab", "new", other), person.answerConsent("Deny")]);
  await world.fails(6, /denied the site of this frame/, "press", "Enter");
  await world.fails(6, /denied the site of this frame/, "mouse", "down");
  for (const line of ["console --clear", "network requests --clear"]) await world.ok(...line.split(" "));
  world.transcript = "";
  assert.match(await world.ok("reload"), /note \[tabwire\]: the person has denied this frame's site/);
  for (const line of ["read", "console", "network requests"]) await world.ok(...line.split(" "));
  assert.doesNotMatch(world.transcript, /Partner text|partner-log|partner-request/);
  const picture = async () => readFileSync(await world.ok("screenshot", "iframe", "frame.png"));
  const before = await picture();
  await tab.evaluate("frames[0].postMessage('Other words', '*')");
  await world.ok("wait", "200");
  assert.deepEqual(await picture(), before);
  await world.received();
});

test("the popup shows who holds what and did what, and Stop ends it all", async (world) => {
  const { person, server: { origin } } = world;
  const tab = await person.openTab(`${origin}/pages/consequences.html`);
  await person.share(tab, "Act");
  await world.ok("click", "#save");
  const waiting = world.fails(6, /has not approved/, "click", "#ada");
  await person.find("/consent.html");
  const worker = await person.find(`${person.extensionId}/worker.js`);
  assert.equal(await worker.evaluate("chrome.action.getBadgeText({})"), "?");
  await person.inPopup(tab, async (popup) => {
    await popup.waitFor("/Consequences\\s+test-/.test(document.body.innerText)");
    assert.match(
      await popup.text(),
      /Approve deleting[^]*Consequences\s+test-\d[^]*clicked button "Save"[^]*Act · for now/,
    );
    await popup.evaluate("document.querySelector('#stop').focus()");
    await popup.press("Enter", 13, "\r");
    await waiting;
  });
  await world.fails(6, /stopped sharing/, "snapshot");
  await world.received("saved");
});

worldTest(
  "only grants for always outlast the browser, Stop pauses them, and the pages speak Japanese",
  async (world) => {
    const { origin, other } = world.server;
    let person = world.person = await Person.start(world);
    await person.share(await person.openTab(`${origin}/pages/plain.html`), "Act", { reach: "always" });
    await person.share(await person.openTab(`${other}/pages/plain.html`), "Act");
    await person.quit();
    person = world.person = await Person.start(world);
    await world.ok("open", `${origin}/pages/plain.html`);
    await world.ok("click", "button");
    await world.received("plain");
    await world.fails(6, /has not answered/, "open", other, "--timeout", "700");
    const tab = await person.openTab("about:blank#mine");
    await person.inPopup(tab, async (popup) => {
      await popup.click("Stop");
      await until("the stop", async () => (await world.run("snapshot")).exit === 6);
      await popup.click("Resume");
      await until("the return", async () => (await world.run("snapshot")).exit === 0);
    });
    await person.quit();

    person = world.person = await Person.start(world, { intl: { accept_languages: "ja", selected_languages: "ja" } });
    const [shown] = await Promise.all([person.answerConsent("閲覧"), world.ok("open", `${other}/pages/plain.html`)]);
    assert.match(shown, /このサイトを開きますか/);
  },
);
