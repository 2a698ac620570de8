// What an action reports: where the tab is now, what failed, and the lines that changed.

import { count, quote, shorten, squeeze } from "../base/text.ts";
import { BUDGET_TEXT_CHARS, fitLines } from "../snapshot/budget.ts";
import { diffLines } from "../snapshot/diff.ts";
import { type Line, pageLine, renderLines } from "../snapshot/lines.ts";
import type { Identity } from "../snapshot/tree.ts";
import { Frame, unlessGone } from "./frame.ts";
import type { FailedRequest } from "./requests.ts";
import type { Dialog, Download } from "./tab_log.ts";
import type { View } from "./view.ts";
import type { Work } from "./work.ts";

const CHANGE_TOKENS = 600;
const NEW_PAGE_TOKENS = 1000;
const MAX_LISTED = 5;

export interface Changes {
  /** New or changed snapshot lines. */
  new: string[];
  /** Refs that no longer work, or failing those the text that went away. */
  gone: string[];
  /** There are new lines that did not fit. */
  more: boolean;
}

export interface Report extends Changes {
  /** What was done, a line for each step. */
  action: string;
  url: string;
  title: string;
  /** The URL or the document is another than before. */
  navigated: boolean;
  notes: string[];
  dialog?: Omit<Dialog, "context">;
  tabs: { tabId: string; url?: string }[];
  downloads: Download[];
  failures: (FailedRequest & { count: number })[];
  errors: string[];
  /** Requests that have no answer yet. */
  pending: { method: string; url: string }[];
}

export function printLines(
  { session, tab }: Work,
  view: View,
  lines: readonly Line[],
  maxChars = BUDGET_TEXT_CHARS,
): string[] {
  return renderLines(lines, (identity) => session.refs.issue(tab.id, view.sighting(identity)), maxChars);
}

/** Without a `before`, or on another document, everything is new. */
export async function changesBetween(
  work: Work,
  before: View | undefined,
  after: View,
  tokens?: number,
): Promise<Changes> {
  if (!before || before.places[0].document !== after.places[0].document) {
    const shown = fitLines(after.lines, tokens ?? NEW_PAGE_TOKENS);
    return {
      new: printLines(work, after, shown),
      gone: [],
      more: shown.length < after.lines.length || !after.complete,
    };
  }
  const keyOf = (identity: Identity): string =>
    `${(after.placeOf(identity) ?? before.placeOf(identity))!.document} ${identity.id}`;
  const { added, removed } = diffLines(before.lines, after.lines, keyOf);
  const { refs } = work.session;
  const old = removed.flatMap(({ node: { identity } }) =>
    identity && refs.shownAs(before.placeOf(identity)!, identity) || []
  );
  const shown = fitLines(added, tokens ?? CHANGE_TOKENS);
  const lines = printLines(work, after, shown);

  const present = new Map(
    after.lines.flatMap(({ node: { identity } }) => identity ? [[keyOf(identity), identity]] as const : []),
  );
  let gone = old.filter(({ identity: { id, role, name, where }, place }) => {
    const now = present.get(`${place.document} ${id}`);
    return !now || now.role !== role || now.name !== name || now.where !== where;
  });
  if (!after.complete) {
    // What merely left the stretch that is read is not gone.
    const kept = await Promise.all(after.places.map((place) => {
      const ids = gone.filter((entry) => entry.place.document === place.document).map(({ identity }) => identity.id);
      return ids.length > 0 ? new Frame(work, place).call("stillShown", { ids }).catch(unlessGone) : undefined;
    }));
    const unseen = new Set(
      kept.flatMap((ids = [], index) => ids.map((id) => `${after.places[index].document} ${id}`)).filter((key) =>
        !present.has(key)
      ),
    );
    gone = gone.filter(({ identity, place }) => !unseen.has(`${place.document} ${identity.id}`));
  }
  const texts = added.length > 0
    ? []
    : removed.flatMap(({ node }) => node.value ?? node.name ?? []).slice(0, 3).map((text) => quote(text, 60));
  return { new: lines, gone: gone.length > 0 ? gone.map(({ ref }) => ref) : texts, more: shown.length < added.length };
}

export function foldFailures(failures: FailedRequest[]): Report["failures"] {
  const folded = new Map<string, Report["failures"][number]>();
  for (const failure of failures) {
    const key = `${failure.method} ${failure.url.split("?")[0]} ${failure.status ?? failure.error}`;
    folded.set(key, { ...failure, count: (folded.get(key)?.count ?? 0) + 1 });
  }
  return [...folded.values()];
}

export function renderChanges(changes: Changes, heading = true): string[] {
  return [
    ...changes.new.length > 0 && heading ? ["new:"] : [],
    ...changes.new,
    ...changes.more ? ["… and more: tabwire snapshot"] : [],
    ...changes.gone.length > 0 ? [`gone: ${joinRefs(changes.gone)}`] : [],
  ];
}

/** Three or more refs in a row become a range. */
function joinRefs(refs: string[]): string {
  const runs: string[][] = [];
  for (const ref of refs) {
    if (ref === `e${Number(runs.at(-1)?.at(-1)?.slice(1)) + 1}`) runs.at(-1)!.push(ref);
    else runs.push([ref]);
  }
  return shorten(runs.flatMap((run) => run.length > 2 ? `${run[0]}-${run.at(-1)}` : run).join(", "), 200);
}

export function renderReport(report: Report): string {
  const { dialog } = report;
  const origin = URL.canParse(report.url) ? new URL(report.url).origin : "";
  const address = (url: string): string => shorten(url.startsWith(`${origin}/`) ? url.slice(origin.length) : url, 160);
  const listed = <T>(label: string, items: T[], show: (item: T) => string): string[] => [
    ...items.slice(0, MAX_LISTED).map((item) => `${label}: ${squeeze(show(item))}`),
    ...items.length > MAX_LISTED ? [`${label}: ${count(items.length - MAX_LISTED, "other")}`] : [],
  ];
  return [
    report.action,
    ...listed("note", report.notes, String),
    ...listed(
      "failed",
      report.failures,
      ({ method, url, status, error, count }) =>
        `${method} ${address(url)} ${status ?? error}${count > 1 ? ` (${count} times)` : ""}`,
    ),
    ...listed("error", report.errors, (text) => shorten(text, 200)),
    ...listed("pending", report.pending, ({ method, url }) => `${method} ${address(url)}`),
    ...listed(
      "new tab",
      report.tabs,
      ({ tabId, url }) => `${tabId} ${url === undefined ? "(site not granted)" : shorten(url, 160)}`,
    ),
    ...listed("download", report.downloads, ({ name, state, path }) => `${quote(name)} ${path ?? state}`),
    ...dialog
      ? [`dialog: ${dialog.type} ${quote(dialog.message, 1000)}; answer with tabwire dialog accept or dismiss`]
      : [],
    ...report.navigated ? [pageLine(report.title, report.url)] : [],
    ...renderChanges(report, !report.navigated),
  ].join("\n");
}
