// Seeing the page: as a tree with refs, or as Markdown.

import * as z from "zod";
import { TabwireError } from "../base/errors.ts";
import { count, quote } from "../base/text.ts";
import { changesBetween, printLines } from "../browser/report.ts";
import { renderChanges } from "../browser/report_text.ts";
import { readTarget } from "../browser/targets.ts";
import { View, type ViewOptions } from "../browser/view.ts";
import type { Work } from "../browser/work.ts";
import { BUDGET_TEXT_CHARS, fitLines, SNAPSHOT_TOKENS } from "../snapshot/budget.ts";
import { type Line, pageLine } from "../snapshot/lines.ts";
import { toMarkdown } from "../snapshot/markdown.ts";
import { interactiveLines, matchingLines, shallowLines } from "../snapshot/select.ts";
import { flag, target } from "./arguments.ts";
import { defineCommand } from "./command.ts";

const snapshotArgs = z.object({
  all: flag("lift the budget of about 4,000 tokens"),
  interactive: flag("keep only controls, headings, alerts and status text"),
  find: z.string().trim().min(1, "it is empty").optional().describe(
    "show what holds this text, with its context and a ref",
  ),
  selector: target.optional().describe("show only this ref or selector"),
  depth: z.number().int().min(1).optional().describe("show only this many levels"),
  urls: flag("show where links lead"),
  delta: flag("show what changed since the last snapshot"),
  compact: flag("accepted from other tools; snapshots are always compact"),
});

type SnapshotArgs = z.output<typeof snapshotArgs>;

function look(work: Work, scope: string | undefined, options: ViewOptions): Promise<View> {
  work.deadline.step = "reading the page";
  if (scope === undefined) return View.take(work, options);
  return readTarget(work, scope, ({ frame, identity }) => View.of(frame, { ...options, scope: identity.id }));
}

function filterLines(view: View, { find, interactive, depth }: SnapshotArgs): Line[] {
  let lines = find === undefined ? view.lines : matchingLines(view.lines);
  if (interactive) lines = interactiveLines(lines);
  return depth === undefined ? lines : shallowLines(lines, depth);
}

function leftOut(view: View, offered: Line[], shown: Line[]): string[] {
  const long =
    shown.filter(({ node }) => Math.max(node.value?.length ?? 0, node.name?.length ?? 0) > BUDGET_TEXT_CHARS).length;
  const unread = Object.entries(view.skipped).filter(([, elements]) => elements > 0).map(([side]) => side);
  const parts = [
    ...shown.length < offered.length ? [count(offered.length - shown.length, "line")] : [],
    ...unread.length > 0 ? [`the page far ${unread.join(" and ")}`] : [],
    ...long > 0 ? [`the end of ${count(long, "long text")}`] : [],
  ];
  return parts.length > 0
    ? [`… left out: ${parts.join(", ")}. Get more with snapshot --find TEXT, -s TARGET or --all, or scroll.`]
    : [];
}

async function takeSnapshot(work: Work, args: SnapshotArgs): Promise<{ view: View; body: string[]; shown: Line[] }> {
  const { session: { told, snapshots }, tab: { id } } = work;
  const { all, find, urls, selector, delta } = args;
  const whole = selector === undefined && find === undefined;
  if (delta && !whole) throw new TabwireError("usage", "--delta compares whole pages.", "Leave out -s and --find.");
  const previous = delta ? snapshots.get(id) : undefined;
  const view = await look(
    work,
    selector,
    previous?.options ?? { nearby: !all && find === undefined, find, urls, reveal: work.reveal, thorough: true },
  );
  if (whole && !work.reveal) {
    snapshots.set(id, view);
    if (view.options.nearby && !view.options.urls) told.set(id, view);
    else told.delete(id);
  }
  if (previous?.places[0].document === view.places[0].document) {
    const changes = renderChanges(await changesBetween(work, previous, view, all ? Infinity : SNAPSHOT_TOKENS));
    return { view, shown: [], body: changes.length > 0 ? changes : ["no change"] };
  }
  const offered = filterLines(view, args);
  const shown = all ? offered : fitLines(offered, SNAPSHOT_TOKENS);
  const nothing = find !== undefined && !offered.some(({ node }) => node.role !== "note")
    ? [`nothing matches ${quote(find, 80)}`]
    : [];
  return {
    view,
    shown,
    body: [
      ...printLines(work, view, shown, all ? Infinity : undefined),
      ...nothing,
      ...all ? [] : leftOut(view, offered, shown),
    ],
  };
}

export const snapshotCommands = [
  defineCommand({
    name: "snapshot",
    summary: "show the page as a tree with refs, frames included",
    examples: ["snapshot", "snapshot -i", 'snapshot --find "Invoice 1042"', "snapshot -s e12 --all"],
    args: snapshotArgs,
    positionals: [],
    short: { interactive: "i", selector: "s", depth: "d", urls: "u", compact: "c" },
    grant: "read",
    run: (context, args) =>
      context.onTab(async (work) => {
        const { view, body, shown } = await takeSnapshot(work, args);
        const named = context.options.json ? shown.filter(({ node }) => node.identity) : [];
        const refs = named.map((
          { node: { role, name = "", identity } },
        ) => [work.session.refs.issue(work.tab.id, view.sighting(identity!)), { role, name }]);
        return {
          snapshot: [pageLine(view.title, view.url), ...body].join("\n"),
          origin: view.url,
          title: view.title,
          refs: Object.fromEntries(refs),
        };
      }),
    render: ({ snapshot }) => snapshot,
  }),
  defineCommand({
    name: "read",
    summary: "give the page, or a part of it, as Markdown",
    examples: ["read", "read main"],
    args: z.object({ target: target.optional() }),
    positionals: ["target"],
    grant: "read",
    run: (context, { target }) =>
      context.onTab(async (work) => {
        const { nodes, title, url } = await look(work, target, { prose: true, reveal: work.reveal });
        return { markdown: toMarkdown(nodes), title, url };
      }),
    render: ({ markdown }) => markdown,
  }),
];
