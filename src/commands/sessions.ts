// Sessions and the browsers that they use.

import * as z from "zod";
import { VERSION } from "../base/build.ts";
import { ignore, TabwireError } from "../base/errors.ts";
import { count } from "../base/text.ts";
import { BROWSER_NAME } from "../routes/extension_protocol.ts";
import { flag } from "./arguments.ts";
import { defineCommand } from "./command.ts";
import type { Context } from "./context.ts";

interface ListedSession {
  name: string;
  /** Null while its browser is not connected. */
  browser: string | null;
  tab: string | null;
  opened: string[];
}

function listSessions({ sessions }: Context): ListedSession[] {
  return sessions.all().map(({ name, instance, tab = null, opened }) => {
    const browser = sessions.browsers.all().find((route) => route.instance === instance)?.name ?? null;
    return { name, browser, tab, opened: Object.keys(opened) };
  });
}

function renderSession({ name, browser, tab, opened }: ListedSession): string {
  return browser === null
    ? `${name}: its browser is not connected`
    : `${name}: ${browser}, ${tab ?? "no tab"}${opened.length > 0 ? `, opened ${opened.join(" ")}` : ""}`;
}

const plain = { args: z.object({}), positionals: [], grant: "read" as const };

export const sessionCommands = [
  defineCommand({
    name: "status",
    summary: "show the connected browsers and the sessions",
    examples: ["status"],
    ...plain,
    async run(context) {
      const { sessions, options, deadline } = context;
      // A browser that is on its way back is waited for.
      await (options.connect ? context.route() : sessions.browsers.awaitPersonal(deadline));
      const browsers = await Promise.all(
        sessions.browsers.all().map(async (route) => ({
          name: route.name,
          route: route.kind,
          tabs: (await sessions.holders(route).gate.listTabs(deadline.signal, false).catch(ignore))?.length ?? 0,
        })),
      );
      return { version: VERSION, home: sessions.home.dir, browsers, sessions: listSessions(context) };
    },
    render: ({ version, home, browsers, sessions }) =>
      [
        `tabwire ${version}, home ${home}`,
        ...browsers.map(({ name, route, tabs }) => `browser ${name} (${route}): ${count(tabs, "visible tab")}`),
        ...browsers.length === 0 ? ["no browser is connected; `tabwire setup` connects yours"] : [],
        ...sessions.map((session) => `session ${renderSession(session)}`),
      ].join("\n"),
  }),
  defineCommand({
    name: "session",
    summary: "print the session's name",
    examples: ["session"],
    ...plain,
    run: ({ session }) => Promise.resolve({ session: session.name }),
    render: ({ session }) => session,
  }),
  defineCommand({
    name: "session list",
    summary: "list the sessions",
    examples: ["session list"],
    ...plain,
    run: (context) => Promise.resolve({ sessions: listSessions(context) }),
    render: ({ sessions }) => sessions.map(renderSession).join("\n") || "no session",
  }),
  defineCommand({
    name: "connect",
    summary: "give the session a running browser, as --connect does",
    examples: ["connect auto", "connect 9222"],
    args: z.object({ endpoint: z.string().min(1).describe("a port, a BiDi, debugging or WebDriver URL, or auto") }),
    positionals: ["endpoint"],
    grant: "read",
    async run({ sessions, session, options, caller, deadline }, { endpoint }) {
      return { browser: (await sessions.routeFor(session, { ...options, connect: endpoint }, caller, deadline)).name };
    },
    render: ({ browser }) => `connected to ${browser}`,
  }),
  defineCommand({
    name: "browser rename",
    summary: "name the session's browser, for --browser",
    examples: ["browser rename work --browser chrome-2"],
    args: z.object({
      name: z.string().regex(BROWSER_NAME, "use one word of up to 32 letters, digits, dots and dashes").describe(
        "the new name",
      ),
    }),
    positionals: ["name"],
    grant: "read",
    async run(context, args) {
      const name = args.name.toLowerCase();
      const route = await context.route();
      if (context.sessions.browsers.all().some((other) => other !== route && other.name === name)) {
        throw new TabwireError("usage", `The name ${name} is taken.`, "Choose another.");
      }
      await route.rename?.(name, context.deadline.signal);
      return { browser: route.name = name };
    },
    render: ({ browser }) => `this browser is now ${browser}`,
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
