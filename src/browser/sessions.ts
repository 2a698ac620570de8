// Gives each session its browser.

import { existsSync, readdirSync } from "node:fs";
import type { Deadline } from "../base/deadline.ts";
import { ignore, TabwireError } from "../base/errors.ts";
import { quote } from "../base/text.ts";
import type { Family } from "../host/find_browser.ts";
import type { Home } from "../host/home.ts";
import type { Origin } from "../link/protocol.ts";
import type { Browsers, LaunchChoice } from "../routes/browsers.ts";
import { Gate } from "../routes/gate.ts";
import { type Route, THROW_AWAY } from "../routes/route.ts";
import { Session, sessionNameOf } from "./session.ts";
import { TabHolders } from "./tab_holders.ts";

export interface BrowserChoice extends LaunchChoice {
  browser?: string;
  connect?: string;
  launch?: Family;
}

export class Sessions {
  #sessions = new Map<string, Session>();
  #finding = new Map<Session, Promise<Route>>();
  #holders = new Map<Route, TabHolders>();

  /** Stored sessions are read at once, because they still hold their tabs. A damaged one fails when it is used. */
  constructor(readonly home: Home, readonly browsers: Browsers) {
    for (const file of existsSync(home.sessions) ? readdirSync(home.sessions) : []) {
      try {
        if (file.endsWith(".json")) this.get(sessionNameOf(file));
      } catch { /* Not now. */ }
    }
  }

  get(name: string): Session {
    if (!this.#sessions.has(name)) this.#sessions.set(name, new Session(name, this.home));
    return this.#sessions.get(name)!;
  }

  /** For a session whose name is never used again. */
  discard(name: string): void {
    this.#sessions.get(name)?.deleteFile();
    this.#sessions.delete(name);
  }

  /** Those that have a browser. */
  all(): Session[] {
    return [...this.#sessions.values()].filter(({ profile }) => profile !== undefined);
  }

  holders(route: Route): TabHolders {
    return this.#holders.get(route) ?? new TabHolders(route, new Gate(route, this.home), () => this.all());
  }

  async routeFor(session: Session, choice: BrowserChoice, origin: Origin, deadline: Deadline): Promise<Route> {
    const wanted = describeChoice(choice);
    const live = this.liveRoute(session);
    if (live && (wanted === undefined || wanted === session.chosenBy || wanted === `--browser ${live.name}`)) {
      return live;
    }
    const busy = live && (session.tab !== undefined || live.profile === THROW_AWAY);
    const inUse = (): TabwireError =>
      new TabwireError(
        "usage",
        `Session ${quote(session.name)} is using ${live!.name}.`,
        "Run `tabwire close` first, or name another --session.",
      );
    if (busy && choice.launch) throw inUse();
    // Commands that arrive together get one browser.
    const finding = this.#finding.get(session) ??
      this.#find(session, choice, origin, deadline).finally(() => this.#finding.delete(session));
    this.#finding.set(session, finding);
    const route = await deadline.race(finding);
    if (busy && route !== live) {
      if (route.profile === THROW_AWAY) await this.browsers.release(route);
      throw inUse();
    }
    session.chosenBy = wanted;
    return this.#give(session, route);
  }

  liveRoute({ route }: Session): Route | undefined {
    return route && this.#holders.has(route) ? route : undefined;
  }

  async closeTab(session: Session, route: Route, id: string, deadline: Deadline): Promise<void> {
    await route.closeTab(id, deadline.signal);
    this.holders(route).forget(id);
    session.removeTab(id);
  }

  /** Closes what the session opened and lets go of the rest. Resolves to the number of tabs closed. */
  async close(session: Session, deadline: Deadline): Promise<number> {
    await session.recording?.stop();
    const { profile } = session;
    const remembered = Object.keys(session.opened).length > 0 && profile !== THROW_AWAY;
    const route = this.liveRoute(session) ??
      (remembered
        ? await this.browsers.personal({ profile }, deadline).then((found) => this.#give(session, found), ignore)
        : undefined);
    const opened = route ? Object.keys(session.opened) : [];
    let closed = opened.length;
    if (route && profile !== THROW_AWAY) {
      for (const id of opened) await this.closeTab(session, route, id, deadline).catch(() => closed--);
    }
    session.end();
    if (!route) return 0;
    this.holders(route).release(session);
    // Firefox has one session to give, so the last user hands it back. Chrome's connection stays, and so its approval.
    const unused = !route.mapped && !this.all().some((other) => other.route === route);
    if (profile === THROW_AWAY || unused) await this.browsers.release(route);
    return closed;
  }

  #find(session: Session, choice: BrowserChoice, origin: Origin, deadline: Deadline): Promise<Route> {
    const { launch, connect, browser } = choice;
    if (launch) return this.browsers.launch(launch, choice, origin, deadline);
    const remembered = browser ? undefined : /^connect (.*)/.exec(session.profile ?? "")?.[1];
    if (connect ?? remembered) return this.browsers.connect((connect ?? remembered)!, origin, deadline);
    // A script that was driving a throw-away browser must never land in the person's.
    if (session.profile === THROW_AWAY && !browser) {
      return Promise.reject(
        new TabwireError(
          "no_browser",
          "This session's launched browser is gone.",
          "Pass --launch or --connect for a new one, or run `tabwire close` to forget it.",
        ),
      );
    }
    return this.browsers.personal(
      { name: browser, profile: session.tab === undefined ? undefined : session.profile },
      deadline,
    );
  }

  #give(session: Session, route: Route): Route {
    if (!this.#holders.has(route)) {
      this.#holders.set(route, this.holders(route));
      route.closed.then(() => this.#holders.delete(route));
    }
    session.use(route);
    return route;
  }
}

function describeChoice(choice: BrowserChoice): string | undefined {
  const given = (["launch", "connect", "browser"] as const).filter((flag) => choice[flag] !== undefined);
  if (given.length > 1) {
    throw new TabwireError(
      "usage",
      `--${given.join(" and --")} name different browsers.`,
      "Give one of them; check the TABWIRE_ variables too.",
    );
  }
  if (choice.profile && !choice.launch) {
    throw new TabwireError("usage", "--profile goes with --launch.", "Add --launch chromium or --launch firefox.");
  }
  return given[0] && `--${given[0]} ${choice[given[0]]!.toLowerCase()}`;
}
