// Gives each session its browser and its tabs.

import type { Deadline } from "../base/deadline.ts";
import { ignore, TabwireError } from "../base/errors.ts";
import { quote } from "../base/text.ts";
import type { Home } from "../host/home.ts";
import type { Origin } from "../link/protocol.ts";
import type { Browsers } from "../routes/browsers.ts";
import { LAUNCHED_PROFILE, LaunchedRoute } from "../routes/launched.ts";
import type { Route } from "../routes/route.ts";
import { Session } from "./session.ts";
import { Tab } from "./tab.ts";

export interface BrowserChoice {
  browser?: string;
  launch?: string;
  headed: boolean;
  executablePath?: string;
}

export class Sessions {
  #sessions = new Map<string, Session>();
  #launching = new Map<Session, Promise<Route>>();
  /** The tabs in use on each live route, with the session that used each last. */
  #tabs = new Map<Route, Map<string, { tab: Tab; session: Session }>>();

  constructor(readonly home: Home, private readonly browsers: Browsers) {}

  get(name: string): Session {
    if (!this.#sessions.has(name)) this.#sessions.set(name, new Session(name, this.home));
    return this.#sessions.get(name)!;
  }

  all(): Session[] {
    return [...this.#sessions.values()];
  }

  async routeFor(session: Session, choice: BrowserChoice, origin: Origin, deadline: Deadline): Promise<Route> {
    if (choice.launch && choice.browser) {
      throw new TabwireError("usage", "--launch and --browser name different browsers.", "Give one of them.");
    }
    const live = this.#liveRoute(session);
    const switching = live &&
      (choice.launch ? live.personal : choice.browser !== undefined && choice.browser.toLowerCase() !== live.name);
    if (live && !switching) return live;
    if (live && (session.tab !== undefined || !live.personal)) {
      throw new TabwireError(
        "usage",
        `Session ${quote(session.name)} is using ${live.name}.`,
        "Run `tabwire close` first, or name another --session.",
      );
    }
    if (choice.launch) {
      const launching = this.#launching.get(session) ??
        this.browsers.launch(choice, origin, deadline).finally(() => this.#launching.delete(session));
      this.#launching.set(session, launching);
      return this.#give(session, await deadline.race(launching));
    }
    // A script that was driving a throw-away browser must never land in the person's.
    if (session.profile === LAUNCHED_PROFILE && !choice.browser) {
      throw new TabwireError(
        "no_browser",
        "This session's launched browser is gone.",
        "Pass --launch chromium for a new one, or run `tabwire close` to forget it.",
      );
    }
    const profile = session.tab === undefined ? undefined : session.profile;
    return this.#give(session, await this.browsers.personal({ name: choice.browser, profile }, deadline));
  }

  tab(session: Session, route: Route, id: string): Tab {
    const tabs = this.#tabs.get(route);
    const tab = tabs?.get(id)?.tab ?? new Tab(route, id);
    tabs?.set(id, { tab, session });
    return tab;
  }

  async closeTab(session: Session, route: Route, id: string, deadline: Deadline): Promise<void> {
    await route.closeTab(id, deadline.signal);
    this.#tabs.get(route)?.delete(id);
    session.removeTab(id);
  }

  /** Closes what the session opened and lets go of the rest. Resolves to the number of tabs closed. */
  async close(session: Session, deadline: Deadline): Promise<number> {
    const opened = Object.keys(session.opened);
    const remembered = opened.length > 0 && session.profile !== LAUNCHED_PROFILE;
    const route = this.#liveRoute(session) ??
      (remembered
        ? await this.browsers.personal({ profile: session.profile }, deadline).then(
          (found) => this.#give(session, found),
          ignore,
        )
        : undefined);
    let closed = 0;
    if (route instanceof LaunchedRoute) {
      closed = (await route.listTabs(deadline.signal)).length;
      await route.stop();
    } else if (route) {
      for (const id of Object.keys(session.opened)) {
        await this.closeTab(session, route, id, deadline).then(() => closed++, ignore);
      }
      for (const used of this.#tabs.get(route)?.values() ?? []) if (used.session === session) used.tab.detach();
    }
    session.end();
    return closed;
  }

  #liveRoute({ route }: Session): Route | undefined {
    return route && this.#tabs.has(route) ? route : undefined;
  }

  #give(session: Session, route: Route): Route {
    if (!this.#tabs.has(route)) {
      this.#tabs.set(route, new Map());
      route.closed.then(() => this.#tabs.delete(route));
      route.onPopup = (id, openerId) => {
        const opener = this.#tabs.get(route)?.get(openerId);
        opener?.session.addOpened(id);
        opener?.tab.log.popupOpened(id);
      };
    }
    session.use(route);
    return route;
  }
}
