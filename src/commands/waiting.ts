// Waiting for a page, and judging it.

import * as z from "zod";
import { TabwireError } from "../base/errors.ts";
import * as conditions from "../browser/conditions.ts";
import type { Work } from "../browser/work.ts";
import { flag, target } from "./arguments.ts";
import { type Command, defineCommand } from "./command.ts";

const not = flag("expect the opposite");
const text = z.string().min(1, "it is empty");
const state = z.enum(conditions.STATES);

async function waitFor(
  work: Work,
  condition: conditions.Condition,
  code: "timeout" | "unmet",
): Promise<{ met: string }> {
  const saw = await conditions.pollFor(work, condition);
  if (saw === undefined) return { met: condition.wanted };
  const start = code === "timeout" ? `Timed out after ${work.deadline.ms} ms waiting for` : "Expected";
  throw new TabwireError(
    code,
    `${start} ${condition.wanted}, but ${saw}.`,
    "Run `tabwire snapshot` to see the page, or raise --timeout.",
  );
}

function expectation<Schema extends z.ZodObject>(
  declared: Pick<Command<Schema>, "name" | "summary" | "examples" | "args" | "positionals">,
  condition: (args: z.output<Schema>) => conditions.Condition,
): Command {
  return defineCommand({
    ...declared,
    takesText: true,
    grant: "read",
    concurrent: true,
    run: (context, args) =>
      context.onTab((work) => waitFor(work, args.not ? conditions.negated(condition(args)) : condition(args), "unmet")),
    render: ({ met }) => `ok: ${met}`,
  });
}

export const waitingCommands = [
  defineCommand({
    name: "wait",
    summary: "wait for an element, a text, a URL, a load state, a script or a time",
    examples: ["wait '#result'", "wait e4 --state hidden", 'wait --text "Saved"', "wait --url '**/orders'", "wait 500"],
    args: z.object({
      target: target.optional().describe("a ref, a selector, or milliseconds"),
      state: state.optional().describe("the target's state; visible by default"),
      text: text.optional().describe("text that any frame shows"),
      url: text.optional().describe("a part of the URL, or a pattern with * and **"),
      load: z.enum(conditions.LOAD_STATES).optional().describe("a load state"),
      fn: text.optional().describe("an expression that becomes true; needs the full grant"),
    }),
    positionals: ["target"],
    grant: "read",
    concurrent: true,
    async run(context, { target, state, text, url, load, fn }) {
      const given = [
        target && conditions.targetState(target, state ?? "visible"),
        text && (state === "hidden" ? conditions.negated(conditions.pageText(text)) : conditions.pageText(text)),
        url && conditions.pageUrl(url),
        load && conditions.loadState(load),
        fn && conditions.scriptIsTrue(fn),
      ].filter((condition) => typeof condition === "object");
      if (given.length !== 1 || (state && !target && !(text && /visible|hidden/.test(state)))) {
        throw new TabwireError(
          "usage",
          "wait takes one thing to wait for.",
          "Give a target with its --state, milliseconds, --text, --url, --load or --fn.",
        );
      }
      if (!/^\d{1,8}$/.test(target ?? "")) {
        return context.onTab((work) => waitFor(work, given[0], "timeout"), fn ? "full" : "read");
      }
      const { deadline, options } = context;
      const sleep = (): Promise<void> => deadline.sleep(Number(target));
      deadline.step = `waiting ${target} ms`;
      await (options.timeout === undefined ? deadline.paused(sleep) : sleep());
      return { met: `${target} ms` };
    },
    render: ({ met }) => `waited for ${met}`,
  }),
  expectation(
    {
      name: "expect text",
      summary: "expect a text on the page or in an element",
      examples: ['expect text "Saved"', 'expect text "Error" --not', 'expect text "3 items" --in e4'],
      args: z.object({
        text: text.describe("case and spacing do not matter"),
        in: target.optional().describe("look only in this element"),
        not,
      }),
      positionals: ["text"],
    },
    (args) =>
      args.in === undefined ? conditions.pageText(args.text) : conditions.targetContent(args.in, "text", args.text),
  ),
  expectation({
    name: "expect url",
    summary: "expect the URL to match",
    examples: ["expect url '**/orders/*'"],
    args: z.object({ pattern: text.describe("a part of the URL, or a pattern with * and **"), not }),
    positionals: ["pattern"],
  }, ({ pattern }) => conditions.pageUrl(pattern)),
  expectation({
    name: "expect title",
    summary: "expect a text in the title",
    examples: ["expect title Orders"],
    args: z.object({ text: text.describe("case and spacing do not matter"), not }),
    positionals: ["text"],
  }, ({ text }) => conditions.pageTitle(text)),
  expectation({
    name: "expect value",
    summary: "expect a field to hold exactly this value",
    examples: ["expect value e7 090-1234-5678"],
    args: z.object({ target, value: z.string().describe("the value"), not }),
    positionals: ["target", "value"],
  }, ({ target, value }) => conditions.targetContent(target, "value", value)),
  expectation({
    name: "expect state",
    summary: `expect an element to be visible, hidden, enabled, checked and so on`,
    examples: ["expect state e9 enabled", "expect state .spinner detached"],
    args: z.object({ target, state: state.describe(conditions.STATES.join(", ")) }),
    positionals: ["target", "state"],
  }, ({ target, state }) => conditions.targetState(target, state)),
  expectation({
    name: "expect count",
    summary: "expect a number of matching elements",
    examples: ["expect count 'tbody tr' 3"],
    args: z.object({
      selector: text.describe("a CSS selector"),
      count: z.number().int().min(0).describe("how many"),
      not,
    }),
    positionals: ["selector", "count"],
  }, ({ selector, count }) => conditions.matchCount(selector, count)),
];
