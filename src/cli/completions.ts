// Shell completion. Each shell's script only asks tabwire, so the logic is written once and never out of date.

import { type Field, fieldsOf } from "../commands/fields.ts";
import type { FrontArgs } from "../commands/fronts.ts";
import { COMMANDS, findCommand } from "../commands/table.ts";
import type { Printed } from "../link/protocol.ts";
import { GLOBAL_FIELDS } from "./call.ts";
import { printSuccess } from "./print.ts";

/** Where tabwire offers nothing, each shell offers file names. */
const SCRIPTS = {
  bash: `_tabwire() {
  local IFS=$'\\n'
  COMPREPLY=($(tabwire completions query "--word=\${COMP_WORDS[COMP_CWORD]}" -- "\${COMP_WORDS[@]:1:COMP_CWORD-1}" 2>/dev/null))
}
complete -o default -F _tabwire tabwire`,
  zsh: `#compdef tabwire
_tabwire() {
  local -a found
  found=(\${(f)"$(tabwire completions query "--word=$PREFIX" -- "\${(@)words[2,CURRENT-1]}" 2>/dev/null)"})
  if (( $#found )); then compadd -a found; else _files; fi
}
if [[ $funcstack[1] == _tabwire ]]; then _tabwire "$@"; else compdef _tabwire tabwire; fi`,
  fish: `function __tabwire
    set -l words (commandline -opc)
    set -l word (commandline -ct)
    tabwire completions query "--word=$word" -- $words[2..] 2>/dev/null; or true
end
complete -c tabwire -n 'count (__tabwire) >/dev/null' -f -a '(__tabwire)'`,
  powershell: `Register-ArgumentCompleter -Native -CommandName tabwire -ScriptBlock {
  param($word, $ast, $cursor)
  $words = @($ast.CommandElements | Select-Object -Skip 1 |
    Where-Object { $_.Extent.EndOffset -lt $cursor } | ForEach-Object { $_.Extent.Text })
  tabwire completions query "--word=$word" '--' @words 2>$null
}`,
};

export function printScript({ shell }: FrontArgs<"completions">): Printed {
  return printSuccess(null, SCRIPTS[shell]);
}

export function printCandidates({ words, word }: FrontArgs<"completionsQuery">): Printed {
  return printSuccess(null, [...new Set(candidates(words, word))].filter((next) => next.startsWith(word)).join("\n"));
}

function candidates(words: string[], word: string): string[] {
  const valued = (fields: Field[], flag = ""): Field | undefined =>
    fields.find((field) => field.kind !== "boolean" && [`--${field.flag}`, `-${field.short}`].includes(flag));
  const placed = (fields: Field[]): string[] =>
    words.filter((given, index) => !given.startsWith("-") && !valued(fields, words[index - 1]));
  const names = placed(GLOBAL_FIELDS).filter((name, index) => index > 0 || name !== "help");
  const found = findCommand(names);
  const positionals: string[] = found?.command.positionals ?? [];
  const own = found ? fieldsOf(found.command.args, found.command.short) : [];
  const flags = [...own.filter(({ key }) => !positionals.includes(key)), ...GLOBAL_FIELDS];

  const awaited = valued(flags, words.at(-1));
  if (awaited) return awaited.choices ?? [];
  if (word.startsWith("-")) return [...flags.map(({ flag }) => `--${flag}`), "--help"];
  const next = COMMANDS.map(({ name }) => name.split(" "))
    .flatMap((parts) => names.every((name, index) => name === parts[index]) && parts[names.length] || []);
  const place = found && positionals[placed(flags).length - found.length];
  return [...next, ...own.find(({ key }) => key === place)?.choices ?? []];
}
