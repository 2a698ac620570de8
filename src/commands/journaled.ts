// Which commands are steps of a journal, and what is kept of each so that a test can repeat it.

import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { MASK } from "../access/mask.ts";
import type { Failure } from "../base/errors.ts";
import { quote } from "../base/text.ts";
import { promptAnswer } from "../browser/deeds.ts";
import { graphemes } from "../browser/keys.ts";
import { parseUrl } from "../browser/navigate.ts";
import type { Report } from "../browser/report.ts";
import { type Aimed, type Move, toAimed, Trail } from "../browser/trail.ts";
import type { Action, Entry, StepEntry } from "../journal/format.ts";
import type { Context } from "./context.ts";

// deno-lint-ignore no-explicit-any
type Args = Record<string, any>;
type Kept = Pick<StepEntry, "action" | "values" | "not">;

const LOOKS = /^(scroll|scrollintoview|highlight|screenshot)$/;
/** These are steps although they send no input. Nothing of their arguments is kept: it may be a credential. */
const OPAQUE = /^(eval|cookies (set|clear)|network (un)?route|tab close|handoff)$/;
const DID: Record<string, string> = {
  screenshot: "took a screenshot",
  handoff: "handed the tab to the person, and got it back",
  eval: "ran a script",
};
const SAID = /^\s*- (?:alert|status)\b[^:]*: (.+)/;

function isJudging(name: string): boolean {
  return name === "wait" || name.startsWith("expect ");
}

/** Text from standard input is taken for a secret. */
function textIn({ text, more = [], stdin }: Args, index = 0): string[] {
  return [index > 0 ? more[2 * index - 1] : stdin ? MASK : text];
}

/** `index` counts the inputs of a command that sends several. */
function keptOf(name: string, args: Args, index: number, move?: Move): Kept {
  switch (name) {
    case "open":
    case "tab new":
      return { action: "open", values: [parseUrl(args.url)] };
    case "click":
    case "download":
      return {
        action: args.newTab || args.button === "middle" ? "other" : args.button === "right" ? "rightclick" : "click",
      };
    case "fill":
      return { action: "fill", values: textIn(args, index) };
    case "type":
    case "keyboard type":
    case "keyboard inserttext":
      return { action: "type", values: textIn(args) };
    case "select":
      // A list that the page draws itself is worked by clicks.
      return move?.guard === "click" ? { action: "click" } : { action: "select", values: args.values ?? [args.text] };
    case "upload":
      return { action: "upload", values: args.files.map((file: string) => basename(file)) };
    case "press":
      return { action: "press", values: [args.key] };
    case "keyboard press":
      return { action: "press", values: [args.keys[index % args.keys.length]] };
    case "set viewport":
      return { action: "viewport", values: [String(args.width), String(args.height)] };
    case "dialog accept":
    case "dialog dismiss":
      return { action: name.split(" ")[1] as Action };
    case "wait":
      if (args.text) return { action: "expect text", values: [args.text], not: args.state === "hidden" || undefined };
      if (args.url) return { action: "expect url", values: [args.url] };
      return namedBy(name, args) ? { action: "expect state", values: [args.state ?? "visible"] } : { action: "look" };
    case "expect no-failures":
      return { action: "look" };
  }
  if (isJudging(name)) {
    const value = args.text ?? args.pattern ?? args.value ?? args.state ?? args.count;
    return { action: name as Action, values: [String(value)], not: args.not || undefined };
  }
  const plain = /^(back|forward|reload|dblclick|hover|focus|check|uncheck|drag)$/.test(name);
  return { action: plain ? name as Action : LOOKS.test(name) ? "look" : "other" };
}

/** The target that a command names without sending input to it. */
function namedBy(name: string, { target, selector, to, in: within }: Args): string | undefined {
  if (name === "drag") return to;
  return isJudging(name) && !/^\d+$/.test(target ?? "") ? within ?? target ?? selector : undefined;
}

export function trailFor({ name }: { name: string }, args: Args): Trail {
  return new Trail(/^(open|tab new|handoff)$/.test(name), namedBy(name, args));
}

/** Writes what a command did, before its reply leaves. `outcome` holds its data or its failure. */
export async function journalCommand(
  context: Context,
  args: Args,
  { data, failure }: { data?: unknown; failure?: Failure },
): Promise<void> {
  const { trail, session, session: { journal }, command: { name }, caller, options, sessions } = context;
  trail.leave();
  const { route } = session;
  const report = typeof (data as Report)?.action === "string" ? data as Report : undefined;
  const isStep = report || isJudging(name) || OPAQUE.test(name) || name === "screenshot" ||
    (failure && (context.command.grant !== "read" || /^(open|tab new)$/.test(name)));
  if (!isStep || !route || failure?.code === "usage") return;
  if (sessions.holders(route).gate.handedOver.has(session.tab ?? "")) return;

  const entries: Entry[] = options.reveal
    ? [stepOf(context, { action: "other", text: `ran ${name} with --reveal${failure ? ", which failed" : ""}` })]
    : stepsOf(context, args, data, failure, await trail.aside ?? {});
  const [at, tab] = [Date.now(), trail.work?.tab.id];
  if (report?.navigated && !options.reveal) {
    entries.push({ kind: "page", at, tab: tab!, url: report.url, title: report.title });
  }
  for (const { tabId } of report?.tabs ?? []) entries.push({ kind: "popup", at, tab: tabId });
  session.recording?.flush();
  // What follows `record stop` to judge or show its outcome belongs to that recording.
  const judges = (isJudging(name) || name === "screenshot") && !journal.isOpen && journal.endedRecording;
  if (!(judges && journal.amend(entries))) journal.write(route, entries);
  if (name === "screenshot" && data && !options.reveal) {
    const { path } = data as { path: string };
    const isJpeg = args.format ? args.format === "jpeg" : /\.jpe?g$/i.test(path);
    journal.addPicture(() => readFileSync(path), isJpeg ? "jpeg" : "png", trail.url);
  }
  const complaint = journal.takeComplaint();
  if (complaint) caller.notice(complaint);
}

function stepOf({ trail: { at, work, url } }: Context, told: Partial<StepEntry> & Kept & { text: string }): StepEntry {
  return { kind: "step", at, by: "agent", tab: work?.tab.id, url, ...told };
}

function stepsOf(context: Context, args: Args, data: unknown, failure: Failure | undefined, aside: Aimed): StepEntry[] {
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
  const { action, new: lines = [], navigated } = data as Partial<Report>;
  if (steps.length === 0) {
    const kept = keptOf(name, args, 0);
    if (kept.action === "accept") kept.values = promptAnswer(session, action!.replace(/"$/, ""), args.text);
    const text = kept.action === "open" ? `opened ${kept.values![0]}` : action;
    steps.push(stepOf(context, { ...kept, text: text ?? DID[name] ?? `ran ${name}` }));
  }
  const said = navigated ? [] : lines.flatMap((line) => SAID.exec(line)?.[1] ?? []).slice(0, 3);
  if (said.length > 0) steps.at(-1)!.said = said;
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
  const { command: { name }, trail } = context;
  const judged = !failure || /^(unmet|timeout)$/.test(failure.code);
  const error = failure && errorOf(failure);
  if (kept.action === "look" || !judged) return stepOf(context, { action: "look", text: `ran ${name}`, error });
  const values = secret && kept.action !== "expect state" ? [MASK] : kept.values!;
  const what = `${kept.not ? "not " : ""}${kept.action.replace("expect", "the")} ${quote(values[0], 120)}`;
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
  const opens = /^(open|tab new)$/.test(name);
  // An address is kept only when its site was reached, and so is granted.
  const url = opens && failure.code === "navigation_failed" ? parseUrl(args.url) : undefined;
  const { target } = toAimed(move?.locators ?? []);
  const named = target && "css" in target && target.name ? ` ${target.role} ${quote(target.name)}` : "";
  // A click that changed nothing may be the very bug, so a test repeats it.
  const repeats = failure.code === "no_change" && /^(dbl)?click$/.test(name) && target;
  return stepOf(context, {
    at: move?.at ?? trail.at,
    ...repeats ? { ...keptOf(name, args, 0), target } : { action: "other" },
    text: `tried to ${opens ? `open ${url ?? "a page"}` : name}${named}`,
    error: errorOf(failure, opens || args.stdin),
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
