// Reads the steps of `batch` and `run`, and checks them all before the first is taken.

import { fromFailure, TabwireError, toFailure } from "../base/errors.ts";
import { checked, type Draft, type Values } from "./call.ts";
import { notNested } from "./connection.ts";
import { draftCommandLine } from "./parse.ts";
import { expand, splitWords, variablesIn, type Word } from "./words.ts";

export interface Step {
  line: number;
  /** The variable that takes the command's output, or with `constant` the one word. */
  assigns?: string;
  constant?: true;
  words: Word[];
}

/** What a step sets goes in here; other names are looked up in the environment. */
export type Variables = Map<string, string>;

export function readSteps(text: string): Step[] {
  if (text.includes("\0")) {
    throw new TabwireError("usage", "The script holds NUL bytes, as UTF-16 does.", "Save or convert it as UTF-8.");
  }
  const lines = text.split(/\r\n|\r|\n/).map((line) => line.trim());
  const steps: Step[] = [];
  for (let index = 0; index < lines.length; index++) {
    const line = index + 1;
    if (lines[index] === "" || lines[index].startsWith("#")) continue;
    let source = "";
    while (/\s\\$/.test(lines[index].slice(-2)) && index + 1 < lines.length) source += lines[index++].slice(0, -1);
    steps.push(atLine(line, () => readStep(source + lines[index], line)));
  }
  return steps;
}

export function readStep(source: string, line: number): Step {
  const [, assigns, value] = /^([A-Za-z_]\w*)=(.*)$/s.exec(source) ?? [];
  const captured = assigns && /^("?)\$\((.*)\)\1(?:\s+#\s.*)?$/s.exec(value)?.[2];
  if (assigns && captured === undefined) {
    const words = splitWords(value);
    if (words.length <= 1) return { line, assigns, constant: true, words };
    throw new TabwireError("usage", `${assigns} is given several words.`, "Quote text that has spaces.");
  }
  const words = splitWords(captured ?? source);
  return { line, assigns, words: words[0]?.join("") === "tabwire" ? words.slice(1) : words };
}

export function textOf(word: Word | undefined, variables: Variables): string {
  return expand(word ?? [], (name) => {
    const value = variables.get(name) ?? process.env[name];
    if (typeof value === "string") return value;
    throw new TabwireError("usage", `$${name} is not set.`, "Set it, or put the text in single quotes.");
  });
}

export function draftStep({ words, assigns }: Step, variables: Variables, given: Values): Draft {
  // A variable may hold what a page said, which must not become a flag or a command. --name=$X is still a flag.
  const literal = words.flatMap((word, index) =>
    variablesIn(word).length > 0 && !/^--[\w-]+=/.test(word[0] as string) ? index : []
  );
  const inherited = assigns ? { ...given, json: false } : given;
  const draft = draftCommandLine(words.map((word) => textOf(word, variables)), inherited, new Set(literal));
  if (typeof draft === "string") throw notNested("help");
  if ("front" in draft.command) throw notNested(draft.command.name);
  return draft;
}

/** A typo on line 9 must not leave a form half filled. Values that the page has yet to give are checked later. */
export function checkSteps(steps: Step[], initial: Variables, given: Values): void {
  const variables = new Map(initial);
  const pending = new Set<string>();
  for (const step of steps) {
    atLine(step.line, () => {
      const known = !step.words.flatMap(variablesIn).some((name) => pending.has(name));
      if (!step.constant) {
        const draft = draftStep(step, variables, given);
        if (known) checked(draft);
      }
      if (!step.assigns) return;
      variables.set(step.assigns, step.constant ? textOf(step.words[0], variables) : "");
      if (step.constant && known) pending.delete(step.assigns);
      else pending.add(step.assigns);
    });
  }
}

export function atLine<T>(line: number, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw onLine(line, error);
  }
}

/** The line itself is not repeated: it may hold a password. */
export function onLine(line: number, error: unknown): TabwireError {
  const failure = toFailure(error);
  return fromFailure({ ...failure, message: `Line ${line}: ${failure.message}` });
}
