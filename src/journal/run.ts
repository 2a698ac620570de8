// From a journal's entries to a run: numbered steps, each with what it set off. `journal show --json` prints this.

import { count } from "../base/text.ts";
import {
  type Entry,
  type FailureEntry,
  failureKey,
  FORMAT_VERSION,
  type Header,
  isExpectation,
  type StepEntry,
} from "./format.ts";

export interface Step extends Omit<StepEntry, "kind" | "at"> {
  number: number;
  at: string;
  /** The page that it led to. */
  arrived?: string;
  /** The tabs that it made the page open. */
  popups?: string[];
  /** The alerts and status texts that came up. */
  said?: string[];
}

export interface Failure extends Omit<FailureEntry, "kind" | "at" | "tab" | "site"> {
  /** The step that first set it off, or null when it came by itself. */
  step: number | null;
  stepText?: string;
  /** Every step that did. */
  steps: number[];
}

export interface Run {
  version: typeof FORMAT_VERSION;
  id: string;
  title: string;
  session: string;
  status: "open" | "ended" | "interrupted";
  start: string;
  end: string | null;
  url: string | null;
  eventCount: number;
  environment: Header["environment"] & { userAgent?: string };
  steps: Step[];
  failures: Failure[];
  /** `step` is the number of the step before it, or 0. */
  notes: { step: number; text: string }[];
  pictures: { step: number; file: string }[];
  notCaptured: string[];
}

export interface Journal {
  id: string;
  header: Header;
  entries: Entry[];
  damagedLines: number;
  /** The hub that wrote it is still running. */
  alive: boolean;
}

/** What begins this long after a step is not of its making. */
const CAUSE_MS = 30_000;
const MAX_SAID = 3;

export function toRun({ id, header, entries, damagedLines, alive }: Journal): Run {
  const steps: Step[] = [];
  const failures = new Map<string, Failure>();
  const notes: Run["notes"] = [];
  const pictures: Run["pictures"] = [];
  const gaps = new Set<string>();
  /** The last step that could set something off. */
  let cause: { step: Step; at: number } | undefined;
  // A step is written when it ends, and so after some of what it set off.
  for (
    const entry of entries.toSorted((a, b) => a.at - b.at || Number(b.kind === "step") - Number(a.kind === "step"))
  ) {
    const recent = cause && entry.at - cause.at < CAUSE_MS ? cause.step : undefined;
    if (entry.kind === "step") {
      const { kind: _, at, ...rest } = entry;
      if (supersedes(entry, steps.at(-1))) steps.pop();
      steps.push({ number: steps.length + 1, at: new Date(at).toISOString(), ...rest });
      if (!isExpectation(entry) && entry.action !== "look") cause = { step: steps.at(-1)!, at };
    } else if (entry.kind === "failure") addFailure(failures, entry, recent);
    else if (entry.kind === "page" && recent?.tab === entry.tab) recent.arrived = entry.url;
    else if (entry.kind === "popup" && recent) (recent.popups ??= []).push(entry.tab);
    else if (entry.kind === "said" && recent) recent.said = [...recent.said ?? [], entry.text].slice(-MAX_SAID);
    else if (entry.kind === "note") notes.push({ step: steps.length, text: entry.text });
    else if (entry.kind === "picture") pictures.push({ step: steps.length, file: entry.file });
    else if (entry.kind === "gap") gaps.add(entry.text);
  }
  const end = entries.findLast(({ kind }) => kind === "end");
  const status = end ? "ended" : alive ? "open" : "interrupted";
  const page = entries.find((entry) => entry.kind === "page");
  const [first] = steps;
  const url = (first?.action === "open" ? first.values?.[0] : first?.url) ?? page?.url ?? null;
  return {
    version: FORMAT_VERSION,
    id,
    title: header.title || page?.title || url || header.session,
    session: header.session,
    status,
    start: new Date(Math.min(header.at, Date.parse(first?.at) || header.at)).toISOString(),
    end: status === "open" ? null : new Date((end ?? entries.at(-1) ?? header).at).toISOString(),
    url,
    eventCount: entries.length,
    environment: { ...header.environment, userAgent: entries.find((entry) => entry.kind === "browser")?.userAgent },
    steps,
    failures: [...failures.values()],
    notes,
    pictures,
    notCaptured: [
      ...gaps,
      ...damagedLines > 0 ? [`${count(damagedLines, "damaged line")} of the journal could not be read.`] : [],
      ...status === "interrupted" ? ["The hub stopped before the session ended."] : [],
      ...steps.some(({ by }) => by === "person") ? ["The person's scrolling, hovering and dragging."] : [],
      "Bodies, headers, cookies, storage, WebSocket messages and workers' requests. Secrets read [masked].",
    ],
  };
}

/** A person types a text in several goes, and a double click begins as a click. */
function supersedes(step: StepEntry, last: Step | undefined): boolean {
  if (step.by !== "person" || last?.by !== "person" || step.tab !== last.tab || step.url !== last.url) return false;
  const continues = /^(fill fill|select select|click dblclick)$/.test(`${last.action} ${step.action}`);
  return continues && JSON.stringify(step.target) === JSON.stringify(last.target);
}

function addFailure(failures: Map<string, Failure>, entry: FailureEntry, cause: Step | undefined): void {
  const { kind: _kind, at: _at, tab: _tab, site: _site, ...facts } = entry;
  const key = failureKey(entry);
  const failure = failures.get(key) ?? { ...facts, count: 0, step: null, steps: [] };
  failures.set(key, failure);
  failure.count += entry.count;
  if (!cause || failure.steps.at(-1) === cause.number) return;
  if (failure.steps.push(cause.number) === 1) Object.assign(failure, { step: cause.number, stepText: cause.text });
}
