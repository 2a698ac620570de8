// Pass, fail or blocked: what a run's evidence says, and what to do about it.

import { count } from "../base/text.ts";
import { isExpectation } from "./format.ts";
import type { Run, Step } from "./run.ts";

export const VERDICTS = ["pass", "fail", "blocked"] as const;

export interface Judgement {
  verdict: (typeof VERDICTS)[number];
  reason: string;
  next: string;
}

/** These say that the app misbehaved. The other errors say that the step could not be taken. */
const APP_AT_FAULT = /^(unmet|rejected|no_change)$/;

/** An expectation that was not met, not even when it was tried again. */
export function unmetIn(steps: Step[]): Step | undefined {
  const lastTries = new Map(steps.filter(isExpectation).map((step) => [step.text, step]));
  return [...lastTries.values()].find(({ error }) => error?.code === "unmet" || error?.code === "timeout");
}

export function judge({ id, steps, failures }: Run): Judgement {
  const last = steps.findLast(({ action, error }) => action !== "look" || error);
  const broken = unmetIn(steps) ?? (APP_AT_FAULT.test(last?.error?.code ?? "") ? last : undefined);
  const fix = `Give \`tabwire journal brief ${id}\` to whoever fixes it. ` +
    `\`tabwire journal export ${id}\` writes a test that fails until then.`;
  if (broken) return { verdict: "fail", reason: `Step ${broken.number}: ${broken.error!.message}`, next: fix };
  if (last?.error) {
    return { verdict: "blocked", reason: `Step ${last.number}: ${last.error.message}`, next: last.error.hint };
  }
  if (failures.length > 0) {
    const first = failures.find(({ step }) => step !== null);
    const where = first ? `, first at step ${first.step}: ${first.stepText}` : "";
    return { verdict: "fail", reason: `The app had ${count(failures.length, "failure")}${where}.`, next: fix };
  }
  if (!last) return { verdict: "blocked", reason: "No step was taken.", next: "Record the run again." };
  const met = steps.filter((step) => isExpectation(step) && !step.error).length;
  return {
    verdict: "pass",
    reason: `Nothing failed, ${met > 0 ? `with ${count(met, "expectation")} met` : "but no outcome was checked"}.`,
    next: `${met > 0 ? "" : "Check the outcome with `tabwire expect`. "}` +
      `\`tabwire journal export ${id}\` keeps the run as a test.`,
  };
}
