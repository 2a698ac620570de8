// Turns a command line into a call, by the command table.

import { parseArgs } from "node:util";
import { VERSION } from "../base/build.ts";
import { TabwireError } from "../base/errors.ts";
import type { AnyCommand } from "../commands/command.ts";
import { type Field, fieldsOf } from "../commands/fields.ts";
import { FRONTS } from "../commands/fronts.ts";
import { OPTION_VARIABLES, type Options } from "../commands/options.ts";
import { findCommand } from "../commands/table.ts";
import type { Origin } from "../link/protocol.ts";
import { draftAction, parseJson } from "./action.ts";
import { type Call, checked, convert, type Draft, GLOBAL_FIELDS, type Values } from "./call.ts";
import { commandHelp, groupHelp, overview, usageLine } from "./help.ts";
import { unknownCommand, unknownFlag } from "./near_miss.ts";
import { FLAG_SPELLINGS, KIMI_ACTIONS } from "./spellings.ts";

interface Words {
  values: Values;
  positionals: string[];
  /** The positionals, with "" for those that cannot name a command. */
  names: string[];
  /** Words that start with a dash and are no flag of ours, by their place among the positionals. */
  dashed: Set<number>;
}

const HELP: Field = { key: "help", flag: "help", short: "h", kind: "boolean", about: "" };
const VERSION_FLAG: Field = { key: "version", flag: "version", short: "V", kind: "boolean", about: "" };
const SHARED = [
  ...GLOBAL_FIELDS,
  ...Object.entries(FLAG_SPELLINGS).map(([flag, key]) => ({ ...GLOBAL_FIELDS.find((own) => own.key === key)!, flag })),
  HELP,
];
const ALWAYS = [...SHARED, VERSION_FLAG];

/** Returns text to print when the line asks for help or the version. */
export function parseCommandLine(argv: string[], env: Origin["env"]): Call | string {
  const draft = draftCommandLine(argv, fromEnvironment(env));
  return typeof draft === "string" ? draft : checked(draft);
}

/** The words at the `literal` places are text whatever they look like: never a flag or a command's name. */
export function draftCommandLine(argv: string[], inherited: Values, literal = new Set<number>()): Draft | string {
  const first = split(argv, ALWAYS, literal);
  if (first.values.version && first.positionals.length === 0) return `tabwire ${VERSION}`;
  const asksHelp = first.names[0] === "help";
  const words = first.names.slice(asksHelp ? 1 : 0);
  if (words.length === 0) {
    if (asksHelp || first.values.help) return overview();
    return { command: FRONTS.lines, args: {}, given: { ...inherited, ...first.values } };
  }
  if (first.dashed.has(0)) {
    throw unknownFlag(words[0], ALWAYS, "Run `tabwire --help`; a command's own flags follow it.");
  }

  const found = findCommand(words);
  if (asksHelp || first.values.help) {
    const help = (found?.length === 2 ? undefined : groupHelp(words[0])) ?? (found && commandHelp(found.command));
    if (help) return help;
  }
  // Neither a selector nor a URL starts with a brace, so Kimi WebBridge's one JSON argument is unmistakable.
  if (KIMI_ACTIONS.has(words[0]) && (words.length === 1 ? !found : words.length === 2 && /^\s*\{/.test(words[1]))) {
    if (first.values.help) return overview();
    return draftAction(words[0], parseJson(words[1] ?? "{}", "The argument"), { ...inherited, ...first.values });
  }
  if (!found) throw unknownCommand(words);

  const { command } = found;
  const fields = fieldsOf(command.args, command.short);
  const flags = [...fields.filter(({ key }) => !command.positionals.includes(key)), ...SHARED];
  const own = split(argv, flags, literal);
  const usage = `Usage: ${usageLine(command)}`;
  for (const index of own.dashed) {
    const word = own.positionals[index];
    // Text such as "-5" or "- item" is welcome where text goes. A mistyped flag must never be typed into a page.
    if (command.takesText && index >= found.length && !/^--[a-z][\w-]*(=|$)/i.test(word)) continue;
    throw unknownFlag(word, flags, command.takesText ? "To pass it as text, put -- before it." : usage);
  }
  const shared = Object.entries(own.values).filter(([key]) => GLOBAL_FIELDS.some((field) => field.key === key));
  return {
    command,
    args: { ...own.values, ...assign(command, fields, own.positionals.slice(found.length), usage) },
    given: { ...inherited, ...Object.fromEntries(shared) },
  };
}

function split(argv: string[], fields: Field[], literal: Set<number>): Words {
  const options = Object.fromEntries(fields.map(({ flag, kind, short }) => [
    flag,
    { type: kind === "boolean" ? "boolean" as const : "string" as const, ...short && { short } },
  ]));
  // A word such as "-hello" would be read as a group of short flags, so it is hidden from the parser.
  const args = argv.map((word, index) =>
    literal.has(index) ? "text" : /^-[^-]./s.test(word) ? `--\0${word.length}` : word
  );
  const words: Words = { values: {}, positionals: [], names: [], dashed: new Set() };
  for (const token of parseArgs({ args, options, strict: false, tokens: true }).tokens) {
    if (token.kind === "option-terminator") continue;
    const field = token.kind === "option" ? fields.find(({ flag }) => flag === token.name) : undefined;
    if (token.kind === "option" && field) {
      const value = token.value === undefined || token.inlineValue ? token.value : argv[token.index + 1];
      words.values[field.key] = flagValue(field, token.rawName, value);
    } else {
      if (token.kind === "option") words.dashed.add(words.positionals.length);
      words.positionals.push(argv[token.index]);
      words.names.push(literal.has(token.index) ? "" : argv[token.index]);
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

function assign(command: AnyCommand, fields: Field[], words: string[], usage: string): Values {
  const args: Values = {};
  const rest = [...words];
  for (const key of command.positionals) {
    const field = fields.find((candidate) => candidate.key === key)!;
    if (rest.length > 0) args[key] = field.kind === "list" ? rest.splice(0) : convert(field, rest.shift()!);
  }
  if (rest.length === 0) return args;
  // The extra words are not repeated: they may be the second half of an unquoted password.
  throw new TabwireError("usage", `Too many arguments for ${command.name}; quote text that has spaces.`, usage);
}

function fromEnvironment(env: Origin["env"]): Values {
  const values: Values = {};
  for (const field of GLOBAL_FIELDS) {
    const text = env[OPTION_VARIABLES[field.key as keyof Options] ?? ""];
    if (text) values[field.key] = field.kind === "boolean" ? !/^(0|false|no|off)$/i.test(text) : convert(field, text);
  }
  return values;
}
