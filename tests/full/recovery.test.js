// After each fault tabwire recovers by itself or says what happened, and the server gets no submission twice.

import assert from "node:assert/strict";
import { join } from "node:path";
import { Person } from "../support/person.js";
import { hubsOf } from "../support/processes.js";
import { refOf, until, worldTest } from "../support/world.js";

/** Runs `fault` while a click's POST is waiting for its answer. Resolves to the click's outcome. */
async function duringSubmission(world, fault) {
  await world.open("waits.html");
  const clicking = world.run("click", "#hang");
  await until("the submission", () => world.server.records.length > 0);
  await fault();
  return clicking;
}

worldTest("the hub is killed in mid-command", async (world) => {
  await world.useBrowser("extension");
  const { exit, stderr } = await duringSubmission(world, () => process.kill(hubsOf(world)[0], "SIGKILL"));
  assert.deepEqual([exit, /outcome is unknown/.test(stderr)], [1, true]);
  assert.equal(await world.ok("get", "title"), "Waits");
  await world.received("posted");
  assert.equal(await world.ok("close"), "closed 1 tab");
});

worldTest("the service worker is stopped in mid-command", async (world) => {
  await world.useBrowser("extension");
  const { exit, stderr } = await duringSubmission(world, async () => {
    const { targetId } = await world.person.find(`${world.person.extensionId}/worker.js`);
    await world.person.cdp.send("Target.closeTarget", { targetId });
  });
  assert.deepEqual([exit, /disconnected.*Input was sent/.test(stderr)], [3, true], stderr);
  assert.equal(await world.ok("get", "title", "--timeout", "45000"), "Waits");
  await world.received("posted");
});

worldTest("the browser restarts in mid-command", async (world) => {
  await world.useBrowser("extension");
  const { exit } = await duringSubmission(world, () => world.person.quit());
  assert.ok(exit === 3 || exit === 0);
  await world.fails(3, /No browser is connected/, "snapshot");
  const person = world.person = await Person.start(world);
  await world.fails(3, /restarted, which ended its grants/, "snapshot");
  await person.share(await person.openTab(`${world.server.origin}/pages/plain.html`));
  assert.equal(await world.ok("get", "title"), "Plain");
  await world.received("posted");
});

worldTest("a tab crashes, and another is discarded", async (world) => {
  await world.useBrowser("extension");
  const { person } = world;
  const { stdout, stderr } = await duringSubmission(
    world,
    async () =>
      (await person.find("waits.html")).attached((send) =>
        Promise.race([send("Page.crash").catch(() => {}), world.ok("wait", "500")])
      ),
  );
  assert.match(stdout + stderr, /The tab crashed/);
  await world.fails(3, /The tab crashed.*reload/, "snapshot");
  assert.match(await world.ok("reload"), /page "Waits"/);
  await world.received("posted");

  await world.ok("close");
  await person.share(await person.openTab(`${world.server.origin}/pages/plain.html?shared`), "Act");
  await person.openTab(`${world.server.other}/pages/seeing.html`);
  const worker = await person.find(`${person.extensionId}/worker.js`);
  await worker.evaluate("chrome.tabs.query({ title: 'Plain' }).then(([{ id }]) => chrome.tabs.discard(id))");
  await world.fails(3, /discarded tab t\d+.*reload/, "snapshot");
  const ref = refOf(await world.ok("reload"), "Plain button");
  await world.fails(4, /no size until it is shown.*--raise/, "click", ref);
  await world.ok("tab", "--raise");
  await world.ok("click", ref);
  await world.received("plain");
});

worldTest("another extension's frame forces a detach", async (world) => {
  world.otherExtension = join(import.meta.dirname, "../../fixtures/password_manager");
  await world.useBrowser("extension");
  await world.open("fields.html?frame-for=400");
  await world.ok("fill", "#keyed", "Ada");
  await world.ok("click", "#save");
  await world.received({ saved: "Ada" });
  await world.open("fields.html?frame-for=60000");
  const { stdout, stderr } = await world.run("fill", "#keyed", "Bo");
  await world.fails(4, /Another extension, such as a password manager/, "snapshot");
  assert.doesNotMatch(stdout + stderr, /report it/);
});

worldTest("attaching to a loaded page finds every frame, each time", async (world) => {
  const person = world.person = await Person.start(world);
  await person.share(await person.openTab(`${world.server.origin}/pages/frames.html`), "Act");
  for (let round = 0; round < 15; round++) {
    assert.equal((await world.ok("snapshot")).match(/button "Press/g).length, 11);
    await world.ok("close");
  }
});

worldTest("a page that was prerendered before attaching works once it is shown", async (world) => {
  const person = world.person = await Person.start(world, { net: { network_prediction_options: 0 } });
  const tab = await person.openTab(`${world.server.origin}/pages/prerender.html`);
  await world.received("prerendering");
  await person.share(tab, "Act");
  await world.ok("click", refOf(await world.ok("click", "a"), "Shown button"));
  await world.received("shown");
});

worldTest(
  "a tab that is already alerting gets a named error, and works once the person has answered",
  async (world) => {
    const person = world.person = await Person.start(world);
    const tab = await person.openTab(`${world.server.origin}/pages/plain.html`);
    await person.share(tab, "Act");
    await tab.attached(async (send) => {
      await send("Page.enable");
      const alerting = send("Runtime.evaluate", { expression: "alert('Mine')" });
      await world.fails(3, /Cannot attach to tab t1.*a dialog/, "click", "button");
      await send("Page.handleJavaScriptDialog", { accept: true });
      await alerting;
    });
    await world.ok("click", "button");
    await world.received("plain");
  },
);

worldTest("a hub with no session and no browser exits", async (world) => {
  await world.ok("--launch", "chromium", "open");
  await world.ok("close");
  await until("the hub to exit", () => hubsOf(world).length === 0, 45_000);
});
