// Whatever a page or a person wrote stays text in every export and report, and any entries make a run.

import assert from "node:assert/strict";
import fc from "fast-check";
import { matchesUrl } from "../../src/base/url_pattern.ts";
import { checkSteps, readSteps, textOf } from "../../src/cli/script.ts";
import { urlPattern } from "../../src/journal/export_js.ts";
import { exportRun } from "../../src/journal/export.ts";
import { toRun } from "../../src/journal/run.ts";
import { renderBrief } from "../../src/journal/text.ts";

const check = (...parts) => fc.assert(fc.property(...parts), { seed: 8, numRuns: 150 });
const from = (...units) => fc.string({ unit: fc.constantFrom(...units), minLength: 1, maxLength: 12 });
const awkward = from(..."\"'`\\$-#/*{}()<> é𠮷", "${x}", "*/", "--x", "\n", "\u2028");
const header = { at: 0, session: "default", environment: {} };
const AsyncFunction = (async () => {}).constructor;

function runOf(entries, title) {
  return toRun({ id: "20270101-000000-000", header: { ...header, title }, entries, damagedLines: 0, alive: true });
}

function step(at, action, rest) {
  return { kind: "step", at, by: "person", tab: "t1", url: "https://shop.example/", action, text: action, ...rest };
}

function runWith(text) {
  const target = { frames: [{ css: [text] }], css: [`a${text}`], role: "textbox", name: text };
  return runOf([
    step(1, "fill", { text, target, values: [text] }),
    step(2, "other", { text }),
    step(3, "click", { target: { ...target, within: { css: "tr", text } } }),
    step(4, "accept", { values: [text] }),
    step(5, "expect url", { values: [text] }),
    step(6, "expect text", { values: [text], target: { selector: `text=${text}` } }),
    { kind: "failure", at: 7, tab: "t1", type: "console", message: text, count: 1 },
    { kind: "note", at: 8, text },
  ], text);
}

Deno.test("exports in JavaScript parse, and hold each text as one literal", () => {
  check(awkward, fc.constantFrom("playwright", "webdriverio"), (text, format) => {
    const { script } = exportRun(runWith(text), format);
    new AsyncFunction(script.replace(/^import .*/gm, ""));
    const [literal] = script.match(/(?<=fill\(|}\), )(["']).*\1(?=\)\);$)/m);
    assert.equal(new Function(`return ${literal}`)(), text);
  });
});

Deno.test("an exported script passes the checks of `run`, and fills in the very text", () => {
  check(awkward.filter((text) => text.trim() === text && !/[\n\u2028]/.test(text)), (text) => {
    const steps = readSteps(exportRun(runWith(text), "tabwire").script);
    checkSteps(steps, new Map(), {});
    assert.ok(steps[2].words.map((word) => textOf(word, new Map())).includes(text));
  });
  check(awkward, (text) => {
    const commands = readSteps(exportRun(runWith(`a${text}`), "tabwire").script).slice(1).map(({ words }) =>
      words[0].join("")
    );
    assert.ok(commands.every((name) => /^(open|find|press|keyboard|click|dialog|expect|close)$/.test(name)));
  });
});

Deno.test("an exported URL pattern matches what `expect url` does", () => {
  check(from(..."ab/.?*"), from(..."ab/.?"), (pattern, url) => {
    assert.equal(new Function(`return ${urlPattern(pattern)}`)().test(url), matchesUrl(pattern, url));
  });
});

Deno.test("no text adds a line to the brief", () => {
  const lines = (text) => renderBrief(runWith(`a${text}`)).split("\n").length;
  check(awkward, (text) => assert.equal(lines(text), lines("")));
});

Deno.test("each failure is counted once and tied to the last step before it, in whatever order they were written", () => {
  const entries = fc.uniqueArray(fc.nat(1000), { maxLength: 20 }).map((times) =>
    times.map((at) =>
      at % 2
        ? step(at, "click", { text: String(at) })
        : { kind: "failure", at, type: "page", message: `${at % 3}`, count: 2 }
    )
  );
  check(entries, (written) => {
    const { steps, failures } = runOf(written);
    for (const failure of failures) {
      const times = written.filter(({ message }) => message === failure.message).map(({ at }) => at);
      const causes = times.flatMap((at) => steps.findLast(({ text }) => Number(text) < at)?.number ?? []);
      assert.deepEqual([failure.count, failure.steps], [2 * times.length, [...new Set(causes)].sort((a, b) => a - b)]);
    }
  });
});
