// A tool as a client sees it, and a call of it as a command.

import type { Tool as Listing } from "@modelcontextprotocol/server";
import * as z from "zod";
import { TabwireError } from "../base/errors.ts";
import { draftAction, unknownKey } from "../cli/action.ts";
import { type Call, checked, GLOBAL_FIELDS, type Values } from "../cli/call.ts";
import type { Command } from "../commands/command.ts";
import { type Field, fieldsOf } from "../commands/fields.ts";
import { commandNamed } from "../commands/table.ts";
import { CORE, JOURNAL, SETS, type ToolSpec } from "./tools.ts";

export interface Tool {
  listing: Listing;
  toCall(args: Values, given: Values): Call;
}

const TEXT = { type: "string" };

/** `fill` takes alternating words, which models get wrong; pairs they do not. */
const PAIRS = z.array(z.strictObject({ target: z.string(), text: z.string() })).min(1);
const PAIRS_SCHEMA = {
  type: "array",
  items: { type: "object", properties: { target: TEXT, text: TEXT }, required: ["target", "text"] },
};

export function chooseTools(sets: string[], readOnly: boolean, journalOnly: boolean): Tool[] {
  const more = Object.entries(SETS).filter(([name]) => sets.includes(name) || sets.includes("all"));
  return (journalOnly ? JOURNAL : [...CORE, ...JOURNAL, ...more.flatMap(([, specs]) => specs)]).flatMap((spec) => {
    const commands = spec.commands.map((name) => commandNamed(name) as Command);
    const reading = /reads|loads/.test(spec.effect) && commands.every(({ grant = "read" }) => grant === "read");
    return reading || !readOnly ? makeTool(spec, commands, readOnly) : [];
  });
}

function makeTool(spec: ToolSpec, commands: Command[], readOnly: boolean): Tool {
  const actions = commands.map(({ name }) => name.split(" ").at(-1)!);
  const usual = commands.length === 1 ? actions[0] : actions.find((action) => action === spec.name);
  const fields = commands.map(({ args }) => fieldsOf(args));
  const offered = spec.args ?? Object.fromEntries(
    fields[0].filter(({ key }) => key !== "stdin" && !spec.without?.includes(key)).map((
      { key, about },
    ) => [key, about]),
  );
  const properties: Record<string, object> = commands.length > 1 ? { action: { ...TEXT, enum: actions } } : {};
  const required = usual ? [] : ["action"];
  for (const [key, about] of Object.entries(offered)) {
    const field = [...fields.flat(), ...GLOBAL_FIELDS].find((field) => field.key === (spec.spelled?.[key] ?? key));
    properties[key] = key === "fields" ? PAIRS_SCHEMA : schemaOf(field!, about);
    const always = fields.every((own) => own.some((field) => field.key === key && field.required));
    if (always || key === "fields") required.push(key);
  }
  const keys = Object.keys(properties);
  const hint = `${spec.name} takes ${keys.join(", ") || "no arguments"}.`;
  // Under --read-only nothing can have been typed into the tab, so loading a page there loses nothing.
  const reads = spec.effect === "reads" || readOnly;
  return {
    listing: {
      name: spec.name,
      description: spec.about ?? commands[0].summary,
      inputSchema: { type: "object", properties, ...required.length > 0 && { required } } as Listing["inputSchema"],
      annotations: reads ? { readOnlyHint: true } : { readOnlyHint: false, destructiveHint: spec.effect === "acts" },
    },
    toCall(args, given) {
      const stray = Object.keys(args).find((key) => !keys.includes(key));
      if (stray !== undefined) throw unknownKey(stray, keys, hint);
      const { action, ...rest } = args;
      const command = commands.length > 1 ? commands[actions.indexOf((action ?? usual) as string)] : commands[0];
      if (!command) throw new TabwireError("usage", 'Bad or missing "action".', `It takes ${actions.join(", ")}.`);
      const own = commands.length > 1 ? rest : "fields" in properties ? fromPairs(args.fields) : args;
      const named = Object.entries(own).map(([key, value]) => [spec.spelled?.[key] ?? key, value]);
      const values = { ...spec.preset, ...Object.fromEntries(named) };
      // A journal tool is about every session's journals.
      const session = "runLocally" in command ? undefined : given.session;
      return checked(draftAction(command.name, values, { ...given, session, json: spec.json ?? false }));
    },
  };
}

function schemaOf({ kind, choices }: Field, description: string): object {
  const type = kind === "list" ? { type: "array", items: TEXT } : { type: kind };
  return { ...type, ...choices && { enum: choices }, ...description && { description } };
}

function fromPairs(fields: unknown): Values {
  const { data } = PAIRS.safeParse(fields);
  if (!data) throw new TabwireError("usage", 'Bad or missing "fields".', 'Write [{"target": "e3", "text": "Ada"}].');
  const [first, ...rest] = data;
  return { ...first, more: rest.flatMap(({ target, text }) => [target, text]) };
}
