// A script for `tabwire run`. Whatever came from a page or a person goes in as one quoted word.

import { printable } from "../base/text.ts";
import type { TestPlan, TestStep, Value } from "./export_plan.ts";
import type { Target } from "./format.ts";

/** A word cannot hold a line break; only the text of a field has one that matters. */
export function word(value: Value): string {
  if (typeof value !== "string") return "variable" in value ? `$${value.variable}` : `$\{BASE_URL}${word(value.path)}`;
  if (/^[\w@%+:,./][\w@%+:,./-]*$/.test(value)) return value;
  return `"${printable(value.replace(/[\\"$]/g, "\\$&").replaceAll("\n", " "))}"`;
}

/** `login` is the text of a script that comes first. */
export function toTabwire({ journal, title, baseUrl, variables, steps, seen }: TestPlan, login?: string): string {
  const check = line("expect no-failures", [], seen);
  return [
    `# ${printable(title)}`,
    `# Exported from tabwire journal ${journal}. Run it with \`tabwire --launch chromium run FILE\`.`,
    ...variables.length > 0 ? [`# From the environment: ${variables.join(", ")}.`] : [],
    "",
    "# Without this line, BASE_URL comes from the environment or the command line.",
    `BASE_URL=${word(baseUrl)}`,
    ...login ? ["", login.trim()] : [],
    "",
    ...steps.flatMap((step, index) => [
      ...checksBefore(steps, index) ? [check] : [],
      ...linesOf(step),
      ...step.dialogs.map(({ accept, text }) =>
        line(`dialog ${accept ? "accept" : "dismiss"}`, [], text === undefined ? [] : [text])
      ),
    ]),
    check,
    "close",
    "",
  ].join("\n");
}

/** A failure says more than the text that it keeps away. Each tab has its own, but a popup may have closed itself. */
function checksBefore(steps: TestStep[], index: number): boolean {
  const { action } = steps[index];
  if (action === "expect text") return !steps[index - 1]?.action.startsWith("expect");
  const entered = steps.slice(0, index).findLast(({ action }) => action.endsWith("tab"));
  return action.endsWith("tab") && !entered?.tab?.number;
}

function line(command: string, flags: string[], values: Value[]): string {
  const dashed = values.some((value) => typeof value === "string" && value.startsWith("-"));
  return [command, ...dashed ? [...flags, "--", ...values.map(word)] : [...values.map(word), ...flags]].join(" ");
}

function selectorOf(target: Target): string {
  return "selector" in target ? target.selector : target.css.at(-1) ?? `text=${target.name}`;
}

/** `find` goes by role and name. It cannot look within a row, which takes the selector. */
function onElement(action: string, target: Target, values: Value[] = []): string {
  if ("selector" in target || !target.role || target.within || values.length > 1) {
    return line(action, [], [selectorOf(target), ...values]);
  }
  return line(`find role ${word(target.role)} ${action}`, [`--name=${word(target.name ?? "")}`, "--exact"], values);
}

function linesOf({ text, action, target, goal, values, not, tab }: TestStep): string[] {
  const negation = not ? ["--not"] : [];
  switch (action) {
    case "left out":
      return [`# Left out: ${printable(text)}`];
    case "new tab":
      return ["tab new"];
    case "tab":
      return [line("tab find", [], [tab!.pattern])];
    case "open":
    case "back":
    case "forward":
    case "reload":
      return [line(action, [], values)];
    case "viewport":
      return [line("set viewport", [], values)];
    case "click":
    case "dblclick":
      // A person's click need not change anything, which `find` cannot allow for.
      return [
        target && "css" in target && target.role
          ? onElement(action, target)
          : `${onElement(action, target!)} --allow-no-change`,
      ];
    case "rightclick":
      return [line("click", ["--button right", "--allow-no-change"], [selectorOf(target!)])];
    case "fill":
    case "type": {
      const [first, ...rest] = typeof values[0] === "string" ? values[0].split(/\r?\n/) : values;
      const more = rest.flatMap((row) => ["press Shift+Enter", ...row ? [line("keyboard inserttext", [], [row])] : []]);
      return [onElement(action, target!, [first]), ...more];
    }
    case "press":
      return [
        ...target && !/^(body|html)$/.test(selectorOf(target)) ? [onElement("focus", target)] : [],
        line("press", ["--allow-no-change"], values),
      ];
    case "upload":
    case "drag":
      return [line(action, [], [selectorOf(target!), ...goal ? [selectorOf(goal)] : values])];
    case "expect text":
      return [line(action, [...target ? [`--in=${word(selectorOf(target))}`] : [], ...negation], values)];
    case "expect url":
    case "expect title":
    case "expect value":
    case "expect state":
    case "expect count":
      return [line(action, negation, [...target ? [selectorOf(target)] : [], ...values])];
    default:
      return [onElement(action, target!, values)];
  }
}
