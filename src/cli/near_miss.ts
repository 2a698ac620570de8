// Errors for words that we do not know, with what was probably meant.

import { closest, distance } from "fastest-levenshtein";
import { TabwireError } from "../base/errors.ts";
import { quote } from "../base/text.ts";
import type { Field } from "../commands/fields.ts";
import { COMMANDS } from "../commands/table.ts";
import { EQUIVALENTS, KIMI_ACTIONS } from "./spellings.ts";

export function suggest(word: string, known: string[]): string | undefined {
  // Distances cost the product of the lengths.
  if (known.length === 0 || word.length > 60) return undefined;
  const best = closest(word.toLowerCase(), known);
  return distance(word.toLowerCase(), best) <= Math.min(word.length - 1, Math.max(2, word.length / 4))
    ? best
    : undefined;
}

export function unknownFlag(word: string, fields: Field[], otherwise: string): TabwireError {
  const flag = word.split("=")[0];
  const instead = EQUIVALENTS.get(flag);
  if (instead) return new TabwireError("usage", `tabwire has no ${flag}.`, instead);
  const near = flag.startsWith("--") && suggest(flag, fields.map((field) => `--${field.flag}`));
  return new TabwireError(
    "usage",
    `Unknown flag ${quote(flag, 40)}.`,
    near ? `Did you mean ${near}? ${otherwise}` : otherwise,
  );
}

export function unknownCommand([first, second]: string[]): TabwireError {
  const foreign = [`${first} ${second}`, first].find((name) => EQUIVALENTS.has(name));
  if (foreign) return new TabwireError("usage", `tabwire has no \`${foreign}\`.`, EQUIVALENTS.get(foreign)!);
  const members = COMMANDS.filter(({ name }) => name.startsWith(`${first} `)).map(({ name }) => name.split(" ")[1]);
  if (members.length > 0) {
    const cause = second === undefined
      ? `${first} needs a second word.`
      : `Unknown command ${quote(`${first} ${second}`, 60)}.`;
    const near = second && suggest(second, members);
    const guess = near ? `Did you mean \`tabwire ${first} ${near}\`? ` : "";
    return new TabwireError("usage", cause, `${guess}After ${first} comes one of: ${members.join(", ")}.`);
  }
  const near = suggest(first, [...COMMANDS.map(({ name }) => name.split(" ")[0]), ...KIMI_ACTIONS.keys()]);
  const hint = near ? `Did you mean \`tabwire ${near}\`?` : "Run `tabwire --help` for the list.";
  return new TabwireError("usage", `Unknown command ${quote(first, 60)}.`, hint);
}
