// Page text made fit for one line of output.

/** Controls, line separators and direction overrides: what could forge a line or command a terminal. */
// deno-lint-ignore no-control-regex
const UNPRINTABLE = /[\u0000-\u0008\u000b-\u001f\u007f-\u009f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;

/** Unprintable characters become `\uXXXX`, which keeps JSON valid and equal. Tabs and newlines stay. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

export function squeeze(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

export function shorten(text: string, max: number): string {
  return text.length <= max ? text : text.slice(0, max - 1).replace(/[\ud800-\udbff]$/, "") + "…";
}

export function quote(text: string, max = Infinity): string {
  return JSON.stringify(shorten(text, max));
}

/** The form in which people compare text: case, width and spacing do not matter. */
export function fold(text: string): string {
  return squeeze(text.normalize("NFKC")).toLowerCase();
}

export function differOnlyInDigits(a: string, b: string): boolean {
  return a.replace(/\d+/g, "0") === b.replace(/\d+/g, "0");
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}
