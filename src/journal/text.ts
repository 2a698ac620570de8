// Journals as plain text. Whatever a page or a person wrote stays on its line.

import { MASK } from "../access/mask.ts";
import { count, quote, shorten, squeeze } from "../base/text.ts";
import type { Listed } from "./read.ts";
import type { Failure, Run, Step } from "./run.ts";
import { judge, unmetIn } from "./verdict.ts";

const BRIEF_STEPS = 25;
const BRIEF_ITEMS = 8;
const LINE_CHARS = 300;

export const FAILURE_TYPES = { request: "failed request", console: "console error", page: "page error" };

export function describeFailure({ type, method, url = "", status, message = "", line }: Failure): string {
  if (type === "request") return squeeze(`${method} ${shorten(url, LINE_CHARS)} ${status ?? message}`);
  return `${quote(message, LINE_CHARS)}${url ? ` at ${squeeze(shorten(url, LINE_CHARS))}:${line}` : ""}`;
}

/** How often, and after which steps. */
function describeCause({ count, step, stepText, steps }: Failure): string {
  const later = steps.length > 1 ? `; also ${steps.slice(1, 6).join(", ")}${steps.length > 6 ? ", …" : ""}` : "";
  const cause = step === null ? "not after any step" : `step ${step}: ${shorten(squeeze(stepText!), 120)}${later}`;
  return `${count > 1 ? `${count} times, ` : ""}${cause}`;
}

export function failureLine(failure: Failure): string {
  return `${FAILURE_TYPES[failure.type]}: ${describeFailure(failure)} (${describeCause(failure)})`;
}

/** With the row and the text that someone would need to repeat it. */
export function describeStep({ text, action, target, values = [] }: Step): string {
  const row = target && "within" in target && target.within ? ` by ${quote(target.within.text)}` : "";
  const typed = /^(fill|type|accept)$/.test(action) && values.length > 0;
  const entered = typed ? `: ${values[0] === MASK ? MASK : quote(values[0], 100)}` : "";
  return squeeze(shorten(text, LINE_CHARS) + row + entered);
}

/** What came of a step, besides failures. */
export function outcomesOf({ action, values, arrived, popups, said = [], error }: Step): string[] {
  return [
    ...arrived && !(action === "open" && arrived === values?.[0]) ? [`led to ${arrived}`] : [],
    ...popups ? [`opened ${count(popups.length, "tab")}`] : [],
    ...said.map((text) => `the page said ${quote(text)}`),
    ...error ? [`failed: ${error.message}`] : [],
  ].map((line) => shorten(squeeze(line), LINE_CHARS));
}

function stepLines(step: Step): string[] {
  return [`${step.number}. ${describeStep(step)}`, ...outcomesOf(step).map((line) => `   ${line}`)];
}

export function describeEnvironment({ environment, steps }: Run): string {
  const { browser, userAgent, route, system, tabwire } = environment;
  const version = /(Edg|Firefox)\/\d+/.exec(userAgent ?? "")?.[0] ?? /Chrome\/\d+/.exec(userAgent ?? "")?.[0];
  const by = [...new Set(steps.map(({ by }) => by === "person" ? "a person" : "commands"))].join(" and ");
  const how = [route, version ?? []].flat().join(", ");
  return squeeze(`${browser} (${how}), ${system}, tabwire ${tabwire}${by && `; steps by ${by}`}`);
}

function heading({ id, title, status, start }: Run): string {
  return `journal ${id} ${quote(title, 120)}, ${status}, begun ${start}`;
}

function section(title: string, lines: string[], max = Infinity): string[] {
  const more = lines.length > max ? [`(shortened: ${lines.length - max} more)`] : [];
  return lines.length > 0 ? ["", `${title}:`, ...lines.slice(0, max).map((line) => `- ${line}`), ...more] : [];
}

function noteLines({ notes }: Run): string[] {
  return notes.map(({ step, text }) => `${quote(text, 2 * LINE_CHARS)}${step > 0 ? ` (after step ${step})` : ""}`);
}

export function renderList({ sessions, shortened }: { sessions: Listed[]; shortened?: string }): string {
  const lines = sessions.map((one) =>
    "title" in one
      ? `${one.id} ${quote(one.title, 80)} [${one.status}, session ${squeeze(one.session)}, ${
        count(one.eventCount, "event")
      }, ${count(one.failureCount, "failure")}]`
      : `${one.id} [${one.status}]`
  );
  return [...lines, ...shortened ? [shortened] : []].join("\n") || "no journal";
}

export function renderRun(run: Run & { shortened?: string }): string {
  return [
    heading(run),
    describeEnvironment(run),
    "",
    ...run.steps.flatMap(stepLines),
    ...section("Failures", run.failures.map(failureLine)),
    ...section("Notes", noteLines(run)),
    ...section("Not captured", run.notCaptured.map(squeeze)),
    ...run.shortened ? ["", run.shortened] : [],
  ].join("\n");
}

/** What someone who is to fix the app needs, and no more. */
export function renderBrief(run: Run): string {
  const { steps, failures } = run;
  const { verdict, reason } = judge(run);
  const firstBad = Math.min(unmetIn(steps)?.number ?? Infinity, ...failures.flatMap(({ step }) => step ?? []));
  const leading = steps.slice(0, firstBad).filter(({ action, error }) => action !== "look" || error);
  const earlier = leading.length - BRIEF_STEPS;
  const later = steps.length - firstBad;
  const listed = (requests: boolean): string[] =>
    failures.filter(({ type }) => (type === "request") === requests).map((failure) =>
      `${failure.type === "page" ? "uncaught " : ""}${describeFailure(failure)} (${describeCause(failure)})`
    );
  return [
    heading(run),
    `${verdict}: ${shorten(squeeze(reason), LINE_CHARS)}`,
    `URL: ${shorten(squeeze(run.url ?? "none"), LINE_CHARS)}`,
    "",
    later >= 0 ? "Steps up to the first failure:" : "Steps:",
    ...earlier > 0 ? [`(shortened: ${count(earlier, "earlier step")})`] : [],
    ...leading.slice(-BRIEF_STEPS).flatMap(stepLines),
    ...later > 0 ? [`(shortened: ${count(later, "later step")})`] : [],
    ...section("Failed requests", listed(true), BRIEF_ITEMS),
    ...section("Console errors", listed(false), BRIEF_ITEMS),
    ...section("Notes", noteLines(run), BRIEF_ITEMS),
    "",
    `Environment: ${describeEnvironment(run)}`,
    ...section("Not captured", run.notCaptured.map(squeeze), BRIEF_ITEMS),
  ].join("\n");
}
