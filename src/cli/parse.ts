// Turns a command line into a call, by the command table.

import { parseArgs } from "node:util";
import { closest, distance } from "fastest-levenshtein";
import { VERSION } from "../base/build.ts";
import { TabwireError } from "../base/errors.ts";
import { quote } from "../base/text.ts";
import type { AnyCommand } from "../commands/command.ts";
import { type Field, fieldsOf, validate } from "../commands/fields.ts";
import { OPTION_VARIABLES, type Options, optionsSchema } from "../commands/options.ts";
import { COMMANDS, findCommand } from "../commands/table.ts";
import type { Origin } from "../link/protocol.ts";
import { commandHelp, groupHelp, overview, usageLine } from "./help.ts";

export interface Call {
  command: AnyCommand;
  args: Record<string, unknown>;
  options: Options;
}

interface Words {
  values: Record<string, unknown>;
  positionals: string[];
  /** Words that start with a dash and are no flag of ours, by their place among the positionals. */
  dashed: Set<number>;
}

const HELP: Field = { key: "help", flag: "help", short: "h", kind: "boolean", about: "" };
const VERSION_FLAG: Field = { key: "version", flag: "version", short: "V", kind: "boolean", about: "" };
const GLOBAL_FIELDS = fieldsOf(optionsSchema);
const ALWAYS = [...GLOBAL_FIELDS, HELP, VERSION_FLAG];

/** Returns text to print when the line asks for help or the version. */
export function parseCommandLine(argv: string[], env: Origin["env"]): Call | string {
  const first = split(argv, ALWAYS);
  if (first.values.version && first.positionals.length === 0) return `tabwire ${VERSION}`;
  const asksHelp = first.positionals[0] === "help";
  const words = first.positionals.slice(asksHelp ? 1 : 0);
  if (words.length === 0) return overview();
  if (first.dashed.has(0)) {
    throw unknownFlag(words[0], ALWAYS, "Run `tabwire --help`; a command's own flags follow it.");
  }

  const found = findCommand(words);
  if (asksHelp || first.values.help) {
    const help = (found?.length === 2 ? undefined : groupHelp(words[0])) ?? (found && commandHelp(found.command));
    if (help) return help;
  }
  if (!found) throw unknownCommand(words);

  const { command } = found;
  const fields = fieldsOf(command.args, command.short);
  const flags = [...fields.filter(({ key }) => !command.positionals.includes(key)), ...GLOBAL_FIELDS, HELP];
  const own = split(argv, flags);
  const usage = `Usage: ${usageLine(command)}`;
  for (const index of own.dashed) {
    const word = own.positionals[index];
    // Text such as "-5" or "- item" is welcome where text goes. A mistyped flag must never be typed into a page.
    if (command.takesText && index >= found.length && !/^--[a-z][\w-]*(=|$)/i.test(word)) continue;
    throw unknownFlag(word, flags, command.takesText ? "To pass it as text, put -- before it." : usage);
  }
  const args = { ...own.values, ...assign(command, fields, own.positionals.slice(found.length), usage) };
  return {
    command,
    args: validate(command.args, fields, args, command.positionals, usage),
    options: validate(
      optionsSchema,
      GLOBAL_FIELDS,
      { ...fromEnvironment(env), ...own.values },
      [],
      "See `tabwire --help`.",
    ),
  };
}

function split(argv: string[], fields: Field[]): Words {
  const options = Object.fromEntries(fields.map(({ flag, kind, short }) => [
    flag,
    { type: kind === "boolean" ? "boolean" as const : "string" as const, ...short && { short } },
  ]));
  // A word such as "-hello" would be read as a group of short flags, so it is hidden from the parser.
  const args = argv.map((word) => /^-[^-]./s.test(word) ? `--\0${word.length}` : word);
  const words: Words = { values: {}, positionals: [], dashed: new Set() };
  for (const token of parseArgs({ args, options, strict: false, tokens: true }).tokens) {
    if (token.kind === "option-terminator") continue;
    const field = token.kind === "option" ? fields.find(({ flag }) => flag === token.name) : undefined;
    if (token.kind === "option" && field) {
      const value = token.value === undefined || token.inlineValue ? token.value : argv[token.index + 1];
      words.values[field.key] = flagValue(field, token.rawName, value);
    } else {
      if (token.kind === "option") words.dashed.add(words.positionals.length);
      words.positionals.push(argv[token.index]);
    }
  }
  return words;
}

function flagValue(field: Field, spelled: string, value: string | undefined): unknown {
  if (field.kind === "boolean") {
    if (value === undefined) return true;
    throw new TabwireError("usage", `${spelled} takes no value.`, `Write ${spelled} alone, or leave it out.`);
  }
  if (value === undefined) throw new TabwireError("usage", `${spelled} needs a value.`, `It takes: ${field.about}.`);
  return convert(field, value);
}

/** What is no number stays text, for the schema to refuse by name. */
function convert(field: Field, word: string): unknown {
  return field.kind === "number" && word.trim() !== "" && Number.isFinite(Number(word)) ? Number(word) : word;
}

function assign(command: AnyCommand, fields: Field[], words: string[], usage: string): Record<string, unknown> {
  const args: Record<string, unknown> = {};
  const rest = [...words];
  for (const key of command.positionals) {
    const field = fields.find((candidate) => candidate.key === key)!;
    if (rest.length > 0) args[key] = field.kind === "list" ? rest.splice(0) : convert(field, rest.shift()!);
  }
  if (rest.length === 0) return args;
  // The extra words are not repeated: they may be the second half of an unquoted password.
  throw new TabwireError("usage", `Too many arguments for ${command.name}; quote text that has spaces.`, usage);
}

function fromEnvironment(env: Origin["env"]): Record<string, unknown> {
  const values: Record<string, unknown> = {};
  for (const field of GLOBAL_FIELDS) {
    const text = env[OPTION_VARIABLES[field.key as keyof Options] ?? ""];
    if (text) values[field.key] = field.kind === "boolean" ? !/^(0|false|no|off)$/i.test(text) : convert(field, text);
  }
  return values;
}

function suggest(word: string, known: string[]): string | undefined {
  const best = closest(word.toLowerCase(), known);
  return distance(word.toLowerCase(), best) <= Math.max(2, word.length / 4) ? best : undefined;
}

function unknownFlag(word: string, fields: Field[], otherwise: string): TabwireError {
  const flag = word.split("=")[0];
  const near = flag.startsWith("--") && suggest(flag, fields.map((field) => `--${field.flag}`));
  return new TabwireError(
    "usage",
    `Unknown flag ${quote(flag, 40)}.`,
    near ? `Did you mean ${near}? ${otherwise}` : otherwise,
  );
}

function unknownCommand([first, second]: string[]): TabwireError {
  const members = COMMANDS.filter(({ name }) => name.startsWith(`${first} `)).map(({ name }) => name.split(" ")[1]);
  if (members.length > 0) {
    const cause = second === undefined
      ? `${first} needs a second word.`
      : `Unknown command ${quote(`${first} ${second}`, 60)}.`;
    return new TabwireError("usage", cause, `After ${first} comes one of: ${members.join(", ")}.`);
  }
  const near = suggest(first, COMMANDS.map(({ name }) => name.split(" ")[0]));
  const hint = near ? `Did you mean \`tabwire ${near}\`?` : "Run `tabwire --help` for the list.";
  return new TabwireError("usage", `Unknown command ${quote(first, 60)}.`, hint);
}
