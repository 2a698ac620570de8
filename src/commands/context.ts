// What a running command can reach. Every way to a tab passes the grant check and the tab's queue here.

import { type Level, LEVELS, ruleFor, siteOf } from "../access/grants.ts";
import type { Deadline } from "../base/deadline.ts";
import { TabwireError } from "../base/errors.ts";
import { Interrupted, type Step } from "../browser/act.ts";
import { Person } from "../browser/person.ts";
import { type Report, report } from "../browser/report.ts";
import { renderChanges } from "../browser/report_text.ts";
import type { Session } from "../browser/session.ts";
import type { Sessions } from "../browser/sessions.ts";
import { handedOver } from "../browser/tab.ts";
import type { Trail } from "../browser/trail.ts";
import type { Work } from "../browser/work.ts";
import { readConfig } from "../host/config.ts";
import { resolveEitherSide } from "../host/wsl.ts";
import type { Gate } from "../routes/gate.ts";
import type { Route, TabInfo } from "../routes/route.ts";
import type { Caller, Command } from "./command.ts";
import type { Options } from "./options.ts";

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
    readonly trail: Trail,
  ) {
    this.session = sessions.get(options.session);
  }

  route(): Promise<Route> {
    return this.sessions.routeFor(this.session, this.options, this.caller, this.deadline);
  }

  async gate(): Promise<Gate> {
    return this.sessions.holders(await this.route()).gate;
  }

  async person(): Promise<Person> {
    return new Person(await this.route(), this.session, this.caller, this.deadline, this.options.timeout);
  }

  path(given: string): string {
    return resolveEitherSide(this.caller.cwd, given);
  }

  /** A session without a tab takes the one that the person shared last. */
  async currentTab(): Promise<string> {
    const { session } = this;
    const route = await this.route();
    if (session.tab !== undefined) return session.tab;
    const tabs = await (await this.gate()).listTabs(this.deadline.signal);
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

  onTab<T>(run: (work: Work) => Promise<T>, grant = this.command.grant): Promise<T> {
    return this.inTurnOnTab(async (work) => {
      const { tab, tab: { gate, route, id }, deadline } = work;
      deadline.step = "waiting for the page to answer";
      const url = tab.url || (await gate.describeTab(id, deadline.signal)).url;
      gate.require(url, id, work.needs);
      this.trail.admit(url);
      await route.prepareTab?.(id, deadline.signal);
      this.revealed = work.reveal;
      return run(work);
    }, grant);
  }

  /** Like `onTab`, but also on a tab that has left the granted sites. The gate still stands before its page. */
  async inTurnOnTab<T>(run: (work: Work) => Promise<T>, grant = this.command.grant): Promise<T> {
    const { session, sessions, deadline, options: { reveal, readOnly: onlyReading } } = this;
    const needs = reveal ? "full" : grant;
    if (onlyReading && needs !== "read") throw readOnly();
    const id = await this.currentTab();
    const person = await this.person();
    const idleMs = readConfig(sessions.home).idleDetachMinutes * 60_000;
    return sessions.holders(await this.route()).using(session, id, idleMs, (tab) => {
      if (tab.handedOver) throw handedOver(id);
      const start = (): Promise<T> => run(this.trail.enter({ session, tab, deadline, person, reveal, needs }));
      return this.command.concurrent ? tab.alongside(deadline, start) : tab.queued(deadline, start);
    });
  }

  /** Goes on as another command, under that one's grant and the same deadline. */
  delegate(command: Command, args: Record<string, unknown>): Promise<unknown> {
    this.command = command;
    return command.run(this, command.args.parse(args));
  }

  /** Takes steps on the session's tab, and reports what followed. */
  acting(run: (work: Work) => Promise<Step | Step[]>): Promise<Report> {
    return this.onTab(async (work) => {
      const steps = await run(work).catch(async (error) => {
        if (!(error instanceof Interrupted)) throw error;
        const changes = renderChanges(await report(work, [{ summary: "", notes: [], pending: [] }]));
        throw new TabwireError(error.code, error.message, error.hint, changes);
      });
      return report(work, [steps].flat());
    });
  }

  /** Asks the person for a site that is not granted yet. With `tab`, a grant for that tab alone will do. */
  async ensureGranted(url: string, tab?: string): Promise<void> {
    const { session: { answers }, sessions: { home } } = this;
    const gate = await this.gate();
    if (gate.grantFor(url, tab)) return;
    const site = siteOf(url);
    const refusal = (cause: string, hint: string): TabwireError => new TabwireError("not_granted", cause, hint);
    if (!site) throw refusal("Only http and https sites can be granted.", "Use --launch chromium for other URLs.");
    if (ruleFor(readConfig(home).allow, url) === "deny") {
      throw refusal(`${home.config} denies ${site}.`, "Go on without that site, or talk to the person.");
    }
    const answer = answers.get(site) ?? await (await this.person()).ask({ kind: "site", site });
    if (LEVELS.includes(answer as Level)) gate.remember(site, answer as Level);
    if (gate.grantFor(url, tab)) return;
    if (answer === "unreachable") {
      throw refusal(
        `${site} is not granted.`,
        `Ask the person to put {"allow": {"${site}": "act"}} in ${home.config}.`,
      );
    }
    if (answer !== "deny") {
      throw refusal(`The person has not answered the request for ${site}.`, "Tell them, then try again.");
    }
    answers.set(site, answer);
    throw refusal(`The person denied ${site}.`, "Go on without that site, or talk to them.");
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
