// Help text, from the command table.

import type { AnyCommand } from "../commands/command.ts";
import { type Field, fieldsOf } from "../commands/fields.ts";
import { OPTION_VARIABLES, type Options, optionsSchema } from "../commands/options.ts";
import { COMMANDS, TOPICS } from "../commands/table.ts";

function columns(rows: string[][]): string[] {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`);
}

function signature(command: AnyCommand): string {
  const fields = fieldsOf(command.args);
  const places = command.positionals.map((key) => {
    const { flag, kind, required } = fields.find((field) => field.key === key)!;
    const name = kind === "list" ? `${flag}...` : flag;
    return required ? `<${name}>` : `[${name}]`;
  });
  return [command.name, ...places].join(" ");
}

function flagRow({ flag, short, kind, choices, about }: Field): string[] {
  const value = kind === "boolean" ? "" : ` ${choices?.join("|") ?? (kind === "number" ? "N" : "VALUE")}`;
  return [`${short ? `-${short}, ` : ""}--${flag}${value}`, about];
}

export function usageLine(command: AnyCommand): string {
  return `tabwire ${signature(command)}`;
}

export function optionRows(): string[][] {
  return fieldsOf(optionsSchema).map((field) => {
    const [left, right] = flagRow(field);
    const variable = OPTION_VARIABLES[field.key as keyof Options];
    return [left, variable ? `${right} [${variable}]` : right];
  });
}

export function argumentRows(command: AnyCommand): string[][] {
  return fieldsOf(command.args, command.short)
    .map((field) => command.positionals.includes(field.key) ? [field.flag, field.about] : flagRow(field));
}

function introduction(): string[] {
  return [
    "tabwire drives the browser that you are already logged in to.",
    "",
    "Examples:",
    ...columns([
      ["tabwire setup", "connect your browser, once; then share a tab from the extension"],
      ["tabwire snapshot", "see the tab, with refs such as e3"],
      ['tabwire fill e3 "Ada"', "act by ref or CSS selector; each action reports what followed"],
      ["tabwire --launch chromium open example.com", "use a throw-away browser instead"],
    ]),
  ];
}

export function shortHelp(): string {
  return [...introduction(), "", "`tabwire --help` lists every command; `tabwire skill` teaches an agent."].join("\n");
}

export function overview(): string {
  return [
    ...introduction(),
    ...Object.entries(TOPICS).flatMap(([topic, commands]) => [
      "",
      `${topic}:`,
      ...columns(commands.map((command) => [signature(command), command.summary])),
    ]),
    "",
    "Flags for every command:",
    ...columns(optionRows()),
    "",
    "Exit: 0 done, 1 failed, 2 usage, 3 no browser or tab, 4 bad target, 5 not met or no change, 6 not granted, 7 timeout.",
    "`tabwire help <command>` shows a command's flags and examples.",
  ].join("\n");
}

export function grantNote(command: AnyCommand): string[] {
  if (!("grant" in command)) return [];
  return [command.tabless ? "Refused under --read-only." : `Needs the ${command.grant} grant.`];
}

export function commandHelp(command: AnyCommand): string {
  const rows = argumentRows(command);
  return [
    `${usageLine(command)}: ${command.summary}`,
    "",
    ...command.examples.map((example) => `  tabwire ${example}`),
    ...rows.length > 0 ? ["", ...columns(rows)] : [],
    ...command.aliases ? ["", `Also spelled: ${command.aliases.join(", ")}.`] : [],
    ...grantNote(command).flatMap((note) => ["", note]),
  ].join("\n");
}

/** Help for a first word that several commands share, such as `get`. */
export function groupHelp(word: string): string | undefined {
  const members = COMMANDS.filter(({ name }) => name.split(" ")[0] === word);
  return members.length > 0 ? members.map(commandHelp).join("\n\n") : undefined;
}
