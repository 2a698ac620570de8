// An action's report as text.

import { count, quote, shorten, squeeze } from "../base/text.ts";
import { pageLine } from "../snapshot/lines.ts";
import type { Changes, Report } from "./report.ts";

const MAX_LISTED = 5;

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
