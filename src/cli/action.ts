// Turns an action's name and its JSON arguments into a draft call, by the command table.

import { TabwireError } from "../base/errors.ts";
import { quote } from "../base/text.ts";
import { type Field, fieldsOf } from "../commands/fields.ts";
import { commandNamed } from "../commands/table.ts";
import { convert, type Draft, keysHint, type Values } from "./call.ts";
import { suggest, unknownCommand } from "./near_miss.ts";
import { KIMI_ACTIONS } from "./spellings.ts";

/** The options that may differ from one action to the next. */
const OWN_OPTIONS = ["session", "timeout"];

/** The parser's own message is left out, because it quotes the text, which may hold a password. */
export function parseJson(text: string, name: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new TabwireError("usage", `${name} is not valid JSON.`, "Put keys and texts in straight double quotes.");
  }
}

export function objectOf(value: unknown, name: string): Values {
  if (typeof value === "object" && value !== null && !Array.isArray(value)) return value as Values;
  throw new TabwireError("usage", `${name} must be a JSON object.`, 'An action is {"action": "…", "args": {…}}.');
}

export function draftAction(action: string, json: unknown, inherited: Values): Draft {
  const written = objectOf(json, "The arguments");
  const [name, values] = KIMI_ACTIONS.get(action.toLowerCase())?.(written) ?? [action.replaceAll("_", " "), written];
  const command = commandNamed(name);
  if (!command) throw unknownCommand(name.split(" "));
  const fields = fieldsOf(command.args);
  const draft: Draft = { command, args: {}, given: { ...inherited }, keyed: true };
  for (const [key, value] of Object.entries(values)) {
    if (value === undefined || value === null) continue;
    const field = fieldFor(key, fields);
    if (field && field.key in draft.args) {
      throw new TabwireError("usage", `"${field.key}" is given twice, once under another name.`, "Keep one.");
    }
    if (field) draft.args[field.key] = fit(field, value);
    else if (OWN_OPTIONS.includes(key)) draft.given[key] = value;
    else throw unknownKey(key, fields.map((field) => field.key), keysHint(command));
  }
  return draft;
}

export function unknownKey(key: string, known: string[], otherwise: string): TabwireError {
  const near = suggest(key, known);
  return new TabwireError(
    "usage",
    `Unknown key ${quote(key, 40)}.`,
    `${near ? `Did you mean "${near}"? ` : ""}${otherwise}`,
  );
}

/** An element is a `target` in most commands and a `selector` in some, and in Kimi WebBridge. Either does. */
function fieldFor(key: string, fields: Field[]): Field | undefined {
  const element = /^(target|selector)$/;
  return fields.find((field) => field.key === key || field.flag === key.replaceAll("_", "-")) ??
    fields.find((field) => element.test(key) && element.test(field.key));
}

/** Only what loses nothing is converted: 1.10 would arrive as "1.1". */
function fit(field: Field, value: unknown): unknown {
  if (field.kind === "string" && Number.isSafeInteger(value)) return String(value);
  if (typeof value !== "string") return value;
  return field.kind === "list" ? [value] : convert(field, value);
}
