// Failure kind E: snapshots that are too large or miss things. Also the other ways of reading a page.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { hasGap, pageSuite, refOf } from "../support/world.js";

const test = pageSuite();
const withoutRefs = (text) => text.replace(/ref=e\d+/g, "ref").split("\n").slice(1).join("\n");

function pngSize(path) {
  const view = new DataView(new Uint8Array(readFileSync(path)).buffer);
  return [view.getUint32(16), view.getUint32(20)];
}

test("the snapshot has everything once", "seeing.html", async (world) => {
  if (hasGap("listeners")) await world.ok("eval", "listener.style.cursor = 'pointer'");
  const snapshot = await world.ok("snapshot");
  assert.equal(
    withoutRefs(snapshot),
    `- main
  - heading "Catalogue" [level=1]
  - text: Prices include tax, see
  - link "the terms" [ref]
  - clickable "Desk Solid walnut" [ref]
  - clickable "Only a listener" [ref]
  - button [hint="trash", ref]
  - clickable "pencil" [ref]
  - textbox "Quantity" [invalid, ref]: 0
  - alert: Quantity must be positive.
  - table
    - row: Item | Price | Note
    - row: ↓ | -12.5 | =1+1
      - link "Desk" [ref]
    - row: Lamp | say "hi", a \\| b
  - list
    - text: First a*b
    - text: Second
  - text: "line 1\\n  line 2"
  - button "More" [collapsed, ref]
  - scrollable "Log" [more=down, ref]: Scrolled text
- button "Add" [ref]
- button "Ask" [ref]`,
  );
  for (const words of ["walnut", "listener", "trash", "pencil"]) await world.ok("click", refOf(snapshot, words));
  await world.received("card", "listener", "icon", "pencil");
});

test("filters: -i, -d, -s, --urls, --find and --delta", "seeing.html", async (world) => {
  const compact = await world.ok("snapshot", "-i");
  assert.match(compact, /^- heading "Catalogue"[^]*^- alert: Quantity must/m);
  assert.doesNotMatch(compact, /include tax|Lamp/);
  assert.equal(
    withoutRefs(await world.ok("snapshot", "-d", "1")),
    '- main\n- button "Add" [ref]\n- button "Ask" [ref]',
  );
  assert.equal(withoutRefs(await world.ok("snapshot", "-s", "ol")), "- list\n  - text: First a*b\n  - text: Second");
  assert.match(await world.ok("snapshot", "--urls"), /link "the terms" \[ref=e\d+, url=http:.*plain\.html\]/);
  assert.equal(await world.ok("get", "text", refOf(await world.ok("snapshot", "--find", "LAMP"), "Lamp")), "Lamp");
  assert.match(await world.ok("snapshot", "--find", "sofa"), /nothing matches "sofa"/);
  const { refs, origin } = await world.data("snapshot");
  assert.deepEqual([Object.values(refs)[0], origin], [
    { role: "link", name: "the terms" },
    `${world.server.origin}/pages/seeing.html`,
  ]);
  assert.equal(withoutRefs(await world.ok("snapshot", "--delta")), "no change");
  await world.ok("eval", "document.querySelector('details').open = true");
  assert.equal(
    withoutRefs(await world.ok("snapshot", "--delta")),
    'new:\n- button "More" [expanded, ref]\n- text: Folded text',
  );
});

test("a toast is in the report, and a modal leads", "seeing.html", async (world) => {
  assert.equal(await world.ok("click", "#toast"), 'clicked button "Add"\nnew:\n- status: Added to cart');
  const yes = refOf(await world.ok("click", "#ask"), '"Yes"');
  assert.match(await world.ok("snapshot"), /^page .*\n- dialog "Sure\?" \[modal\]\n {2}- button "Yes"/);
  await world.fails(4, /covered by dialog "Sure\?"/, "click", "#toast", "--timeout", "1000");
  assert.match(await world.ok("click", yes), new RegExp(`gone: ${yes}$`));
});

test("a 5,000-row table keeps to the budget, and says how to get the rest", "large.html", async (world) => {
  const snapshot = await world.ok("snapshot");
  assert.ok(countTokens(snapshot) > 3000 && countTokens(snapshot) < 4400, `${countTokens(snapshot)} tokens`);
  assert.match(snapshot, /row: 1 \| Customer 1 \| \$3\.00\n +- button "Open"/);
  assert.match(snapshot, /Store 12 \| … 1988 more[^]*alert: Two orders are overdue\.\n… left out: .*--all/);
  const all = await world.ok("snapshot", "--all");
  assert.deepEqual([all.match(/button "Open"/g).length, all.match(/option "Store/g).length], [5000, 2000]);

  const found = await world.ok("snapshot", "--find", "Customer 4321");
  assert.ok(countTokens(await world.ok("click", refOf(found, '"Open"'))) < 100);
  await world.received("row 4321");
  assert.match(await world.ok("snapshot"), /Customer 4321/);
  await world.ok("select", "select", "Store 1999");
  assert.match(
    await world.ok("click", "#ask"),
    /new:\n- dialog "Archive all\?" \[modal\]\n {2}- button "Archive" \[ref=e\d+\]$/,
  );
  assert.match(await world.ok("snapshot"), /^page .*\n- dialog "Archive all\?"/);
});

test("very deep nesting gives a marked cut", "plain.html", async (world) => {
  await world.ok(
    "eval",
    "let at = document.body; for (let level = 0; level < 1200; level++) at = at.appendChild(document.createElement('div')); at.append('Deep')",
  );
  assert.match(await world.ok("snapshot"), /note \[tabwire\]: cut: nested deeper than 1000/);
});

test("read gives Markdown, and get gives bare values", "seeing.html", async (world) => {
  const markdown = await world.ok("read");
  for (
    const part of [
      `# Catalogue\n\nPrices **include** tax, *see* [the terms](${world.server.origin}/pages/plain.html).`,
      "| Item | Price | Note |\n| --- | --- | --- |\n",
      "1. First `a*b`\n2. Second\n\n```\nline 1\n  line 2\n```",
    ]
  ) assert.ok(markdown.includes(part), `${part}\nis not in\n${markdown}`);
  assert.doesNotMatch(markdown, /Hidden|Folded/);
  assert.equal(await world.ok("read", "h1"), "# Catalogue");

  assert.deepEqual(JSON.parse(await world.ok("get", "table", "#prices")), [{
    Item: "Desk",
    Price: "-12.5",
    Note: "=1+1",
  }, { Item: "Lamp", Price: "-12.5", Note: 'say "hi", a | b' }]);
  assert.equal(
    await world.ok("get", "table", "main", "--csv"),
    `Item,Price,Note\nDesk,-12.5,'=1+1\nLamp,-12.5,"say ""hi"", a | b"`,
  );
  const facts = [
    [["get", "text", "pre"], "line 1\n  line 2"],
    [["get", "text", "xpath=//h1"], "Catalogue"],
    [["get", "value", "input"], "0"],
    [["get", "attr", "text=the terms", "href"], "plain.html"],
    [["get", "html", "li:first-child"], "First <code>a*b</code>"],
    [["get", "count", "tr"], "3"],
    [["is", "visible", "[hidden]"], "false"],
    [["is", "visible", "h1"], "true"],
    [["is", "enabled", "#ask"], "true"],
    [["find", "label", "Quantity", "text"], "0"],
    [["eval", "Promise.resolve({ a: [1, null], b: new Map([['c', 2n]]) })"], '{"a":[1,null],"b":{"c":"2"}}'],
  ];
  for (const [args, value] of facts) assert.equal(await world.ok(...args), value);
  assert.equal((await world.data("get", "box", "#log")).height, 40);
  await world.fails(1, /The script threw Error: boom/, "eval", "throw new Error('boom')");
});

test("screenshots keep under 2,000 px a side and state their scale", "plain.html", async (world) => {
  await world.ok("set", "viewport", "800", "600", "2");
  assert.deepEqual(pngSize(await world.ok("screenshot")), [1600, 1200]);
  await world.ok("hover", "h1");
  await world.ok(
    "eval",
    "document.body.style.cssText = 'height: 20000px; margin: 0'; document.querySelector('h1').style.cssText = 'width: 100px; height: 50px; margin: 0'",
  );
  const { path, scale } = await world.data("screenshot", "--full", "tall.png");
  assert.deepEqual([pngSize(path)[1], scale], [2000, 0.1]);
  assert.deepEqual(pngSize(await world.ok("screenshot", "h1", "part.png")), [200, 100]);
  assert.deepEqual([...readFileSync(await world.ok("screenshot", "out/photo.JPG")).subarray(0, 2)], [0xff, 0xd8]);
});

test("--annotate labels refs in frames, and pdf prints the page", "frames.html", async (world) => {
  const { labels, path } = await world.data("screenshot", "--annotate", "marked.png");
  assert.ok(labels.some((line) => line.includes("Press nested")) && !labels.some((line) => line.includes("Press far")));
  assert.notDeepEqual(readFileSync(path), readFileSync(await world.ok("screenshot")));
  await world.ok("pdf", "page.pdf");
  assert.match(execFileSync("pdftotext", [join(world.folder, "page.pdf"), "-"], { encoding: "utf8" }), /Paywall/);
});
