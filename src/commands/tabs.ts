// Tabs and sessions.

import * as z from "zod";
import { TabwireError } from "../base/errors.ts";
import { fold, quote, shorten } from "../base/text.ts";
import { matchesUrl } from "../base/url_pattern.ts";
import { parseUrl } from "../browser/navigate.ts";
import { renderReport } from "../browser/report_text.ts";
import { flag } from "./arguments.ts";
import { defineCommand } from "./command.ts";
import { type Context, lastShared } from "./context.ts";
import { openInNewTab } from "./navigation.ts";

interface ListedTab {
  tabId: string;
  label: string | null;
  title: string;
  url: string;
  active: boolean;
  grant: string;
  /** The person's own tab, which `close` leaves open. */
  shared: boolean;
  /** The session that holds it. */
  session: string | null;
}

const tab = z.string().min(1).describe("an id such as t2, or a label");

const switching = {
  take: flag("take it from the session that holds it"),
  raise: flag("bring it to the front; needs the act grant"),
};

async function listTabs(context: Context): Promise<ListedTab[]> {
  const route = await context.route();
  const tabs = await (await context.gate()).listTabs(context.deadline.signal);
  const { session } = context;
  const current = session.tab ?? lastShared(tabs)?.id;
  return tabs.map(({ id, title, url, grant, sharedAt }) => ({
    tabId: id,
    label: session.opened[id] ?? null,
    title,
    url,
    active: id === current,
    grant,
    shared: sharedAt !== undefined,
    session: context.sessions.holders(route).holderOf(id)?.name ?? null,
  }));
}

async function switchTo(
  context: Context,
  found: ListedTab,
  { take, raise }: { take: boolean; raise: boolean },
): Promise<{ tabs: ListedTab[] }> {
  const { session, sessions, deadline } = context;
  const route = await context.route();
  if (take) sessions.holders(route).take(session, found.tabId);
  else sessions.holders(route).requireFree(session, found.tabId);
  session.bind(found.tabId);
  // Through onTab, so that the session now holds it.
  await context.onTab(
    () => raise ? route.raiseTab(found.tabId, deadline.signal) : Promise.resolve(),
    raise ? "act" : "read",
  );
  return { tabs: [{ ...found, active: true, session: session.name }] };
}

async function findTab(context: Context, name: string): Promise<ListedTab> {
  const found = (await listTabs(context)).find(({ tabId, label }) =>
    name === tabId || name === label || `t${name}` === tabId
  );
  if (found) return found;
  throw new TabwireError("no_tab", `There is no tab ${quote(name, 40)}.`, "Run `tabwire tab` for the list.");
}

function renderTab({ tabId, label, title, url, active, grant, shared, session }: ListedTab): string {
  return `${active ? "*" : " "} ${tabId} ${quote(title, 80)} ${shorten(url, 200)} [${
    [label, shared && "shared", grant, !active && session && `session ${session}`].filter(Boolean).join(", ")
  }]`;
}

function renderTabs({ tabs }: { tabs: ListedTab[] }): string {
  return tabs.map(renderTab).join("\n") || "no tab is shared or open";
}

export const tabCommands = [
  defineCommand({
    name: "tab",
    aliases: ["tab list", "tab switch"],
    summary: "list the tabs that tabwire may see, or switch to one",
    examples: ["tab", "tab t2", "tab t2 --take --raise"],
    args: z.object({ tab: tab.optional(), ...switching }),
    positionals: ["tab"],
    grant: "read",
    concurrent: true,
    async run(context, args) {
      if (args.tab === undefined && !args.raise && !args.take) return { tabs: await listTabs(context) };
      return switchTo(context, await findTab(context, args.tab ?? await context.currentTab()), args);
    },
    render: renderTabs,
  }),
  defineCommand({
    name: "tab find",
    summary: "switch to the one tab whose URL or title matches",
    examples: ["tab find /billing", 'tab find "Orders"'],
    args: z.object({ text: z.string().min(1).describe("a part of the URL or title, or a URL pattern"), ...switching }),
    positionals: ["text"],
    grant: "read",
    concurrent: true,
    async run(context, args) {
      const found = (await listTabs(context)).filter(({ url, title }) =>
        matchesUrl(args.text, url) || fold(title).includes(fold(args.text))
      );
      if (found.length === 1) return switchTo(context, found[0], args);
      if (found.length === 0) {
        throw new TabwireError("no_tab", `No tab matches ${quote(args.text, 80)}.`, "Run `tabwire tab` for the list.");
      }
      throw new TabwireError(
        "ambiguous",
        `${found.length} tabs match ${quote(args.text, 80)}.`,
        "Choose one with `tabwire tab <id>`.",
        found.map(renderTab),
      );
    },
    render: renderTabs,
  }),
  defineCommand({
    name: "tab new",
    summary: "open a tab in the background and switch to it",
    examples: ["tab new https://shop.example/orders --label orders"],
    args: z.object({
      url: z.string().default("about:blank").describe("what to open"),
      label: z.string().regex(
        /^(?!(t?\d+|new|list|close|switch|find)$)[\p{L}\p{N}_.-]{1,40}$/u,
        "use one word that is not an id or a command",
      ).optional().describe("a name for the tab"),
    }),
    positionals: ["url"],
    grant: "read",
    async run(context, { url, label }) {
      const address = parseUrl(url);
      if (label && (await listTabs(context)).some((tab) => tab.label === label)) {
        throw new TabwireError("usage", `The label ${label} is taken.`, "Choose another.");
      }
      return { ...await openInNewTab(context, address, label), tabId: context.session.tab };
    },
    render: renderReport,
  }),
  defineCommand({
    name: "tab close",
    summary: "close a tab that this session opened",
    examples: ["tab close", "tab close t2"],
    args: z.object({ tab: tab.optional() }),
    positionals: ["tab"],
    grant: "read",
    async run(context, { tab }) {
      const { session, sessions, deadline } = context;
      const route = await context.route();
      // A tab of ours that has left the granted sites is not listed, and can still be closed.
      const id = tab === undefined
        ? await context.currentTab()
        : Object.hasOwn(session.opened, tab)
        ? tab
        : (await findTab(context, tab)).tabId;
      if (route.personal && !(id in session.opened)) {
        throw new TabwireError(
          "not_granted",
          `Tab ${id} was not opened by this session.`,
          "`tabwire close` lets go of it without closing it.",
        );
      }
      await sessions.closeTab(session, route, id, deadline);
      return { closed: id };
    },
    render: ({ closed }) => `closed ${closed}`,
  }),
];
