// Which commands are steps of a journal, and the entries that each leaves there.

import { readFileSync } from "node:fs";
import { MASK } from "../access/mask.ts";
import { type Failure, messageOf } from "../base/errors.ts";
import { quote } from "../base/text.ts";
import { promptAnswer } from "../browser/deeds.ts";
import { graphemes } from "../browser/keys.ts";
import { parseUrl } from "../browser/navigate.ts";
import type { Report } from "../browser/report.ts";
import { type Aimed, type Move, toAimed, Trail } from "../browser/trail.ts";
import type { Entry, StepEntry } from "../journal/format.ts";
import type { Context } from "./context.ts";
import { type Args, isJudging, type Kept, keptOf, namedBy } from "./kept.ts";

interface Outcome {
  data?: unknown;
  failure?: Failure;
}

const OPENS = /^(open|tab new)$/;
/** These are steps although they return no report. */
const QUIET = /^(screenshot|handoff|eval|cookies (set|clear)|network (un)?route|tab close)$/;
const DID: Record<string, string> = {
  screenshot: "took a screenshot",
  handoff: "handed the tab to the person, and got it back",
  eval: "ran a script",
};
const SAID = /^\s*- (?:alert|status)\b[^:]*: (.+)/;

export function trailFor({ name }: { name: string }, args: Args): Trail {
  return new Trail(OPENS.test(name) || name === "handoff", namedBy(name, args));
}

/** Writes what a command did, before its reply leaves. Whatever goes wrong here, the command's outcome stands. */
export async function journalCommand(context: Context, args: Args, outcome: Outcome): Promise<void> {
  const { trail, session: { journal }, caller } = context;
  trail.leave();
  if (!isStep(context, args, outcome)) return;
  const complaint = await write(context, args, outcome)
    .then(() => journal.takeComplaint(), (error) => `This step is not in the journal: ${messageOf(error)}`);
  if (complaint) caller.notice(complaint);
}

function reportIn({ data }: Outcome): Report | undefined {
  return typeof (data as Report)?.action === "string" ? data as Report : undefined;
}

function isStep({ command: { name, grant }, session, sessions }: Context, args: Args, outcome: Outcome): boolean {
  const { failure } = outcome;
  if (!session.route || failure?.code === "usage") return false;
  if (sessions.holders(session.route).gate.handedOver.has(session.tab ?? "")) return false;
  if (name === "storage") return args.action !== "get";
  const acts = grant === "act" || OPENS.test(name) || (name === "find" && (args.action ?? "text") !== "text");
  return isJudging(name) || QUIET.test(name) || (failure ? acts : reportIn(outcome) !== undefined);
}

async function write(context: Context, args: Args, outcome: Outcome): Promise<void> {
  const { trail, session: { journal, recording, route }, command: { name }, options: { reveal } } = context;
  const entries = reveal
    ? [
      stepOf(context, { action: "other", text: `ran ${name} with --reveal${outcome.failure ? ", which failed" : ""}` }),
    ]
    : [...stepsOf(context, args, outcome, await trail.aside ?? {}), ...aftermathOf(context, reportIn(outcome))];
  recording?.flush();
  // What follows `record stop` to judge or show its outcome belongs to that recording.
  const judges = (isJudging(name) || name === "screenshot") && journal.endedRecording;
  if (!(judges && journal.amend(entries))) journal.write(route!, entries);
  if (name !== "screenshot" || outcome.failure || reveal) return;
  const { path } = outcome.data as { path: string };
  const isJpeg = args.format ? args.format === "jpeg" : /\.jpe?g$/i.test(path);
  journal.addPicture(() => readFileSync(path), isJpeg ? "jpeg" : "png", trail.url);
}

function aftermathOf({ trail }: Context, report: Report | undefined): Entry[] {
  if (!report) return [];
  const { navigated, url, title, tabs } = report;
  // The next step may begin within this millisecond.
  const at = Math.max(trail.moves.at(-1)?.at ?? trail.at, Date.now() - 1);
  const said = navigated ? [] : report.new.flatMap((line) => SAID.exec(line)?.[1] ?? []).slice(0, 3);
  return [
    ...navigated ? [{ kind: "page", at, tab: trail.work!.tab.id, url, title } as const] : [],
    ...tabs.map(({ tabId }): Entry => ({ kind: "popup", at, tab: tabId })),
    ...said.map((text): Entry => ({ kind: "said", at, text })),
  ];
}

function stepOf({ trail: { at, work, url } }: Context, told: Partial<StepEntry> & Kept & { text: string }): StepEntry {
  return { kind: "step", at, by: "agent", tab: work?.tab.id, url, ...told };
}

function stepsOf(context: Context, args: Args, { data, failure }: Outcome, aside: Aimed): StepEntry[] {
  const { command: { name }, trail, session } = context;
  if (isJudging(name)) return [judgementOf(context, keptOf(name, args, 0), aside, failure)];
  // The click that opens a file picker is part of giving it files.
  const moves = trail.moves.filter(({ summary, guard }) => summary && !(name === "upload" && guard));
  const steps = moves.map((move, index) =>
    stepOf(context, {
      at: move.at,
      ...withoutSecrets(name, move.summary!, keptOf(name, args, index, move), toAimed(move.locators)),
      goal: aside.target,
    })
  );
  if (failure) {
    const last = trail.moves.at(-1);
    return [...steps, failedStep(context, args, failure, last?.summary ? undefined : last)];
  }
  const { action } = data as Partial<Report>;
  if (steps.length === 0) {
    const kept = keptOf(name, args, 0);
    if (kept.action === "accept") kept.values = promptAnswer(session, action!.replace(/"$/, ""), args.text);
    const text = kept.action === "open" ? `opened ${kept.values![0]}` : action;
    steps.push(stepOf(context, { ...kept, text: text ?? DID[name] ?? `ran ${name}` }));
  }
  return steps;
}

function withoutSecrets(name: string, summary: string, kept: Kept, { target, secret }: Aimed): Kept & { text: string } {
  const { action, values } = kept;
  // Without a locator, nothing says that the field is not secret.
  const hidden = secret || !target;
  const key = /^key(down|up)$/.test(name) || (action === "press" && graphemes(values![0]).length === 1);
  if (hidden && key) return { action: "other", text: "pressed a key in a secret field" };
  const typed = action === "fill" || action === "type";
  // A summary may go on to tell what the field made of the text.
  const text = typed && (hidden || values![0] === MASK) ? summary.replace(/, reformatted to .*/s, "") : summary;
  return { ...kept, ...typed && hidden && { values: [MASK] }, ...target && { target }, text };
}

function judgementOf(context: Context, kept: Kept, { target, secret }: Aimed, failure?: Failure): StepEntry {
  const { command: { name }, trail, session: { masker } } = context;
  const judged = !failure || /^(unmet|timeout)$/.test(failure.code);
  const error = failure && errorOf(failure);
  if (kept.action === "look" || !judged) return stepOf(context, { action: "look", text: `ran ${name}`, error });
  const values = secret && kept.action !== "expect state" ? [MASK] : kept.values!;
  const what = `${kept.not ? "not " : ""}${kept.action.replace("expect", "the")} ${quote(masker.text(values[0]), 120)}`;
  const where = target &&
    ("selector" in target
      ? quote(target.selector, 80)
      : `${target.role ?? "element"}${target.name ? ` ${quote(target.name)}` : ""}`);
  // An element that cannot be found again must not turn into the whole page.
  const action = trail.aside && !target ? "other" : kept.action;
  return stepOf(context, {
    ...kept,
    action,
    values,
    target,
    text: `expected ${what}${where ? ` of ${where}` : ""}`,
    error,
  });
}

function failedStep(context: Context, args: Args, failure: Failure, move?: Move): StepEntry {
  const { command: { name }, trail } = context;
  const opens = OPENS.test(name);
  // An address is kept only when its site was reached, and so is granted.
  const url = opens && failure.code === "navigation_failed" ? parseUrl(args.url) : undefined;
  const { target, secret } = toAimed(move?.locators ?? []);
  const named = target && "css" in target && target.name ? ` ${target.role} ${quote(target.name)}` : "";
  // A click that changed nothing may be the very bug, so a test repeats it.
  const repeats = failure.code === "no_change" && /^(dbl)?click$/.test(name) && target;
  return stepOf(context, {
    at: move?.at ?? trail.at,
    ...repeats ? { ...keptOf(name, args, 0), target } : { action: "other" },
    text: `tried to ${opens ? `open ${url ?? "a page"}` : name}${named}`,
    error: errorOf(failure, opens || secret || args.stdin),
  });
}

/** `wary` says that the message may name a site that is not granted, or repeat a secret. */
function errorOf({ code, message, hint }: Failure, wary = false): StepEntry["error"] {
  if (code === "not_granted") {
    return { code, message: "The person has not allowed this.", hint: "Grant or approve it, then run the step again." };
  }
  const unsafe = code === "script_error" || (wary && code !== "navigation_failed");
  return { code, message: unsafe ? `It failed (${code}).` : message, hint };
}
