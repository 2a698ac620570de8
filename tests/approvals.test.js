// Consequential steps and hand-offs wait for the person, who answers on the extension's real pages.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { personSuite, signIn } from "./support/shop.js";
import { until } from "./support/world.js";

const test = personSuite();

async function shareConsequences({ person, server }) {
  const tab = await person.openTab(`${server.origin}/pages/consequences.html`);
  await person.share(tab, "Act");
  return tab;
}

/** Resolves to what the person was shown. */
async function approved(world, ...args) {
  const running = world.ok(...args);
  await Promise.race([world.person.find("/consent.html"), running]);
  assert.deepEqual(world.server.records, []);
  return (await Promise.all([world.person.answerConsent("Approve"), running]))[0];
}

test("an approval shows the site, the control and masked values, and covers one step", async (world) => {
  const tab = await shareConsequences(world);
  const shown = await approved(world, "click", "#pay");
  assert.match(shown, /purchase or payment[^]*http:\/\/127[^]*Continue[^]*Holder\s+Ada\s+Card number\s+\[masked\]/);
  await world.received({ paid: "Ada" });
  await world.fails(6, /has not approved "Continue"; nothing was sent/, "click", "#pay", "--timeout", "1500");
  await until(
    "the question to go",
    async () => !(await world.person.targets()).some(({ url }) => url.includes("consent")),
  );

  for (const change of ["total.textContent = '¥48,000'", "holder.value = 'Bo'"]) {
    const refused = world.fails(6, /page changed while the person was deciding/, "click", "#pay");
    await world.person.find("/consent.html");
    await tab.evaluate(change);
    await world.person.answerConsent("Approve");
    await refused;
  }
  await world.ok("click", "#save");
  await world.ok("fill", "#query", "desk");
  await world.ok("press", "Enter");
  await world.received("saved", "searched");
});

test("keys, coordinates, lists, dialogs, frames and uploads are asked about too", async (world) => {
  await shareConsequences(world);
  await world.ok("focus", "#holder");
  await approved(world, "press", "Enter");
  await world.received({ paid: "Ada" });
  await world.ok("fill", "#chat", "Hello");
  assert.match(await approved(world, "press", "Enter"), /sending[^]*送信[^]*Hello/);
  await world.received("chatted");
  await world.ok("focus", "#bo");
  assert.match(await approved(world, "keyboard", "type", " "), /Delete[^]*Bo/);
  await world.received("bo");
  await world.fails(2, /no modifier/, "press", "Tab+Enter");
  await approved(world, "click", "#icon");
  await world.received("icon");
  assert.match(await approved(world, "select", "#role", "Admin"), /permissions[^]*Role: Admin/);
  await world.received("Admin");
  await world.ok("click", "#tidy");
  assert.match(await approved(world, "dialog", "accept"), /Remove all 12 drafts/);
  await world.received("tidied");
  writeFileSync(join(world.folder, "receipt.txt"), "1");
  assert.match(await approved(world, "upload", "#file", "receipt.txt"), /upload[^]*receipt\.txt/);
  await world.received("receipt.txt");

  await world.ok("scrollintoview", "#publish");
  const { x, y } = await world.data("get", "box", "#publish");
  await world.ok("mouse", "move", String(x + 8), String(y + 8));
  assert.match(
    await approved(world, "mouse", "down"),
    /http:\/\/localhost:\d+\s+In a frame on http:\/\/127[^]*Publish/,
  );
  await world.ok("mouse", "up");
  await world.received("published");
});

test("Deny silences a request, an approval can be extended, and config.json adds words", async (world) => {
  await shareConsequences(world);
  await Promise.all([world.fails(6, /denied "Continue"/, "click", "#pay"), world.person.answerConsent("Deny")]);
  await world.ok("focus", "#holder");
  await world.fails(6, /^tabwire: The person denied "Continue"/, "press", "Enter");
  await Promise.all([world.ok("click", "#ada"), world.person.answerConsent("Allow this control")]);
  await world.ok("click", "#bo");
  await world.ok("click", "#ship");
  await world.received("ada", "bo", "shipped");
  // The file cannot turn the extension's questions off.
  world.configure({ approvals: { words: ["SHIP"], off: [world.server.origin] } });
  await approved(world, "click", "#ship");
  await world.received("shipped");
});

test("during a hand-off nothing leaves the page, and it ends by Done, by URL or by text", async (world) => {
  const { person, server: { origin, other } } = world;
  const tab = await person.openTab(`${origin}/pages/plain.html`);
  await person.share(tab);
  await world.ok("snapshot");
  const handing = world.ok("handoff", "Please <b>sign in</b>");
  await person.find("/consent.html");
  await tab.evaluate(
    "console.log('private-log'), document.title = 'private-title', fetch('/reply?private-request').then(() => 1)",
  );
  for (const args of [["snapshot"], ["console"], ["wait", "--text", "Plain"], ["screenshot"]]) {
    await world.fails(6, /taken over tab/, ...args);
  }
  await world.ok("tab");
  assert.match(await person.answerConsent("Done"), /Please <b>sign in<\/b>/);
  assert.equal(await handing, "the person is done");
  await tab.evaluate("console.log('later-log')");
  await until("the later message", async () => (await world.ok("console")).includes("later-log"));
  await world.ok("network", "requests");
  assert.doesNotMatch(world.transcript, /private-/);

  // A login leaves the granted site and comes back.
  await tab.evaluate(`location = "${other}/pages/seeing.html"`);
  await tab.waitFor("document.title === 'Seeing'");
  await world.fails(
    7,
    /not done after/,
    "handoff",
    "Probe",
    "--text",
    "Catalogue",
    "--url",
    "seeing",
    "--timeout",
    "1200",
  );
  const byText = world.ok("handoff", "Sign in", "--text", "Walnut desk");
  await person.setAside("Sign in");
  await signIn(world, tab);
  assert.equal(await byText, "the text appeared");
  const byUrl = world.ok("handoff", "Open the bill", "--url", "**/billing");
  await person.setAside("Open the bill");
  await tab.click("Billing");
  assert.equal(await byUrl, "the URL appeared");
  await until("the question to go", async () => !(await person.targets()).some(({ url }) => url.includes("consent")));
  await Promise.all([world.fails(6, /did not take the tab over/, "handoff", "Again"), person.answerConsent("Cancel")]);
});

test("planted secrets are in no output, no question and no file under the home", async (world) => {
  const { person, server } = world;
  const tab = await person.openTab(`${server.origin}/pages/leaks.html`);
  await person.share(tab, "Full");
  await world.ok("network", "har", "start");
  const shown = await approved(world, "click", "#send");
  await until("the error", async () => (await world.ok("errors")).includes("refused"));
  for (
    const line of [
      "console",
      "snapshot --urls",
      "read",
      "get html main",
      "tab",
      "cookies",
      "storage local",
      "eval [word.value,document.cookie,location.href]",
    ]
  ) {
    await world.ok(...line.split(" "));
  }
  const { requests } = await world.data("network", "requests", "--method", "POST");
  assert.equal(requests.length, 2);
  for (const { id } of requests) await world.ok("network", "request", id);
  await world.ok("network", "har", "stop", join(world.home, "run.har"));
  await world.fails(5, /Expected/, "expect", "text", "You entered nothing", "--timeout", "300");
  await person.inPopup(tab, async (popup) => world.transcript += await popup.text());
  assert.deepEqual(`${shown}${world.transcript}`.match(/.{0,60}(marker-\w+|9871\b)/g), null);
  assert.match(world.transcript, /Order 20270102000123 costs ¥48,000[^]*A-1001/);
  assert.equal((await world.run("-rl", "marker-", world.home, { program: "grep" })).stdout, "");
  assert.match(await world.ok("cookies", "--reveal"), /marker-cookie/);
});
