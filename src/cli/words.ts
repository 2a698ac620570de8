// Splits a script's line into words, with a shell's quotes and variables and none of its operators.
// Unlike in a shell, #save is a selector and C:\Users a path, which is why no shell parser does this.

import { TabwireError } from "../base/errors.ts";

export type Word = (string | { variable: string })[];

const PIECE = /([ \t\u00a0]+)|'([^']*)'|"((?:[^"\\]|\\.)*)"|((?:[^ \t\u00a0'"\\]|\\[ '"$]?)+)/sy;
const BARE = /\\([ '"$])|\$([A-Za-z_]\w*)|\$\{([A-Za-z_]\w*)\}|(\$[({])/g;
const QUOTED = /\\([\\"$])|\$([A-Za-z_]\w*)|\$\{([A-Za-z_]\w*)\}|(\$[({])/g;

export function splitWords(line: string): Word[] {
  const words: Word[] = [];
  let word: Word | undefined;
  for (let at = 0; at < line.length; at = PIECE.lastIndex) {
    PIECE.lastIndex = at;
    const match = PIECE.exec(line);
    if (!match) throw new TabwireError("usage", `A ${line[at]} is not closed.`, `Close it, or write \\${line[at]}.`);
    const [, space, single, double, bare] = match;
    if (space) {
      word = undefined;
      continue;
    }
    if (!word && bare === "#") break;
    if (!word && /^[“”„‘’]/.test(bare ?? "")) {
      throw new TabwireError("usage", "A word starts with a curly quote.", 'Use straight quotes: "…".');
    }
    if (!word) words.push(word = []);
    word.push(...single !== undefined ? [single] : withVariables(double ?? bare, bare ? BARE : QUOTED));
  }
  return words;
}

function withVariables(text: string, special: RegExp): Word {
  const parts: Word = [];
  let at = 0;
  for (const { 0: all, 1: escaped, 2: plain, 3: braced, 4: unknown, index } of text.matchAll(special)) {
    if (unknown) {
      const hint = "Write $NAME or ${NAME}, NAME=$(command) on a line of its own, or \\$ for a dollar sign.";
      throw new TabwireError("usage", `This use of ${unknown} is not understood.`, hint);
    }
    parts.push(text.slice(at, index), escaped ?? { variable: plain ?? braced });
    at = index + all.length;
  }
  return [...parts, text.slice(at)];
}

export function variablesIn(word: Word): string[] {
  return word.flatMap((part) => typeof part === "string" ? [] : part.variable);
}

export function expand(word: Word, valueOf: (variable: string) => string): string {
  return word.map((part) => typeof part === "string" ? part : valueOf(part.variable)).join("");
}
