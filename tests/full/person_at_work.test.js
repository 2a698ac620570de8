// The person's browser stays theirs while many agents use it (failure kinds H to J).

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Person } from "../support/person.js";
import { refOf, until, worldTest } from "../support/world.js";

const attachedPages = async ({ person }) =>
  (await person.targets()).filter(({ type, attached }) => type === "page" && attached).map(({ url }) => url);

worldTest("10 sessions fill their own tabs while the person types and opens and closes tabs", async (world) => {
  world.withWindowManager = true;
  await world.useBrowser("extension");
  const { person, server } = world;
  const own = await person.openTab(`${server.origin}/pages/fields.html?person`);
  await own.enter("Name", "typing");
  await own.waitFor("document.hasFocus()");
  await own.evaluate(
    "window.seen = []; for (const type of ['blur', 'visibilitychange']) addEventListener(type, () => seen.push(type), true)",
  );

  let working = true;
  const churn = (async () => {
    while (working) {
      const { targetId } = await person.cdp.send("Target.createTarget", {
        url: `${server.other}/pages/plain.html`,
        background: true,
      });
      await new Promise((resolve) => setTimeout(resolve, 300));
      await person.cdp.send("Target.closeTarget", { targetId });
    }
  })();
  const names = Array.from({ length: 10 }, (_, index) => `agent-${index}`);
  await Promise.all(names.map(async (name) => {
    const as = (...args) => world.ok(...args, "--session", name, "--timeout", "60000");
    await as("open", `${server.origin}/pages/fields.html?${name}`);
    await as("fill", "#keyed", name);
    await as("click", "#save");
    await as("screenshot");
    assert.deepEqual([await as("get", "value", "#keyed"), (await as("get", "url")).split("?")[1]], [name, name]);
  })).finally(() => working = false);
  await churn;
  assert.deepEqual(server.records.map(({ saved }) => saved).sort(), names);
  assert.deepEqual(await own.evaluate("[seen, document.hasFocus(), document.activeElement.name]"), [[], true, "who"]);

  const worker = await person.find(`${person.extensionId}/worker.js`);
  const groups = await worker.evaluate("chrome.tabGroups.query({}).then((groups) => groups.map(({ title }) => title))");
  assert.deepEqual(groups.sort(), [...names, "default"].map((name) => `tabwire: ${name}`));
  assert.equal(await world.ok("close", "--all"), "closed 11 tabs");
  assert.deepEqual(await own.evaluate("seen"), []);
});

worldTest(
  "with 100 tabs, one in an endless loop, only used tabs are attached and commands meet their deadline",
  async (world) => {
    await world.useBrowser("extension");
    const { person, server } = world;
    for (let index = 0; index < 99; index++) {
      await person.cdp.send("Target.createTarget", {
        url: `data:text/html,Tab ${index}`,
        background: true,
      });
    }
    const looping = await person.openTab(`${server.other}/pages/plain.html?looping`);
    await person.share(looping, "Act");
    await looping.evaluate("void setTimeout(() => { for (;;); }, 200)");
    await world.ok("tab", "new", `${server.origin}/pages/plain.html?used`);
    await world.ok("click", "button");
    await world.received("plain");
    assert.equal((await world.data("tab")).tabs.length, 3);

    const stuck = ["--session", "second"];
    await world.fails(7, /attaching to tab t\d+, which does not answer/, "snapshot", "--timeout", "1500", ...stuck);
    await world.ok("click", "button");
    await world.received("plain");
    await until("the stuck tab to be let go", async () => (await attachedPages(world)).length === 2);
    assert.deepEqual((await attachedPages(world)).map((url) => url.split("/").at(-1)).sort(), [
      "plain.html",
      "plain.html?used",
    ]);
  },
);

worldTest(
  "a popup joins the session and gives the foreground back; dialogs, downloads and viewport stay the person's",
  async (world) => {
    await world.useBrowser("extension");
    const { person, server } = world;
    const own = await person.openTab(`${server.origin}/pages/waits.html?person`);
    const size = await own.evaluate("innerWidth");
    await world.open("waits.html");
    await world.ok("set", "viewport", "400", "400");
    const { tabs: [{ tabId }] } = await world.data("click", "#popup");
    await own.waitFor("document.visibilityState === 'visible'");
    assert.ok(
      (await world.data("session", "list")).sessions.find(({ name }) => name === "default").opened.includes(tabId),
    );
    assert.equal(await own.evaluate("innerWidth"), size);

    await person.share(own, "Act");
    const shared = ["--session", "second"];
    await world.ok("snapshot", ...shared);
    await own.attached(async (send) => {
      await send("Page.enable");
      const answer = send("Runtime.evaluate", { expression: "confirm('Mine?')" });
      await until("the dialog", async () => (await world.data("dialog", "status", ...shared)).open);
      await world.fails(4, /A dialog is open/, "snapshot", ...shared);
      await send("Page.handleJavaScriptDialog", { accept: true });
      assert.equal((await answer).result.value, true);
    });
    await own.click("File");
    await until("the person's download", () => Deno.stat(join(person.downloads, "orders.csv")).catch(() => false));
    assert.deepEqual((await world.data("hover", "#slow")).downloads, []);
  },
);

worldTest(
  "a held tab must be taken; an idle one is detached, keeps its refs, and its logs state the gap",
  async (world) => {
    const person = world.person = await Person.start(world);
    await person.share(await person.openTab(`${world.server.origin}/pages/frames.html`), "Act");
    const second = ["--session", "second"];
    await world.ok("snapshot", ...second);
    await world.fails(3, /Tab t1 is held by session "second".*--take/, "snapshot");
    await world.fails(3, /held by session "second"/, "tab", "find", "Frames");
    await world.ok("tab", "find", "frames.html", "--take");
    await world.fails(3, /held by session "default"/, "snapshot", ...second);

    writeFileSync(join(world.home, "config.json"), '\ufeff{\r\n"idleDetachMinutes": 0.005\r\n}\r\n');
    const ref = refOf(await world.ok("snapshot"), "Press nested");
    await until("the tab to be detached", async () => (await attachedPages(world)).length === 0);
    await world.ok("wait", "400");
    await world.ok("click", ref);
    await world.received("nested");
    assert.match(await world.ok("console"), /note: nothing was recorded from .* while the tab was detached/);
  },
);

worldTest("closing the debugging bar stops the agent until the person grants again", async (world) => {
  world.withWindowManager = true;
  const person = world.person = await Person.start(world);
  const tab = await person.openTab(`${world.server.origin}/pages/plain.html`);
  const height = await tab.evaluate("innerHeight");
  await person.share(tab, "Act");
  await world.ok("snapshot");
  await tab.waitFor(`innerHeight < ${height} - 30`);
  await until("the bar to close", async () => {
    const [right, top] = await tab.evaluate("[screenX + outerWidth, screenY + outerHeight - innerHeight]");
    await world.run("mousemove", String(right - 28), String(top - 28), "click", "1", {
      program: "xdotool",
      env: person.env,
    });
    await world.ok("wait", "500");
    return (await world.run("get", "title")).exit === 6;
  });
  await world.fails(6, /stopped sharing/, "click", "button");
  await person.share(tab, "Act");
  await world.ok("click", "button");
  await world.received("plain");
});

worldTest("input and screenshots work while the window is minimised", async (world) => {
  world.withWindowManager = true;
  await world.useBrowser("extension");
  const { cdp } = world.person;
  const { windowId } = await cdp.send("Browser.getWindowForTarget", {
    targetId: (await world.person.find("plain.html")).targetId,
  });
  await cdp.send("Browser.setWindowBounds", { windowId, bounds: { windowState: "minimized" } });
  await world.open("fields.html");
  await world.ok("fill", "#keyed", "Ada");
  await world.ok("click", "#save");
  await world.received({ saved: "Ada" });
  await world.ok("screenshot", "--timeout", "10000");
});

worldTest("two profiles are told apart by names that the person can set", async (world) => {
  const first = world.person = await Person.start(world);
  await world.ok("browser", "rename", "Work");
  const second = await Person.start(world, {}, "second-profile");
  try {
    for (const [person, page] of [[first, "plain"], [second, "seeing"]]) {
      await person.share(await person.openTab(`${world.server.origin}/pages/${page}.html`));
    }
    assert.match(
      await world.ok("status"),
      /browser work \(extension\): 1 visible tab\nbrowser chromium \(extension\): 1 visible tab/,
    );
    await world.fails(
      3,
      /Several browsers are connected\. Choose with --browser: work, chromium/,
      "get",
      "title",
      "--session",
      "new",
    );
    assert.equal(await world.ok("get", "title", "--browser", "chromium", "--session", "new"), "Seeing");
    assert.equal(await world.ok("get", "title", "--session", "new"), "Seeing");
    assert.equal(await world.ok("get", "title", "--browser", "work"), "Plain");
  } finally {
    await second.quit();
  }
  await world.fails(3, /This session's browser is not connected/, "get", "title", "--session", "new");
});
