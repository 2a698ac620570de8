// Console, errors, requests, routes, HAR, cookies and storage.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { pageSuite, until } from "../support/world.js";

const test = pageSuite();

test("console and errors list what the page said, in bounded buffers", "waits.html", async (world) => {
  await world.ok("eval", "console.warn('Low', 3), console.log('next /x?token=marker-token')");
  await world.ok("click", "#fails");
  assert.equal(await world.ok("console", "--clear"), "[warn] Low 3\n[log] next /x?token=[masked]");
  assert.equal(await world.ok("console"), "");
  assert.match((await world.data("errors")).errors[0].text, /save failed/);
  await world.ok("eval", "for (let line = 1; line <= 1100; line++) console.log(`line ${line}`)");
  const { messages, notes } = await until(
    "the last line",
    () => world.data("console").then((data) => data.messages.at(-1)?.text === "line 1100" && data),
  );
  assert.deepEqual([messages.length, messages[0].text, notes], [1000, "line 101", ["100 older items did not fit"]]);
});

test("requests are listed, detailed and archived, with their secrets masked", "waits.html", async (world) => {
  await world.ok("cookies", "set", "sid", "marker-cookie");
  await world.ok("network", "har", "start");
  await world.ok(
    "eval",
    `fetch("/reply?text=answer&api_key=marker-query", { method: "POST", headers: { authorization: "Basic marker-auth" },
    body: JSON.stringify({ password: "marker-body", order: 1001 }) }).then((reply) => reply.text())`,
  );
  await world.ok("click", "#fails");
  assert.match(await world.ok("network", "requests", "--status", "5xx"), /^r\d+ POST http:\S+status=500 500$/);
  const { requests: [{ id }] } = await world.data("network", "requests", "--filter", "text=answer", "--method", "post");
  const { requestHeaders, requestBody, responseBody } = await world.data("network", "request", id);
  assert.deepEqual([requestHeaders.authorization, requestHeaders.cookie, requestBody, responseBody], [
    "[masked]",
    "[masked]",
    '{"password":"[masked]","order":1001}',
    "answer",
  ]);
  const har = readFileSync(await world.ok("network", "har", "stop", "run.har"), "utf8");
  assert.deepEqual(JSON.parse(har).log.entries.map(({ response }) => response.status), [200, 500]);
  assert.doesNotMatch(world.transcript + har, /marker-/);
  await world.ok("cookies", "clear");
});

test("a route answers or blocks requests until it is removed", "waits.html", async (world) => {
  await world.ok("network", "route", "**/reply?*Slow*", "--body", "Made up");
  await world.ok("network", "route", "/record", "--abort");
  assert.match(await world.ok("click", "#slow"), /status: Made up/);
  assert.match(await world.ok("click", "#chain"), /status: Second view/);
  assert.equal(await world.ok("eval", "record('blocked').then(() => 'sent', () => 'failed')"), "failed");
  assert.equal(await world.ok("network", "unroute"), "routes: none");
  assert.match(await world.ok("click", "#slow"), /status: Slow view/);
  await world.received();
});

test("cookies and storage are those of the tab's site", "plain.html", async (world) => {
  await world.ok("open", `${world.server.other}/pages/plain.html`);
  await world.ok("cookies", "set", "elsewhere", "1");
  await world.open("plain.html");
  await world.ok("cookies", "set", "theme", "dark");
  assert.equal(await world.ok("eval", "document.cookie"), "theme=dark");
  assert.deepEqual([await world.ok("cookies"), await world.ok("cookies", "--reveal")], [
    "theme=[masked]",
    "theme=dark",
  ]);
  assert.equal(await world.ok("cookies", "clear"), "deleted 1 cookie");

  await world.ok("storage", "local", "set", "step", "2");
  await world.ok("storage", "local", "set", "accessToken", "marker-token");
  assert.equal(await world.ok("eval", "localStorage.step"), "2");
  assert.equal(await world.ok("storage", "local"), '{"accessToken":"[masked]","step":"2"}');
  await world.fails(6, /secret/, "storage", "local", "get", "accessToken");
  assert.equal(await world.ok("storage", "session"), "{}");
  await world.ok("storage", "local", "clear");
  await world.fails(4, /no key "step"/, "storage", "local", "get", "step");

  await world.ok("open", `${world.server.other}/pages/plain.html`);
  assert.equal(await world.ok("cookies", "--reveal"), "elsewhere=1");
});
