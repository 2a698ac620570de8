// Properties of the parsers, and the spellings that users bring from other tools.

import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import fc from "fast-check";
import { TabwireError } from "../src/base/errors.ts";
import { draftAction } from "../src/cli/action.ts";
import { checked } from "../src/cli/call.ts";
import { splitLines } from "../src/cli/lines.ts";
import { parseCommandLine } from "../src/cli/parse.ts";
import { draftStep, readSteps } from "../src/cli/script.ts";
import { KIMI_ACTIONS } from "../src/cli/spellings.ts";
import { expand, splitWords } from "../src/cli/words.ts";
import { COMMANDS } from "../src/commands/table.ts";

const SEEDED = { seed: 7, numRuns: 400 };
const awkward = fc.string({ unit: fc.constantFrom(..."ab -=#$\\'\"{}()日\t", "--json", "--help", "$X") });
const wordsOf = (line) => splitWords(line).map((word) => expand(word, (name) => `<${name}>`));

function refusesOrPasses(work) {
  try {
    work();
  } catch (error) {
    assert.ok(error instanceof TabwireError && error.code === "usage", error.stack);
  }
}

Deno.test("quoted words come back as they were", () => {
  const quotings = [(word) => `'${word.replaceAll("'", "'\\''")}'`, (word) => `"${word.replace(/[\\"$]/g, "\\$&")}"`];
  fc.assert(
    fc.property(fc.array(awkward), fc.constantFrom(...quotings), (words, quoted) => {
      assert.deepEqual(wordsOf(words.map(quoted).join(" ")), words);
    }),
    SEEDED,
  );
  assert.deepEqual(wordsOf("#save C:\\a\\b $5 a\\ b ${A}b # note"), ["#save", "C:\\a\\b", "$5", "a b", "<A>b"]);
});

Deno.test("a variable is one word of text, whatever it holds", () => {
  const [fill, find] = readSteps("fill e1 $X\nsnapshot --find=$X");
  fc.assert(
    fc.property(awkward, (value) => {
      const variables = new Map([["X", value]]);
      const { args, given } = draftStep(fill, variables, {});
      assert.deepEqual([args, given], [{ target: "e1", text: value }, {}]);
      assert.deepEqual(draftStep(find, variables, {}).args, { find: value });
    }),
    SEEDED,
  );
});

Deno.test("any script or action is understood or refused as bad usage", () => {
  const name = fc.constantFrom(...COMMANDS.map(({ name }) => name), ...KIMI_ACTIONS.keys(), "constructor", "X=", "");
  const key = fc.constantFrom("target", "selector", "text", "keys", "cmd", "url", "path", "timeout", "__proto__");
  fc.assert(
    fc.property(name, awkward, fc.dictionary(key, fc.jsonValue()), (name, rest, args) => {
      refusesOrPasses(() => readSteps(`${name} ${rest}`).map((step) => checked(draftStep(step, new Map(), {}))));
      refusesOrPasses(() => checked(draftAction(name, args, {})));
    }),
    { ...SEEDED, numRuns: 2000 },
  );
});

Deno.test("lines are the same however their bytes arrive", () =>
  fc.assert(
    fc.asyncProperty(fc.array(awkward), fc.integer({ min: 1, max: 30 }), async (lines, size) => {
      const bytes = Buffer.from(lines.map((line) => `${line}\n`).join(""));
      const chunks = Array.from({ length: bytes.length / size + 1 }, (_, at) =>
        bytes.subarray(at * size, (at + 1) * size));
      assert.deepEqual(
        await Array.fromAsync(splitLines(chunks, 12), (line) =>
          line?.toString()),
        lines.map((line) => Buffer.byteLength(line) > 12 ? undefined : line),
      );
    }),
    SEEDED,
  ));

const AGENT_BROWSER = `open; goto a.test; navigate a.test; back; forward; reload; close --all; connect 9222; read
snapshot -i -c -u -d 3 -s main --delta; snapshot --urls; click @e1 --new-tab; dblclick e1; hover e1; focus e1; check e1
uncheck e1; scrollintoview e1; highlight e1; fill e1 a; type e1 a; select e1 a b; press Control+a; keydown a; keyup a
keyboard type a; keyboard inserttext a; scroll up 30 --selector a; drag e1 e2; upload e1 a b; download e1 a
mouse move 1 2; mouse down right; mouse up; mouse wheel -1 2; get text e1; get html e1; get value e1; get box e1
get attr e1 a; get count a; get title; get url; is visible e1; is enabled e1; is checked e1; find testid a
find role button click --name a --exact; find label a fill b; wait e1 --state detached; wait 5; wait --text a
wait --url a; wait --load networkidle; wait --fn a; screenshot e1 a.png --annotate; screenshot --full; pdf a; eval a
eval --stdin; set viewport 800 600; tab; tab list; tab new --label a b; tab t1; tab close t1; dialog accept a
dialog dismiss; dialog status; console --clear; errors --clear; cookies; cookies get; cookies set a b; cookies clear
storage local; storage session set a b; storage local clear; network request 1; network har start; network har stop a
network requests --clear --filter a --method GET --status 4xx; network route a --abort; network route a --body {}
network unroute; batch --bail a b; session; session list; mcp; --session a --json tab`;

Deno.test("agent-browser's spellings are accepted", () => {
  for (const line of AGENT_BROWSER.split(/; |\n/)) assert.ok(parseCommandLine(wordsOf(line), {}).command, line);
  assert.equal(parseCommandLine(["--cdp", "9222", "tab"], {}).options.connect, "9222");
});
