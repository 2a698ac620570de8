// What an action reports: where the tab is now, what failed, and the lines that changed.

import { hasCode, ignore } from "../base/errors.ts";
import { quote } from "../base/text.ts";
import { BUDGET_TEXT_CHARS, fitLines } from "../snapshot/budget.ts";
import { diffLines } from "../snapshot/diff.ts";
import { type Line, renderLines } from "../snapshot/lines.ts";
import type { Identity } from "../snapshot/tree.ts";
import type { Step } from "./act.ts";
import { Frame, unlessGone } from "./frame.ts";
import type { FailedRequest } from "./requests.ts";
import type { Dialog, Download } from "./tab_log.ts";
import { View } from "./view.ts";
import type { Work } from "./work.ts";

const CHANGE_TOKENS = 600;
const NEW_PAGE_TOKENS = 1000;
const NEW_TAB_MS = 1000;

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
  for (const entry of gone) refs.retire(entry);
  const texts = added.length > 0
    ? []
    : removed.flatMap(({ node }) => node.value ?? node.name ?? []).slice(0, 3).map((text) => quote(text, 60));
  return { new: lines, gone: gone.length > 0 ? gone.map(({ ref }) => ref) : texts, more: shown.length < added.length };
}

function foldFailures(failures: FailedRequest[]): Report["failures"] {
  const folded = new Map<string, Report["failures"][number]>();
  for (const failure of failures) {
    const key = `${failure.method} ${failure.url.split("?")[0]} ${failure.status ?? failure.error}`;
    folded.set(key, { ...failure, count: (folded.get(key)?.count ?? 0) + 1 });
  }
  return [...folded.values()];
}

/** A new tab is blank for a moment, so its address is worth a short wait. */
async function describeNewTabs({ tab: { gate }, deadline }: Work, ids: string[]): Promise<Report["tabs"]> {
  let tabs: Report["tabs"] = [];
  for await (const _ of ids.length > 0 ? deadline.attempts(NEW_TAB_MS) : []) {
    const listed = await gate.listTabs(deadline.signal, false).catch(ignore);
    tabs = ids.map((tabId) => ({ tabId, url: listed?.find(({ id }) => id === tabId)?.url }));
    if (tabs.every(({ url }) => url !== "" && url !== "about:blank")) break;
  }
  return tabs;
}

export async function report(work: Work, steps: Step[]): Promise<Report> {
  const { session: { told }, tab, deadline } = work;
  const before = told.get(tab.id);
  const notes = steps.flatMap((step) => step.lost ? [...step.notes, step.lost.message] : step.notes);
  deadline.step = "reading the page for the report";
  const after = steps.at(-1)!.lost ? undefined : await View.take(work, { nearby: true }).catch((error) => {
    if (hasCode(error, "no_tab", "not_granted")) notes.push(error.message);
    else if (!hasCode(error, "dialog_open")) throw error;
    return undefined;
  });
  if (after) told.set(tab.id, after);
  const changes = after ? await changesBetween(work, before, after) : { new: [], gone: [], more: false };
  const { failures, errors, tabs, downloads } = tab.log.takeNews();
  const { context: _, ...dialog } = tab.log.dialog ?? {};
  return {
    action: steps.map(({ summary }) => summary).join("\n"),
    url: (after ?? before)?.url ?? "",
    title: (after ?? before)?.title ?? "",
    navigated: after !== undefined &&
      (after.url !== before?.url || after.places[0].document !== before.places[0].document),
    notes,
    dialog: tab.log.dialog && dialog as Report["dialog"],
    tabs: await describeNewTabs(work, tabs),
    downloads,
    failures: foldFailures(failures),
    errors: [...new Set(errors)],
    pending: steps.at(-1)!.pending,
    ...changes,
  };
}
