// What a running command can reach. Every way to a tab passes the grant check and the tab's queue here.

import { resolve } from "node:path";
import { requireGrant, siteOf } from "../access/grants.ts";
import { abortable, type Deadline } from "../base/deadline.ts";
import { TabwireError } from "../base/errors.ts";
import type { Step } from "../browser/act.ts";
import { type Report, report } from "../browser/report.ts";
import type { Session } from "../browser/session.ts";
import type { Sessions } from "../browser/sessions.ts";
import type { Work } from "../browser/work.ts";
import { readConfig } from "../host/config.ts";
import type { Route, TabInfo } from "../routes/route.ts";
import type { Caller, Command } from "./command.ts";
import type { Options } from "./options.ts";

const PERSON_MS = 5 * 60_000;

export class Context {
  readonly session: Session;
  /** `--reveal` was asked for, on a tab whose grant allows it. */
  revealed = false;

  constructor(
    public command: Command,
    readonly options: Options,
    readonly sessions: Sessions,
    readonly caller: Caller,
    readonly deadline: Deadline,
  ) {
    this.session = sessions.get(options.session);
  }

  route(): Promise<Route> {
    return this.sessions.routeFor(this.session, this.options, this.caller, this.deadline);
  }

  path(given: string): string {
    return resolve(this.caller.cwd, given);
  }

  /** A session without a tab takes the one that the person shared last. */
  async currentTab(): Promise<string> {
    const { session } = this;
    const route = await this.route();
    if (session.tab !== undefined) return session.tab;
    const tabs = await route.listTabs(this.deadline.signal);
    const latest = lastShared(tabs);
    // Only the extension's person hands a tab over anew. Elsewhere another tab would be a guess.
    if (session.lostTab && (!latest || route.kind !== "extension")) {
      const cause = route.kind === "extension"
        ? "The browser or its extension restarted, which ended its grants"
        : "The connection to the browser was made anew";
      throw new TabwireError(
        "no_tab",
        `${cause}, and this session's tab is lost.`,
        "Have a tab shared again, choose one with `tabwire tab`, or run `tabwire open <url>`.",
      );
    }
    if (!latest && tabs.some(({ sharedAt }) => sharedAt !== undefined)) {
      throw new TabwireError("no_tab", "Several tabs are on granted sites.", "Choose one with `tabwire tab`.");
    }
    if (!latest) {
      const sharing = route.kind === "extension";
      const hint = sharing
        ? "Ask the person to share one from the tabwire popup, or run `tabwire open <url>`."
        : "Run `tabwire open <url>`.";
      throw new TabwireError(
        "no_tab",
        sharing ? "No tab is shared." : `No tab is open${route.personal ? " on a granted site" : ""}.`,
        hint,
      );
    }
    this.sessions.holders(route).requireFree(session, latest.id);
    session.bind(latest.id);
    return latest.id;
  }

  async onTab<T>(run: (work: Work) => Promise<T>, grant = this.command.grant): Promise<T> {
    const { session, sessions, deadline, options } = this;
    const needed = options.reveal ? "full" : grant;
    if (options.readOnly && needed !== "read") throw readOnly();
    const id = await this.currentTab();
    const route = await this.route();
    const idleMs = readConfig(sessions.home).idleDetachMinutes * 60_000;
    return sessions.holders(route).using(session, id, idleMs, (tab) => {
      const checked = async (): Promise<T> => {
        deadline.step = "waiting for the page to answer";
        const held = (await route.describeTab(id, deadline.signal)).grant;
        requireGrant(held, needed, route.kind === "extension" ? undefined : sessions.home.config);
        await route.prepareTab?.(id, deadline.signal);
        this.revealed = options.reveal;
        return run({ session, tab, deadline, reveal: options.reveal, grant: options.readOnly ? "read" : held });
      };
      return this.command.concurrent ? checked() : tab.queued(deadline, checked);
    });
  }

  /** Goes on as another command, under that one's grant and the same deadline. */
  delegate(command: Command, args: Record<string, unknown>): Promise<unknown> {
    this.command = command;
    return command.run(this, command.args.parse(args));
  }

  /** Takes steps on the session's tab, and reports what followed. */
  acting(run: (work: Work) => Promise<Step | Step[]>): Promise<Report> {
    return this.onTab(async (work) => report(work, [await run(work)].flat()));
  }

  /** Asks the person for a site that is not granted yet. They have five minutes, or the caller's own timeout. */
  async ensureGranted(url: string): Promise<void> {
    const { deadline, session, caller, options } = this;
    const route = await this.route();
    if (await route.isGranted?.(url, deadline.signal) ?? true) return;
    if (siteOf(url) && route.kind === "extension") {
      caller.notice(`Waiting for the person to grant ${siteOf(url)} in the browser's tabwire window…`);
    }
    const patience = AbortSignal.timeout(options.timeout ?? PERSON_MS);
    const signal = AbortSignal.any([deadline.signal, patience]);
    await deadline.paused(() => abortable(route.requestGrant!(url, session.name, signal), signal)).catch((error) => {
      if (!patience.aborted) throw error;
      throw new TabwireError(
        "not_granted",
        `The person has not answered the request for ${siteOf(url)}.`,
        "Tell them, then try again.",
      );
    });
  }
}

/** The tab that was shared after all others, if there is just one such. */
export function lastShared(tabs: TabInfo[]): TabInfo | undefined {
  const [latest, next] = tabs.filter(({ sharedAt }) => sharedAt !== undefined).sort((a, b) =>
    b.sharedAt! - a.sharedAt!
  );
  return latest?.sharedAt === next?.sharedAt ? undefined : latest;
}

export function readOnly(): TabwireError {
  return new TabwireError(
    "not_granted",
    "This needs more than the Read grant, and --read-only is on.",
    "Only look at the page, or run without --read-only.",
  );
}
