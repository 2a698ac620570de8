// Failure kind F: waits, hangs and dialogs.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { hasGap, pageSuite } from "../support/world.js";

const test = pageSuite();

test("an action waits for the view that it asked for", "waits.html", async (world) => {
  const views = { slow: "Slow view", chain: "Second view", spin: "Spun view", unread: "Unread body" };
  for (const [id, view] of Object.entries(views)) {
    assert.match(await world.ok("click", `#${id}`), new RegExp(`status: ${view}$`));
  }
  assert.match(await world.ok("click", "#push"), /^page "Waits" .*\?pushed$/m);
  assert.match(await world.ok("click", "#next"), /page "Plain".*\n- heading "Plain page"/);
});

test("failed requests and page errors are reported, with exit 0", "waits.html", async (world) => {
  assert.match(
    await world.ok("click", "#fails"),
    /^clicked button "Fail"\nfailed: POST \/reply\?status=500 500\nerror: .*save failed\nnew:\n- status: Could not save\.$/,
  );
  assert.deepEqual((await world.data("click", "#fails")).failures.map(({ status }) => status), [500]);
});

test("what happens after a report is told with the next", "waits.html", async (world) => {
  assert.match(await world.ok("click", "#soon"), /Started/);
  await world.ok("wait", "--text", "Finished");
  assert.match(await world.ok("hover", "#slow"), /status: Finished/);
});

test("Enter submits a form once, and the report shows the answer", "waits.html", async (world) => {
  await world.ok("fill", "#query", "desk");
  assert.match(await world.ok("press", "Enter"), /text: Results/);
  await world.received({ q: "desk", text: "Results" });
});

test("links that lead to no page: 204, downloads and new tabs", "waits.html", async (world) => {
  assert.doesNotMatch(await world.ok("click", "#empty"), /page "/);
  assert.match(await world.ok("click", "#file"), /download: "orders\.csv" \//);
  await world.ok("download", "#file", "saved/orders.csv");
  assert.equal(readFileSync(join(world.folder, "saved/orders.csv"), "utf8"), "id,total\n1001,1200\n");
  assert.equal(readFileSync((await world.data("download", "#blob", "saved")).path, "utf8"), "made here");
  for (const args of [["#popup"], ["#next", "--new-tab"]]) {
    const { tabs: [{ tabId, url }] } = await world.data("click", ...args);
    assert.match(url, /plain\.html/);
    await world.ok("tab", "close", tabId);
  }
});

test("a dialog ends the action, stops other commands at once, and can be answered", "waits.html", async (world) => {
  assert.match(await world.ok("click", "#confirm-it"), /dialog: confirm "Delete it\?"/);
  await world.fails(4, /A dialog is open \(confirm: "Delete it\?"\)/, "snapshot");
  assert.equal(await world.ok("dialog", "status"), 'confirm "Delete it?"');
  await world.ok("dialog", "dismiss");
  await world.ok("click", "#prompt-it");
  await world.ok("dialog", "accept", "Bo");
  assert.match(await world.ok("click", "#framed"), /From the frame/);
  await world.ok("dialog", "accept");
  await world.received(false, "Bo", true);
  await world.fails(4, /No dialog is open/, "dialog", "accept");

  await world.ok("click", "#twice");
  assert.match(await world.ok("dialog", "accept"), /dialog: alert "Two"/);
  assert.match(await world.ok("dialog", "accept"), /status: Both read/);
  assert.match(await world.ok("click", "#timer"), /dialog: alert "Late"/);
  await world.ok("dialog", "accept");
});

test("dialogs on leaving and on loading", "waits.html", async (world) => {
  await world.ok("click", "#guard");
  assert.match(await world.ok("click", "#next"), /dialog: beforeunload/);
  await world.ok("dialog", "dismiss");
  assert.equal(await world.ok("get", "title"), "Waits");
  assert.match(await world.open("plain.html"), /dialog: beforeunload/);
  assert.match(await world.ok("dialog", "accept"), /page "Plain"/);
  assert.match(await world.open("asking.html?now"), /dialog: alert "On load"/);
  assert.match(await world.ok("dialog", "accept"), /Framed question/);
});

test("a request that never ends meets the deadline, and is sent once", "waits.html", async (world) => {
  await world.fails(
    7,
    /waiting for an answer to POST .*Input was sent; its outcome is unknown/,
    "click",
    "#hang",
    "--timeout",
    "1500",
  );
  await world.received("posted");
  assert.equal(await world.ok("get", "title"), "Waits");
  await world.fails(7, /Timed out after 1500 ms/, "open", `${world.server.origin}/never`, "--timeout", "1500");
  assert.match(await world.open("plain.html"), /Plain page/);
});

test("open tells an unreachable server from an error page", "plain.html", async (world) => {
  await world.fails(
    1,
    /could not be loaded: \S+_REDIRECT/,
    "open",
    `${world.server.origin}/redirect?to=%23`,
  );
  assert.match(await world.ok("open", `${world.server.origin}/missing`), /failed: GET \/missing 404[^]*Not found/);
});

test("an endless script in a frame costs only that frame", "waits.html", async (world) => {
  await world.ok("click", "#framed-loop");
  await world.ok("wait", "500");
  assert.match(
    await world.ok("snapshot", "--timeout", "3000"),
    /button "Confirm"[^]*this frame cannot be read: it does not answer/,
  );
});

test("an endless script meets the deadline, and other tabs work on", "waits.html", async (world) => {
  await world.fails(7, /Input was sent/, "click", "#loop", "--timeout", "1500");
  await world.fails(7, /No input was sent/, "snapshot", "--timeout", "500");
  assert.match(await world.ok("tab", "new", `${world.server.origin}/pages/plain.html`), /Plain page/);
  await world.ok("tab", "close");
});

test("reload brings a stuck page back, or says why it cannot", "waits.html", async (world) => {
  if (hasGap("stuck pages")) return assert.match(await world.ok("reload"), /page "Waits"/);
  await world.fails(7, /Input was sent/, "click", "#loop", "--timeout", "1000");
  if (world.person) return world.fails(3, /an extension may not end.*tab close/, "reload");
  assert.match(await world.ok("reload"), /page "Waits"/);
});

test("clocks, tickers, polling and streams are no effect, and hold nothing up", "restless.html", async (world) => {
  await world.fails(5, /nothing changed/, "click", "#dead");
  await world.fails(5, /nothing changed/, "click", "#dead");
  await world.ok("wait", "2500");
  await world.ok("snapshot");
  assert.equal(await world.ok("click", "#live"), 'clicked button "Live"\nnew:\n- status: Pressed');
  if (!hasGap("polled URLs")) await world.ok("click", "#refresh");
  await world.fails(5, /nothing changed/, "click", "#dead");
});

test("the answers to one click, repeated at a steady pace on a new page, are no clock", "plain.html", async (world) => {
  const counts = [1, 2, 3, 4, 5, 6];
  const open = `open ${world.server.origin}/pages/counting.html`;
  const output = await world.ok("batch", open, ...counts.map(() => "click #more"));
  assert.deepEqual(output.match(/\d(?= in the basket)/g).map(Number), [0, ...counts]);
});

test("wait and expect poll to the deadline, and show what was there instead", "waits.html", async (world) => {
  await world.ok("click", "#soon");
  await world.ok("expect", "text", "Finished", "--in", "#out");
  const met = [
    ["wait", "#framed"],
    ["wait", "#absent", "--state", "detached"],
    ["wait", "--url", "**/pages/*.html"],
    ["wait", "--load", "networkidle"],
    ["wait", "--fn", "out.textContent"],
    ["expect", "text", "Started", "--not"],
    ["expect", "title", "waits"],
    ["expect", "value", "#query", ""],
    ["expect", "state", "#slow", "enabled"],
    ["expect", "count", "a", "4"],
  ];
  for (const args of met) await world.ok(...args);
  const unmet = [
    [7, /waiting for the text "Finished twice", but the page shows .*Finished/, "wait", "--text", "Finished twice"],
    [5, /but the URL is http/, "expect", "url", "/orders"],
    [5, /but its value is ""/, "expect", "value", "#query", "desk"],
    [5, /but it is enabled/, "expect", "state", "#slow", "disabled"],
    [5, /but there are 4/, "expect", "count", "a", "2"],
    [5, /Expected the absence of the text "Framed question"/, "expect", "text", "Framed question", "--not"],
  ];
  for (const args of unmet) await world.fails(...args, "--timeout", "700");
});
