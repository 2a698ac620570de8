// What the two exports in JavaScript share. Whatever came from a page or a person goes in as a string literal.

import { printable } from "../base/text.ts";
import type { TestPlan, TestStep, Value } from "./export_plan.ts";

// deno-fmt-ignore
const KEY_NAMES = [
  "Alt", "ArrowDown", "ArrowLeft", "ArrowRight", "ArrowUp", "Backspace", "Control", "ControlOrMeta", "Delete", "End",
  "Enter", "Escape", "Home", "Insert", "Meta", "PageDown", "PageUp", "Shift", "Space", "Tab",
];
// deno-fmt-ignore
const KEY_SYNONYMS = new Map(Object.entries({
  return: "Enter", esc: "Escape", del: "Delete", ctrl: "Control", option: "Alt", cmd: "Meta", command: "Meta",
  left: "ArrowLeft", up: "ArrowUp", right: "ArrowRight", down: "ArrowDown", mod: "ControlOrMeta",
}));

export function js(value: Value): string {
  if (typeof value === "string") {
    const literal = printable(JSON.stringify(value));
    const readsBetter = value.includes('"') && !/['\\]/.test(value);
    return readsBetter ? `'${literal.slice(1, -1).replaceAll('\\"', '"')}'` : literal;
  }
  return "variable" in value ? `secret(${js(value.variable)})` : `baseUrl + ${js(value.path)}`;
}

export function jsList(values: Value[]): string {
  return `[${values.map(js).join(", ")}]`;
}

/** A combination's keys, as the UI Events specification spells them. */
export function keysOf(chord: Value): string[] {
  return String(chord).split(/(?<=[^+])\+(?=.)/s).map((key, _, all) => {
    const lower = key.toLowerCase();
    if (key.length === 1) return all.length > 1 ? lower : key;
    return KEY_NAMES.find((name) => name.toLowerCase() === lower) ?? KEY_SYNONYMS.get(lower) ??
      /^(?:key|digit)(\w)$/.exec(lower)?.[1] ?? key.toUpperCase();
  });
}

/** A regular expression that matches what `tabwire expect url` does with this pattern. */
export function urlPattern(pattern: Value): string {
  if (typeof pattern !== "string") return js(pattern);
  const source = pattern.split(/(\*+)/).map((part, index) => {
    if (index % 2 === 1) return part.length > 1 || (index === 1 && pattern.startsWith("*")) ? ".*" : "[^/]*";
    return printable(part.replace(/[\\^$.+?()[\]{}|/]/g, "\\$&")).replaceAll("\n", "\\n");
  }).join("");
  return pattern.includes("*") ? `/^${source}$/` : `/${source}/`;
}

export function stepLines({ text, dialogs }: TestStep, code: string | undefined, awaits = false): string[] {
  if (code === undefined) return [`// Left out: ${printable(text)}`];
  const answers = dialogs.map(({ accept, text }) =>
    `{ accept: ${accept}${text === undefined ? "" : `, text: ${js(text)}`} }`
  );
  const start = `await step(${js(text)}, ${awaits ? "async " : ""}() =>`;
  return [
    ...answers.length > 0 ? [`answers.push(${answers.join(", ")});`] : [],
    ...start.length + code.length <= 112 ? [`${start} ${code});`] : [start, `  ${code});`],
  ];
}

export function preamble(
  { journal, baseUrl, variables, seen }: TestPlan,
  run: string,
  imports: string[],
  login?: string,
): string {
  return `// Exported from tabwire journal ${journal}. Run it with \`${run}\`.
// From the environment: ${[...variables, "optionally BASE_URL and CHROME_BIN"].join(", ")}.

${[...imports, ...login ? [`import logIn from ${js(login)};`] : []].join("\n")}

const baseUrl = process.env.BASE_URL ?? ${js(baseUrl)};
// A step fails on a server error, on an uncaught error, and on any of these, which the recorded run met.
const mustNotRecur = ${jsList(seen)};
`;
}

/** Only those that the test calls, or that these call in turn. */
export function usedHelpers(test: string, own: Record<string, string>): string {
  const helpers = Object.entries({ ...own, ...SHARED });
  const used = new Set([test]);
  for (const caller of used) {
    for (const [name, source] of helpers) if (new RegExp(`(?<![\\w.])${name}\\(`).test(caller)) used.add(source);
  }
  return helpers.map(([, source]) => used.has(source) ? `\n${source}\n` : "").join("");
}

const SHARED = {
  fold: `function fold(text) {
  return text.normalize("NFKC").replace(/\\s+/g, " ").trim().toLowerCase();
}`,
  problemLog: `function problemLog() {
  const problems = [];
  const pending = new Set();
  const note = (text, always) => (always || mustNotRecur.some((known) => text.includes(known))) && problems.push(text);
  return {
    pending,
    note,
    answered: (method, url, status) => note(\`\${method} \${new URL(url).pathname} \${status}\`, status >= 500),
    /** Takes a step, and waits up to five seconds for the requests that it sent. */
    async during(text, act) {
      pending.clear();
      await act();
      for (let quiet = 0, tries = 0; quiet < 2 && tries < 100; tries++) {
        await new Promise((resolve) => setTimeout(resolve, 50));
        quiet = pending.size === 0 ? quiet + 1 : 0;
      }
      if (problems.length > 0) throw new Error(\`The app failed after: \${text}\\n\${problems.join("\\n")}\`);
    },
  };
}`,
  secret: `function secret(name) {
  if (process.env[name] === undefined) throw new Error(\`Set \${name} in the environment.\`);
  return process.env[name];
}`,
};
