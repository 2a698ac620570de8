// Going to pages.

import * as z from "zod";
import { hasCode } from "../base/errors.ts";
import { open, parseUrl, reload, traverse } from "../browser/navigate.ts";
import type { Report } from "../browser/report.ts";
import { renderReport } from "../browser/report_text.ts";
import { flag } from "./arguments.ts";
import { defineCommand } from "./command.ts";
import type { Context } from "./context.ts";

export async function openInNewTab(context: Context, url: string, label?: string): Promise<Report> {
  const { session, deadline } = context;
  await context.ensureGranted(url);
  const id = await (await context.route()).openTab(session.name, deadline.signal);
  session.addOpened(id, label);
  session.bind(id);
  return context.acting((work) => open(work, url));
}

/** Whether the session's tab is one that it opened, and can still use. */
async function hasOwnTab(context: Context): Promise<boolean> {
  await context.route();
  const { tab, opened } = context.session;
  if (tab === undefined || !(tab in opened)) return false;
  try {
    await context.onTab((work) => work.tab.connect(work.deadline));
    return true;
  } catch (error) {
    if (hasCode(error, "no_tab", "not_granted")) return false;
    throw error;
  }
}

export const navigationCommands = [
  defineCommand({
    name: "open",
    aliases: ["goto", "navigate"],
    summary: "go to a URL, in a tab of the session's own",
    examples: ["open https://shop.example/orders", "open localhost:3000", "open https://shop.example/cart --here"],
    args: z.object({
      url: z.string().default("about:blank").describe("https:// is added when it is missing, or http:// for localhost"),
      here: flag("navigate the tab that the person shared; what they typed there is lost"),
    }),
    positionals: ["url"],
    grant: "read",
    async run(context, args) {
      const url = parseUrl(args.url);
      if (!args.here && !await hasOwnTab(context)) return openInNewTab(context, url);
      await context.ensureGranted(url, await context.currentTab());
      return context.acting((work) => open(work, url));
    },
    render: renderReport,
  }),
  ...([["back", -1], ["forward", 1]] as const).map(([name, delta]) =>
    defineCommand({
      name,
      summary: `go ${name} in the tab's history`,
      examples: [name],
      args: z.object({}),
      positionals: [],
      grant: "act",
      run: (context) => context.acting((work) => traverse(work, delta)),
      render: renderReport,
    })
  ),
  defineCommand({
    name: "reload",
    summary: "load the page again",
    examples: ["reload"],
    args: z.object({}),
    positionals: [],
    grant: "act",
    run: (context) => context.acting(reload),
    render: renderReport,
  }),
];
