// Writes docs/commands.md from the command table: `deno run -A compile/reference.ts`.

import { writeFileSync } from "node:fs";
import { EXIT_CODES } from "../src/base/errors.ts";
import { argumentRows, grantNote, optionRows, usageLine } from "../src/cli/help.ts";
import type { AnyCommand } from "../src/commands/command.ts";
import { TOPICS } from "../src/commands/table.ts";

function table(header: string[], rows: string[][]): string {
  const cells = rows.map(([name, about]) => [`\`${name}\``, about.replace(/[*<_]/g, "\\$&")]);
  return [header, ["---", "---"], ...cells]
    .map((row) => `| ${row.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`).join("\n");
}

function section(command: AnyCommand): string[] {
  const rows = argumentRows(command);
  return [
    `### ${command.name}`,
    [
      `\`${usageLine(command)}\`: ${command.summary}.`,
      ...grantNote(command),
      ...command.aliases ? [`Also spelled ${command.aliases.map((alias) => `\`${alias}\``).join(", ")}.`] : [],
    ].join(" "),
    ["```sh", ...command.examples.map((example) => `tabwire ${example}`), "```"].join("\n"),
    ...rows.length > 0 ? [table(["argument", "meaning"], rows)] : [],
  ];
}

export function reference(): string {
  const exits = Map.groupBy(Object.entries(EXIT_CODES), ([, exit]) => exit);
  return [
    "<!-- deno-fmt-ignore-file -->\n<!-- Written by compile/reference.ts from the command table. -->",
    "# Commands",
    "`tabwire help <command>` prints the same. In JSON lines, an argument's key is its name here without the dashes in front.",
    "## Flags for every command",
    table(["flag", "meaning [environment variable]"], optionRows()),
    "## Exit codes",
    table(
      ["exit", "`code` under `--json`"],
      [...exits].map(([exit, codes]) => [String(exit), codes.map(([code]) => code).join(", ")]),
    ),
    ...Object.entries(TOPICS).flatMap(([topic, commands]) => [`## ${topic}`, ...commands.flatMap(section)]),
  ].join("\n\n") + "\n";
}

if (import.meta.main) writeFileSync(new URL("../docs/commands.md", import.meta.url), reference());
