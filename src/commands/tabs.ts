// Tabs and sessions.

import * as z from "zod";
import { TabwireError } from "../base/errors.ts";
import { count, quote, shorten } from "../base/text.ts";
import { parseUrl } from "../browser/navigate.ts";
import { renderReport } from "../browser/report.ts";
import { flag } from "./arguments.ts";
import { defineCommand } from "./command.ts";
import type { Context } from "./context.ts";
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
}

const tab = z.string().min(1).describe("an id such as t2, or a label");

async function listTabs(context: Context): Promise<ListedTab[]> {
  const tabs = await (await context.route()).listTabs(context.deadline.signal);
  const { session } = context;
  const current = session.tab ??
    tabs.filter(({ sharedAt }) => sharedAt).sort((a, b) => b.sharedAt! - a.sharedAt!)[0]?.id;
  return tabs.map(({ id, title, url, grant, sharedAt }) => ({
    tabId: id,
    label: session.opened[id] ?? null,
    title,
    url,
    active: id === current,
    grant,
    shared: sharedAt !== undefined,
  }));
}

async function findTab(context: Context, name: string): Promise<ListedTab> {
  const found = (await listTabs(context)).find(({ tabId, label }) =>
    name === tabId || name === label || `t${name}` === tabId
  );
  if (found) return found;
  throw new TabwireError("no_tab", `There is no tab ${quote(name, 40)}.`, "Run `tabwire tab` for the list.");
}

function renderTab({ tabId, label, title, url, active, grant, shared }: ListedTab): string {
  return `${active ? "*" : " "} ${tabId} ${quote(title, 80)} ${shorten(url, 200)} [${
    [label, shared && "shared", grant].filter(Boolean).join(", ")
  }]`;
}

export const tabCommands = [
  defineCommand({
    name: "tab",
    aliases: ["tab list", "tab switch"],
    summary: "list the tabs that tabwire may see, or switch to one",
    examples: ["tab", "tab t2"],
    args: z.object({ tab: tab.optional() }),
    positionals: ["tab"],
    grant: "read",
    async run(context, { tab }) {
      if (tab === undefined) return { tabs: await listTabs(context) };
      const found = await findTab(context, tab);
      context.session.bind(found.tabId);
      return { tabs: [{ ...found, active: true }] };
    },
    render: ({ tabs }) => tabs.map(renderTab).join("\n") || "no tab is shared or open",
  }),
  defineCommand({
    name: "tab new",
    summary: "open a tab in the background and switch to it",
    examples: ["tab new https://shop.example/orders --label orders"],
    args: z.object({
      url: z.string().default("about:blank").describe("what to open"),
      label: z.string().regex(
        /^(?!(t?\d+|new|list|close|switch)$)[\p{L}\p{N}_.-]{1,40}$/u,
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
  defineCommand({
    name: "close",
    aliases: ["quit", "exit"],
    summary: "end the session: close what it opened, and let go of shared tabs",
    examples: ["close", "close --all"],
    args: z.object({ all: flag("end every session") }),
    positionals: [],
    grant: "read",
    async run({ session, sessions, deadline }, { all }) {
      const closed = await Promise.all((all ? sessions.all() : [session]).map((one) => sessions.close(one, deadline)));
      return { closedTabs: closed.reduce((sum, tabs) => sum + tabs, 0) };
    },
    render: ({ closedTabs }) => `closed ${count(closedTabs, "tab")}`,
  }),
];
