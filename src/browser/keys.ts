// Key names, as people write them, to the code points that WebDriver gives them.

import { TabwireError } from "../base/errors.ts";
import { quote } from "../base/text.ts";

const CODES: Record<string, number> = {
  backspace: 0xe003,
  tab: 0xe004,
  enter: 0xe006,
  shift: 0xe008,
  control: 0xe009,
  alt: 0xe00a,
  pause: 0xe00b,
  escape: 0xe00c,
  space: 0x20,
  pageup: 0xe00e,
  pagedown: 0xe00f,
  end: 0xe010,
  home: 0xe011,
  arrowleft: 0xe012,
  arrowup: 0xe013,
  arrowright: 0xe014,
  arrowdown: 0xe015,
  insert: 0xe016,
  delete: 0xe017,
  meta: 0xe03d,
  ...Object.fromEntries(Array.from({ length: 12 }, (_, index) => [`f${index + 1}`, 0xe031 + index])),
};

const MOD = process.platform === "darwin" ? "meta" : "control";

// deno-fmt-ignore
const SYNONYMS: Record<string, string> = {
  return: "enter", esc: "escape", del: "delete", ctrl: "control", option: "alt", cmd: "meta", command: "meta",
  left: "arrowleft", up: "arrowup", right: "arrowright", down: "arrowdown", mod: MOD, controlormeta: MOD,
};

export function graphemes(text: string): string[] {
  return Array.from(new Intl.Segmenter().segment(text), ({ segment }) => segment);
}

export function keyFor(name: string): string {
  if (graphemes(name).length === 1) return name;
  const lower = name.toLowerCase();
  const known = Object.hasOwn(SYNONYMS, lower) ? SYNONYMS[lower] : lower;
  if (Object.hasOwn(CODES, known)) return String.fromCodePoint(CODES[known]);
  const single = /^(?:key([a-z])|digit(\d))$/.exec(lower);
  if (single) return single[1] ?? single[2];
  throw new TabwireError(
    "usage",
    `Unknown key ${quote(name, 30)}.`,
    "Use a character or a name such as Enter, Tab, Escape, ArrowDown or Control+a; `type` enters text.",
  );
}

/** `Control+Shift+a`, or `Control++`. */
export function parseChord(chord: string): string[] {
  const keys = chord.split(/(?<=[^+])\+(?=.)/s).map(keyFor);
  if (!keys.slice(0, -1).every(isModifier)) {
    throw new TabwireError(
      "usage",
      `In ${quote(chord, 30)}, a key before the last is no modifier.`,
      "Press keys one after another with `tabwire keyboard press`.",
    );
  }
  // People write Control+A for the A key, not for a capital.
  return keys.length > 1 ? keys.map((key) => /^[A-Z]$/.test(key) ? key.toLowerCase() : key) : keys;
}

export function isModifier(key: string): boolean {
  return ["shift", "control", "alt", "meta"].map(keyFor).includes(key);
}

/** The name of the key by which these keys could work a control, if any. With Alt, a character is an access key. */
export function workingKey(keys: string[], held: Iterable<string>): string | undefined {
  const has = (pattern: RegExp): boolean => keys.some((key) => pattern.test(key));
  if (has(/[\r\n\ue006\ue007]/)) return "Enter";
  if (has(/[ \ue00d]/)) return "Space";
  if (has(/[\ue017\ue05d]/)) return "Delete";
  return [...keys, ...held].some((key) => /[\ue00a\ue052]/.test(key))
    ? keys.findLast((key) => /^\w$/.test(key))
    : undefined;
}

/** Whether pressing this character enters it and does nothing else. A key holds one code point. */
export function isTypable(grapheme: string): boolean {
  return /^[^\p{Cc}\p{Co}]$/u.test(grapheme);
}
