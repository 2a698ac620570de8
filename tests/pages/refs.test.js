// Failure kind B: stale or reused refs.

import assert from "node:assert/strict";
import fc from "fast-check";
import { pageSuite, refOf } from "../support/world.js";

const test = pageSuite();

async function deleteRefs(world) {
  return [...(await world.ok("snapshot")).matchAll(/button "Delete" \[ref=(e\d+)\]/g)].map(([, ref]) => ref);
}

test("refs survive snapshots and moves, and say what became of their element", "lists.html", async (world) => {
  const refs = await deleteRefs(world);
  await world.ok("eval", "draw('keyed', ['Item 0', 'Item 1', 'Item 3', 'Item 4'])");
  assert.deepEqual((await deleteRefs(world)).slice(1), [refs[0], refs[2], refs[3]]);
  await world.fails(4, /was button "Delete" in row "Item 2 Delete"; it has been removed/, "click", refs[1]);
  await world.ok("click", refs[2]);
  await world.ok("eval", "draw('rebuild')");
  assert.match(
    await world.ok("click", refs[3]),
    new RegExp(`note: ${refs[3]} was replaced by the page and found again as e\\d+`),
  );
  await world.received("Item 3", "Item 4");
});

test("look-alikes are never found again", "lists.html", async (world) => {
  await world.ok("eval", "draw('rebuild', ['Same', 'Same', 'Other'])");
  const [first, , other] = await deleteRefs(world);
  await world.ok("eval", "draw('rebuild', ['Same', 'Other', 'Other'])");
  for (const ref of [first, other]) await world.fails(4, /has been removed/, "click", ref);
  await world.received();
});

test("a recycled node of a virtual list is refused, even after a new snapshot", "virtual.html", async (world) => {
  const [, ref] = /Message 2\n +- button "Open" \[ref=(e\d+)/.exec(await world.ok("snapshot"));
  assert.match(await world.ok("scroll", "down", "3000"), /Message 102/);
  await world.ok("snapshot");
  const error = await world.fails(
    4,
    /in row "Message 2 Open"; that element is now .* in row "Message 102 Open"/,
    "click",
    ref,
  );
  await world.received();
  await world.ok("click", refOf(error, "now"));
  await world.received("Message 102");
});

test("a counter keeps its ref while the agent is told of it", "lists.html", async (world) => {
  await world.ok("eval", "counter.before(document.createElement('br'))");
  const ref = refOf(await world.ok("snapshot"), "Count 0");
  for (const count of [1, 2]) {
    assert.match(await world.ok("click", ref), new RegExp(`"Count ${count}" \\[ref=${ref}\\]`));
  }
});

test("refs end with their document, and belong to their tab", "lists.html", async (world) => {
  const snapshot = await world.ok("snapshot");
  const [only, framed] = [refOf(snapshot, "Export"), refOf(snapshot, "Plain button")];
  await world.ok(
    "eval",
    "history.pushState({}, '', '?pushed'), frame.contentWindow.location.reload(), new Promise((done) => frame.onload = done).then(Boolean)",
  );
  await world.fails(4, /its frame has since been left or reloaded/, "click", framed);
  await world.ok("click", only);
  await world.received("only");

  const [{ tabId }] = (await world.data("tab")).tabs.filter(({ active }) => active);
  await world.ok("tab", "new", `${world.server.origin}/pages/lists.html`, "--label", "second");
  await world.fails(4, new RegExp(`it is in tab ${tabId}`), "click", only);
  await world.ok("tab", "close", "second");
  await world.fails(3, /is closed/, "snapshot");
  await world.ok("tab", tabId);

  await world.ok("click", "#away");
  await world.fails(4, /its page has since been left or reloaded/, "click", only);
  await world.received();
});

test("back and forward work on a page with frames, also from the back/forward cache", "frames.html", async (world) => {
  await world.ok("eval", "window.kept = true");
  await world.open("plain.html");
  assert.match(await world.ok("back"), /page "Frames"/);
  await world.ok("find", "role", "button", "click", "--name", "Press nested");
  await world.received("nested");
  assert.match(await world.ok("forward"), /page "Plain"/);
  await world.fails(1, /history ends here/, "forward");
  assert.match(await world.ok("reload"), /page "Plain"/);
});

for (const shape of ["table", "list", "divs"]) {
  test(
    `whatever happens to a ${shape} between snapshot and click, no other row is clicked`,
    `lists.html?shape=${shape}`,
    async (world) => {
      const pool = Array.from({ length: 7 }, (_, index) => `Item ${index}`);
      const items = fc.shuffledSubarray(pool, { minLength: 2 });
      const change = fc.record({
        before: items,
        after: items,
        mode: fc.constantFrom("rebuild", "keyed", "recycle"),
        pick: fc.nat(),
        look: fc.boolean(),
      });
      let [survivors, landed] = [0, 0];
      for (const { before, after, mode, pick, look } of fc.sample(change, { seed: 20270102, numRuns: 40 })) {
        await world.ok("eval", `draw("rebuild", ${JSON.stringify(before)})`);
        const index = pick % before.length;
        const ref = (await deleteRefs(world))[index];
        await world.ok("eval", `draw("${mode}", ${JSON.stringify(after)})`);
        if (look) await world.ok("snapshot");
        const { exit } = await world.run("click", ref);
        assert.ok(exit === 0 || exit === 4);
        await world.received(...exit === 0 ? [before[index]] : []);
        survivors += after.includes(before[index]);
        landed += exit === 0;
      }
      assert.ok(survivors >= 15 && landed >= 0.95 * survivors, `${landed} of ${survivors} landed`);
    },
  );
}
