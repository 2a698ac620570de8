// From a run to the steps of a test, whatever its language: tabs, dialogs, addresses and secrets are settled here.

import { MASK } from "../access/mask.ts";
import { siteOf } from "../access/grants.ts";
import { TabwireError } from "../base/errors.ts";
import { shorten, squeeze } from "../base/text.ts";
import { type Action, isExpectation, type Target } from "./format.ts";
import type { Run, Step } from "./run.ts";

/** A text as it is, one from the environment, or an address under the base URL. */
export type Value = string | { variable: string } | { path: string };

export interface TestStep {
  /** One line. */
  text: string;
  /** `tab` goes to the tab of that number, counted from 0 in the order of opening. */
  action: Exclude<Action, "accept" | "dismiss" | "look" | "other"> | "new tab" | "tab" | "left out";
  target?: Target;
  goal?: Target;
  values: Value[];
  not?: boolean;
  /** The answers to the dialogs that it raises. */
  dialogs: { accept: boolean; text?: Value }[];
  /** Its place among the tabs, and a pattern for its address. */
  tab?: { number: number; pattern: string };
}

export interface TestPlan {
  title: string;
  journal: string;
  baseUrl: string;
  steps: TestStep[];
  variables: string[];
  /** Besides server errors and uncaught errors, the test fails on a failure that holds one of these. */
  seen: string[];
}

const NEEDS_TARGET = /^(\w*click|hover|focus|(un)?check|fill|type|select|upload|drag|expect (value|state|count))$/;

export function planTest(run: Run, baseUrl?: string): TestPlan {
  const site = run.steps.map(startOf).map((url) => siteOf(url ?? "")).find(Boolean);
  if (!site) {
    const hint = "Choose another from `tabwire journal list`.";
    throw new TabwireError("failed", `Journal ${run.id} has no step on a web site.`, hint);
  }
  const planner = new Planner(run, site);
  for (const step of run.steps) planner.add(step);
  const seen = run.failures.flatMap(({ type, method, url, status, message }) => {
    if (type === "request") return status && status < 500 ? `${method} ${pathOf(url!)} ${status}` : [];
    return type === "console" && message!.split(/\n|\[masked]/)[0].slice(0, 80).trim() || [];
  });
  return {
    title: squeeze(run.title),
    journal: run.id,
    baseUrl: (baseUrl ?? site).replace(/\/+$/, ""),
    steps: planner.steps,
    variables: [...planner.fields.keys()],
    seen: [...new Set(seen)],
  };
}

function startOf({ action, values, url }: Step): string | undefined {
  return action === "open" ? values?.[0] : url;
}

function pathOf(url: string): string {
  return URL.canParse(url) ? new URL(url).pathname : url;
}

/** Matches that path on any host, and with other numbers in it. */
function patternOf(path: string): string {
  return `**${path.replace(/[^/?&=#]*(\d|\[masked])[^/?&#]*/g, "*")}`;
}

class Planner {
  readonly steps: TestStep[] = [];
  #tabs: string[] = [];
  #current?: string;
  /** The field that each variable stands for. */
  readonly fields = new Map<string, string>();

  constructor(private readonly run: Run, private readonly site: string) {}

  add(step: Step): void {
    const { action, target, goal, not, error, values = [] } = step;
    if (action === "look" || (error && action === "other")) return;
    if (action === "accept" || action === "dismiss") {
      const text = values[0] === undefined ? undefined : this.#value(values[0], "answer");
      this.steps.findLast(({ action }) => !action.startsWith("expect"))?.dialogs.push({
        accept: action === "accept",
        text,
      });
      return;
    }
    const lost = (NEEDS_TARGET.test(action) && !target) || (action === "drag" && !goal) ||
      JSON.stringify([target, goal]).includes(MASK);
    if (action === "other" || lost) return this.#push(step.text, "left out");
    // Of several tries at one expectation, the last counts.
    if (error && isExpectation(step) && this.run.steps.slice(step.number).some(({ text }) => text === step.text)) {
      return;
    }
    this.#enterTab(step);
    const name = target && "css" in target
      ? target.name ?? /="([^"]+)"]$|#([\w-]+)$/.exec(target.css.at(-1)!)?.[0]
      : "";
    const planned = values.map((value) => action === "open" ? this.#address(value) : this.#value(value, name ?? ""));
    if (action === "expect url" && typeof planned[0] === "string") {
      planned[0] = planned[0].replace(this.site, planned[0].includes("*") ? "**" : "") || "/";
    }
    this.#push(step.text.replace(`opened ${this.site}`, "opened "), action, { target, goal, not, values: planned });
    this.#tabs.push(...(step.popups ?? []).filter((tab) => !this.#tabs.includes(tab)));
    this.#expectArrival(step);
  }

  /** Where a step that failed led is not where it should. */
  #expectArrival({ number, action, url, arrived }: Step): void {
    if (!arrived || action === "open" || !siteOf(arrived) || pathOf(arrived) === pathOf(url ?? "")) return;
    if (this.run.failures.some(({ steps }) => steps.includes(number))) return;
    this.#push(`arrived at ${pathOf(arrived)}`, "expect url", { values: [`${patternOf(pathOf(arrived))}*`] });
  }

  #enterTab(step: Step): void {
    const { tab = "", action, url } = step;
    if (tab === this.#current) return;
    const number = this.#tabs.indexOf(tab);
    if (number >= 0) {
      this.#push("went to another tab", "tab", {
        tab: { number, pattern: patternOf(url?.slice(siteOf(url)?.length) ?? "") },
      });
    } else {
      if (this.#tabs.push(tab) > 1) this.#push("opened a new tab", "new tab");
      if (action !== "open" && url) this.#push(`began on ${pathOf(url)}`, "open", { values: [this.#address(url)] });
    }
    this.#current = tab;
  }

  #push(text: string, action: TestStep["action"], rest: Partial<TestStep> = {}): void {
    this.steps.push({ text: shorten(squeeze(text), 100), action, values: [], dialogs: [], ...rest });
  }

  #address(url: string): Value {
    const onSite = url.startsWith(`${this.site}/`) && !url.includes(MASK);
    return onSite ? { path: url.slice(this.site.length) } : this.#value(url, "secret url");
  }

  /** A secret is named after its field. The same field gets the same variable. */
  #value(text: string, field: string): Value {
    if (!text.includes(MASK)) return text;
    const words = field.toUpperCase().replace(/[^A-Z0-9]+/g, "_").replace(/^_|_$/g, "");
    let variable = `TEST_${words || "SECRET"}`;
    for (let suffix = 2; this.fields.has(variable) && this.fields.get(variable) !== field; suffix++) {
      variable = `TEST_${words || "SECRET"}_${suffix}`;
    }
    this.fields.set(variable, field);
    return { variable };
  }
}
