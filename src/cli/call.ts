// What every front makes of its input: first a draft, then a call that the command's schema has passed.

import type { AnyCommand } from "../commands/command.ts";
import { type Field, fieldsOf, validate } from "../commands/fields.ts";
import { type Options, optionsSchema } from "../commands/options.ts";
import { usageLine } from "./help.ts";

export type Values = Record<string, unknown>;

export interface Draft {
  command: AnyCommand;
  args: Values;
  /** The options that the user set, without defaults. */
  given: Values;
  /** The arguments came as JSON, so errors name keys and not flags. */
  keyed?: true;
}

export interface Call extends Draft {
  options: Options;
}

export const GLOBAL_FIELDS: Field[] = fieldsOf(optionsSchema);

export function checked({ command, args, given, keyed }: Draft): Call {
  const fields = fieldsOf(command.args);
  return {
    command,
    given,
    args: keyed
      ? validate(command.args, fields, args, undefined, keysHint(command))
      : validate(command.args, fields, args, command.positionals, `Usage: ${usageLine(command)}`),
    options: validate(optionsSchema, GLOBAL_FIELDS, given, [], "See `tabwire --help`."),
  };
}

export function keysHint({ name, args }: AnyCommand): string {
  return `${name} takes ${Object.keys(args.shape).join(", ") || "no arguments"}.`;
}

/** What is no number stays text, for the schema to refuse by name. */
export function convert(field: Field, word: string): unknown {
  return field.kind === "number" && word.trim() !== "" && Number.isFinite(Number(word)) ? Number(word) : word;
}
