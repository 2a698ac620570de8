// The person's own browser, through the real extension, its popup and its consent page.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Person } from "./support/person.js";
import { hubsOf } from "./support/processes.js";
import { signIn } from "./support/shop.js";
import { refOf, until, worldTest } from "./support/world.js";

worldTest("the main job: the person logs in and shares a tab, and tabwire saves the cross-site form", async (world) => {
  const { server } = world;
  const person = world.person = await Person.start(world);
  const tab = await signIn(world);
  await tab.click("Billing");
  await tab.waitFor("document.title === 'Billing' && document.readyState === 'complete' && (window.unreloaded = true)");
  const private_ = await person.openTab(`${server.origin}/pages/plain.html?private-tab`);
  await private_.evaluate("document.title = 'Private tab'");
  await world.fails(3, /No tab is shared/, "snapshot");

  await person.share(tab, "Act");
  // The person goes on working in their other tab.
  await person.cdp.send("Target.activateTarget", { targetId: private_.targetId });
  const snapshot = await world.ok("snapshot");
  assert.match(snapshot, /^page "Billing" http/);
  assert.match(snapshot, /- iframe "Payments"\n.*\n {6}- textbox "Company"/);
  assert.match(snapshot, /- textbox "Card number" \[ref=e\d+\]: \[masked\]\n +- button "Save" \[disabled, ref=e\d+\]/);

  await world.ok("fill", `@${refOf(snapshot, '"Company"')}`, "株式会社サンプル");
  await world.ok("fill", refOf(snapshot, '"Phone"'), "090-1234-5678");
  assert.match(
    await world.ok("click", refOf(snapshot, '"Save"')),
    /^clicked button "Save"\nnew:\n(.*\n)*- status: Saved\./,
  );
  assert.deepEqual(server.shop.saved, [{ company: "株式会社サンプル", phone: "090-1234-5678" }]);
  assert.deepEqual([...readFileSync(await world.ok("screenshot", "billing.png")).subarray(1, 4)], [
    ...new TextEncoder().encode("PNG"),
  ]);

  assert.match(await world.ok("open", `${server.origin}/orders`), /row: 1001 \| Walnut desk/);
  assert.match(await world.ok("open", `${server.origin}/billing`), /page "Billing"/);
  assert.deepEqual((await world.data("tab")).tabs.map(({ title, shared }) => [title, shared]), [["Billing", true], [
    "Billing",
    false,
  ]]);
  assert.equal(await world.ok("close"), "closed 1 tab");

  assert.equal(await tab.evaluate("window.unreloaded"), true);
  assert.equal(await private_.evaluate("document.visibilityState"), "visible");
  assert.ok(!server.shop.visits.includes("/robots.txt"));
  assert.doesNotMatch(world.transcript, /private.tab/i);
  assert.ok(!world.transcript.includes("4242"));
  await until(
    "the debugger to let go",
    async () => (await person.targets()).every(({ type, attached }) => type !== "page" || !attached),
  );
});

worldTest("a grant covers what it says, for the shared tab and site only, until it is taken back", async (world) => {
  const { origin, other, records } = world.server;
  const person = world.person = await Person.start(world);
  const tab = await person.openTab(`${origin}/pages/plain.html`);
  await person.share(tab);
  assert.match(await world.ok("snapshot"), /Plain page/);
  await world.fails(6, /needs the Act grant, and the site has Read/, "click", "button");
  await world.fails(6, /needs the Act grant/, "find", "role", "button", "click");
  await person.share(tab, "Act");
  await world.fails(6, /needs the Full grant/, "eval", "1");
  await world.fails(6, /needs the Full grant/, "wait", "--fn", "true");
  await world.fails(6, /needs the Full grant/, "snapshot", "--reveal");
  await world.fails(6, /--read-only/, "click", "button", "--read-only");
  await world.fails(6, /not opened by this session/, "tab", "close");
  assert.deepEqual(records, []);
  await world.ok("click", "button");
  await world.received("plain");

  await tab.evaluate(`location = "${other}/pages/seeing.html"`);
  await tab.waitFor("document.title === 'Seeing'");
  await world.fails(6, /site that is not granted/, "snapshot");
  assert.deepEqual((await world.data("tab")).tabs, []);
  assert.ok(!world.transcript.includes("localhost"));
  await tab.evaluate("history.back()");
  await tab.waitFor("document.title === 'Plain'");
  assert.equal(await world.ok("get", "title"), "Plain");

  await person.inPopup(tab, (popup) => popup.click("Stop sharing"));
  await world.fails(6, /stopped sharing/, "snapshot");
  await world.fails(6, /has not answered/, "open", `${origin}/orders`, "--timeout", "700");
  await person.share(tab);
  assert.equal(await world.ok("get", "title"), "Plain");
  await tab.close();
  await world.fails(3, /Tab t1 is closed/, "snapshot");
});

worldTest("opening a new site asks the person, and keeps their SameSite=Strict login across sites", async (world) => {
  const { origin, other, shop } = world.server;
  const person = world.person = await Person.start(world);
  await signIn(world);
  shop.visits.length = 0;
  const denied = world.fails(6, /denied http:\/\/127/, "open", `${origin}/orders`);
  await person.answerConsent("Deny");
  await denied;
  await world.fails(6, /denied http:\/\/127/, "open", `${origin}/billing`);
  assert.deepEqual(shop.visits, []);
  await world.ok("close");
  await world.fails(6, /Only http and https/, "open", "file:///etc/hostname");

  for (const [url, title] of [[`${other}/pages/plain.html`, "Plain"], [`${origin}/orders`, "Orders"]]) {
    const opening = world.data("open", url);
    await person.answerConsent("Read");
    assert.equal((await opening).title, title);
  }
  assert.equal((await world.data("tab")).tabs.length, 1, "the person's own tab on that site stays private");
  // Repeated, because the browser's word on the tab's URL lags behind a redirect only some of the time.
  const away = `${origin}/redirect?to=${origin.replace("127.0.0.1", "sso.localhost")}/pages/seeing.html`;
  for (let round = 0; round < 10; round++) {
    await world.fails(6, /site that is not granted/, "open", away);
    await world.ok("open", `${origin}/orders`);
  }
  assert.doesNotMatch(world.transcript, /Catalogue/);
});

worldTest("large messages cross the native port both ways, and a killed hub costs no grant", async (world) => {
  await world.useBrowser("extension");
  const text = "日本語😀".repeat(300_000);
  assert.equal(await world.ok("eval", "--stdin", { stdin: JSON.stringify(text) }), text);

  const ref = refOf(await world.ok("snapshot"), "Plain button");
  process.kill(hubsOf(world)[0], "SIGKILL");
  await world.fails(4, /from before the session or the hub ended/, "click", ref);
  const next = refOf(await world.ok("snapshot"), "Plain button");
  assert.ok(Number(next.slice(1)) > Number(ref.slice(1)));
  await world.ok("click", next);
  await world.received("plain");
  assert.equal(hubsOf(world).length, 1);

  await world.ok("uninstall");
  assert.deepEqual(readdirSync(world.home), ["journals"]);
  assert.deepEqual(readdirSync(join(world.folder, "profile/NativeMessagingHosts")), []);
  await until("the hub to exit", () => hubsOf(world).length === 0);
});

worldTest("upload works without the file-URL permission", async (world) => {
  await world.useBrowser("extension");
  const { person } = world;
  const settings = await person.openTab("chrome://extensions");
  const info = `chrome.developerPrivate.getExtensionInfo("${person.extensionId}")`;
  await settings.evaluate(
    `chrome.developerPrivate.updateExtensionConfiguration({ extensionId: "${person.extensionId}", fileAccess: false })`,
  );
  await settings.waitFor(`${info}.then(({ fileAccess, state }) => !fileAccess.isActive && state === "ENABLED")`);
  // The change reloads the extension, which ends its grants.
  await until("the extension to return", async () => (await world.run("tab")).stdout.includes("no tab"));
  const opening = world.open("devices.html");
  await person.answerConsent("Act");
  await opening;
  writeFileSync(join(world.folder, "a.txt"), "first");
  await Promise.all([world.ok("upload", "#made", "a.txt"), person.answerConsent("Approve")]);
  await world.received([["a.txt", "text/plain", "first"]]);
});

for (const zoom of [0.8, 1.5]) {
  worldTest(`clicks land at ${zoom * 100}% zoom, in frames too`, async (world) => {
    await world.useBrowser("extension", { partition: { default_zoom_level: { x: Math.log(zoom) / Math.log(1.2) } } });
    await world.open("obstacles.html");
    assert.equal(Number(await world.ok("eval", "devicePixelRatio")).toFixed(1), String(zoom));
    const buttons = ["far", "under", "inner", "wrapped", "card"];
    for (const id of buttons) await world.ok("click", `#${id}`);
    await world.received(...buttons);
    await world.open("frames.html");
    const frames = ["same", "cross", "nested", "scaled-port", "scaled-cross", "far"];
    for (const name of frames) await world.ok("find", "role", "button", "click", "--name", `Press ${name}`);
    await world.received(...frames);
  });
}
