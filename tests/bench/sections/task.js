// A scripted agent signs in to the fixture shop and saves billing details. It knows only the refs that it was shown.

import assert from "node:assert/strict";
import { ACCOUNT } from "../../../fixtures/shop.ts";
import { race, timed } from "../measure.js";
import { better, Comparison } from "../tables.js";
import { refIn } from "../tools.js";
import { quiet } from "../usage.js";

const BILLING = { company: "Acme", phone: "090-1234-5678" };

/** The nine steps after opening, by screen. `read` is a text that the agent must then have seen. */
const screens = (code) => [
  { fill: { Email: ACCOUNT.email, Password: ACCOUNT.password }, click: 'button "Sign in"' },
  {
    fill: { "One-time code": code },
    click: 'button "Verify"',
    read: "Walnut desk",
  },
  { fill: {}, click: 'link "Billing"' },
  {
    fill: { Company: BILLING.company, Phone: BILLING.phone },
    click: 'button "Save"',
    read: "Saved.",
  },
];

/** An agent's calls, with what they cost. The page comes to rest between them, untimed, as while an agent thinks. */
class Agent {
  calls = 0;
  ms = 0;
  transcript = "";

  constructor(tool) {
    this.tool = tool;
  }

  async call(args) {
    const { tool } = this;
    const { ms, output } = await timed(() => args[0] === "open" ? tool.open(args[1]) : tool.call(args));
    this.calls += tool.saved ? 2 : 1;
    this.ms += ms;
    this.transcript += `${args.join(" ")}\n${output}`;
    this.seen = output;
    await quiet(tool.world);
  }

  batch(calls) {
    return this.call(["batch", "--bail", ...calls.map((call) => call.join(" "))]);
  }

  /** Looks, unless the last output already shows all these texts. */
  async need(texts, look) {
    const isShown = () => texts.every((text) => this.seen.includes(text));
    if (!isShown()) await this.call(look);
    assert.ok(isShown(), `${this.tool.name} does not show ${texts}:\n${this.seen}`);
  }
}

async function perform(tool, batched) {
  const { origin, shop } = tool.world.server;
  const agent = new Agent(tool);
  const open = ["open", `${origin}/login`];
  await (batched ? agent.batch([open, tool.controlsSnapshot]) : agent.call(open));
  for (const { fill, click, read } of screens(shop.code)) {
    const fields = Object.entries(fill).map(([label, text]) => [`textbox "${label}"`, text]);
    await agent.need([...fields.map(([field]) => field), click], tool.controlsSnapshot);
    const ref = (control) => refIn(agent.seen, control);
    const calls = [...tool.fills(fields.map(([field, text]) => [ref(field), text])), ["click", ref(click)]];
    // agent-browser's click returns before the next page has loaded.
    const see = tool.name === "tabwire" ? [] : [["wait", "50"], read ? tool.snapshot : tool.controlsSnapshot];
    if (batched) await agent.batch([...calls, ...see]);
    else for (const call of calls) await agent.call(call);
    if (read) await agent.need([read], tool.snapshot);
  }
  return agent;
}

export const task = {
  title: "A ten-step task",
  method:
    `Open the fixture shop, sign in with a password and a one-time code, read the orders, and save a billing form in
a cross-site frame. A script plays the agent: it takes a snapshot, of controls only where that will do, whenever the
last output lacks what it needs. Time is that inside calls, and tokens are those typed and read. Reading Playwright's
snapshot file counts as a call. "Batched" is one \`batch\` a screen, in which agent-browser waits 50 ms before it looks;
Playwright has no such command.`,
  async run(stage) {
    const tools = await stage.tools();
    const { saved } = tools[0].world.server.shop;
    const comparison = new Comparison();
    for (const [work, batched] of [["step by step", false], ["batched", true]]) {
      const entrants = tools.filter(({ name }) => !batched || name !== "Playwright").map((tool) => ({
        name: tool.name,
        before: () => tool.load("form"),
        run: () => perform(tool, batched),
        timeOf: (agent) => agent.ms,
        check: () => assert.deepEqual(saved.splice(0), [BILLING]),
      }));
      const results = (await race(entrants, stage.rounds(3)))
        .map(({ name, ms, output: { calls, transcript } }) => ({ name, ms, calls, output: transcript }));
      for (const unit of ["calls", "tokens", "ms"]) {
        comparison.add(work, unit, results, better(2));
      }
    }
    return comparison;
  },
};
