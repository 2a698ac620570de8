// Recording the person, who works their own browser with real input.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { connectMcp } from "./support/mcp.js";
import { CARD, listening, onDisk, PIN, saveByHand, startRecording, teamByHand } from "./support/recorded.js";
import { shopSuite } from "./support/shop.js";
import { until } from "./support/world.js";

const test = shopSuite();

async function sharedTab(world, path) {
  const tab = await world.person.openTab(`${world.server.origin}${path}`);
  await world.person.share(tab, "Read");
  return Object.assign(tab, { [Symbol.asyncDispose]: () => tab.close() });
}

async function badge({ person }) {
  return (await person.find(`${person.extensionId}/worker.js`)).evaluate("chrome.action.getBadgeText({})");
}

async function stepsOf(world) {
  return (await world.data("journal", "show")).steps.map(({ text }) => text.replace(world.server.origin, ""));
}

test("the person meets a 500 and a console error, and an MCP client gets the brief", async (world) => {
  await using tab = await sharedTab(world, "/orders");
  world.server.shop.broken = true;
  await startRecording(world, "Saving billing details");
  await until("the badge", async () => await badge(world) === "REC");
  await saveByHand(world, tab, 2);
  await world.ok("note", "Saving worked yesterday");
  await world.ok("record", "stop");
  await until("the badge to clear", async () => await badge(world) !== "REC");

  await using mcp = await connectMcp(world, ["--journal-only"]);
  const brief = await mcp.ok("get_ai_brief");
  const { origin, other } = world.server;
  const cause = '(2 times, step 5: clicked button "Save"; also 6)';
  assert.ok(
    brief.includes(`Steps up to the first failure:
1. clicked link "Billing"
   led to ${origin}/billing
2. filled textbox "Company": "Acme \\"&\\" $Sons"
3. filled textbox "Phone": "090-1234-5678"
4. filled textbox "Card number": [masked]
5. clicked button "Save"
   the page said "Could not save. Try again."
(shortened: 1 later step)

Failed requests:
- POST ${other}/api/billing 500 ${cause}

Console errors:
- "Billing failed with 500 for card [masked]" at ${other}/pages/billing_form.html:`),
    brief,
  );
  assert.match(
    brief,
    /\nfail: [^]*"Saving worked yesterday" \(after step 6\)[^]*Environment: chromium \(extension, Chrome\/\d+\)/,
  );
  const { sessions: [listed] } = JSON.parse(await mcp.ok("list_sessions", { limit: 1 }));
  assert.deepEqual([listed.title, listed.status, listed.failureCount], ["Saving billing details", "ended", 2]);
  const { failures } = JSON.parse(await mcp.ok("get_failures", { session_id: listed.id }));
  assert.deepEqual(failures.map(({ count, steps }) => [count, steps]), [[2, [5, 6]], [2, [5, 6]]]);
  const { version, steps } = JSON.parse(await mcp.ok("get_session"));
  assert.deepEqual([version, steps[1].values], [1, ['Acme "&" $Sons']]);
  assert.deepEqual(steps[1].target.frames, [{ css: ['iframe[title="Payments"]'] }]);
  assert.doesNotMatch(onDisk(world), new RegExp(`${CARD}|ledger`));
  assert.match(readFileSync(await world.ok("journal", "report"), "utf8"), /src="data:image\/jpeg;base64,\/9j\//);
});

test("the Record button records addresses, keys, dialogs and popups, and a command's steps once", async (world) => {
  await using tab = await sharedTab(world, "/orders");
  await world.person.share(tab, "Act", { asking: false });
  await world.ok("snapshot");
  const press = (name, next) =>
    world.person.inPopup(tab, async (popup) => {
      await popup.click(name);
      await popup.waitFor(`document.body.innerText.includes("${next}")`);
    });
  await press("Record", "Stop recording");
  const popup = await teamByHand(world, tab);
  await world.ok("click", "#star");
  await press("Stop recording", "Keep what you do");
  await until("the journal to end", async () => (await world.data("journal", "show")).status === "ended");
  await tab.click("Promote");
  await world.received("star", "promote Ada");
  assert.deepEqual(await stepsOf(world), [
    "opened /pages/team.html",
    'clicked button "Promote"',
    'selected "Tokyo" in combobox "Office"',
    'checked checkbox "Remote"',
    'filled textbox "PIN"',
    'filled textbox "Nickname"',
    'pressed Enter on textbox "Nickname"',
    'clicked button "RENAME"',
    'accepted the prompt "Team name?"',
    'clicked link "Guide"',
    'clicked button "Helpful"',
    'clicked element "★"',
  ]);
  assert.ok(!onDisk(world).includes(`"${PIN}"`));
  assert.doesNotMatch(await world.ok("tab"), /guide/);
  await popup.close();
});

test("nothing is recorded without consent, in another tab, on a site that is not granted, or in a hand-off", async (world) => {
  await using _other = await sharedTab(world, "/pages/plain.html");
  await using tab = await sharedTab(world, "/pages/team.html");
  const refused = world.fails(6, /does not want to be recorded/, "record", "start");
  await world.person.answerConsent("Deny");
  await refused;
  await world.fails(1, /not recording/, "record", "stop");
  await world.ok("close");

  await startRecording(world, "Private moments");
  const handing = world.ok("handoff", "Please sign in");
  const raise = ({ targetId }) => world.person.cdp.send("Target.activateTarget", { targetId });
  const question = await world.person.find("/consent.html");
  await raise(tab);
  await tab.enter("Nickname", "taken-over");
  await tab.click("Throw");
  await raise(question);
  await world.person.answerConsent("Done");
  await handing;

  const elsewhere = world.server.origin.replace("127.0.0.1", "elsewhere.localhost");
  for (const path of ["/reply?status=500", "/pages/team.html?private"]) {
    await tab.evaluate(`location.assign("${elsewhere}${path}")`);
    await tab.waitFor(`location.href === "${elsewhere}${path}" && document.readyState === "complete"`);
  }
  await tab.enter("Nickname", "not-granted");
  await until("the gap", () => onDisk(world).includes("not granted"));
  await tab.evaluate(`location.assign("${world.server.origin}/pages/team.html?back")`);
  await listening(world, "?back");
  await tab.click("Remote");
  assert.equal((await world.data("record", "status")).tabs.length, 1);
  await world.ok("record", "stop");
  assert.deepEqual(await stepsOf(world), [
    "handed the tab to the person, and got it back",
    'checked checkbox "Remote"',
  ]);
  assert.doesNotMatch(onDisk(world), new RegExp(`taken-over|not-granted|<script>|${elsewhere}`));
});

test("taking a grant back ends the recording and withholds the site's journals, with the browser closed", async (world) => {
  await using tab = await sharedTab(world, "/pages/team.html");
  await startRecording(world, "Withdrawn");
  await tab.click("Remote");
  await world.person.inPopup(tab, (popup) => popup.click("Stop sharing"));
  await until("the recording to end", async () => await world.ok("record", "status") === "not recording");
  await world.ok("hub", "stop");
  await using mcp = await connectMcp(world, ["--journal-only"]);
  for (const tool of ["get_session", "get_failures", "get_ai_brief"]) await mcp.fails(/withheld/, tool);
  assert.doesNotMatch(await mcp.ok("list_sessions"), /Withdrawn|Saving|127\.0/);
  for (const command of ["report", "export"]) await world.fails(6, /withheld/, "journal", command);
  assert.ok(readFileSync(join(world.home, "revoked.json"), "utf8").includes(world.server.origin));

  await world.person.share(tab, "Read");
  await until("the journal", async () => (await world.ok("journal", "list")).includes("Withdrawn"));
});
