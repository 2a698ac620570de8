// The tabs in use on one route, each with the session that holds it.

import { TabwireError } from "../base/errors.ts";
import { quote } from "../base/text.ts";
import type { Gate } from "../routes/gate.ts";
import type { Activity, Route } from "../routes/route.ts";
import type { Session } from "./session.ts";
import { Tab } from "./tab.ts";

interface Held {
  tab: Tab;
  session?: Session;
  idle?: ReturnType<typeof setTimeout>;
}

export class TabHolders {
  #tabs = new Map<string, Held>();

  constructor(private readonly route: Route, readonly gate: Gate, private readonly sessions: () => Session[]) {
    route.onPopup = (id, openerId) => {
      const opener = this.#tabs.get(openerId);
      opener?.session?.addOpened(id);
      opener?.tab.log.popupOpened(id);
    };
    route.onRevoke = () => {
      for (const { answers, recording } of sessions()) {
        if (recording?.route === route) void recording.stop();
        for (const [key, answer] of answers) if (answer !== "deny") answers.delete(key);
      }
    };
  }

  /** A session holds the tabs that it opened, and a shared one while it is using it. */
  holderOf(id: string): Session | undefined {
    return this.sessions().find((session) => session.instance === this.route.instance && id in session.opened) ??
      this.#tabs.get(id)?.session;
  }

  requireFree(session: Session, id: string): void {
    const holder = this.holderOf(id);
    if (!holder || holder === session) return;
    throw new TabwireError(
      "no_tab",
      `Tab ${id} is held by session ${quote(holder.name)}.`,
      `Take it with \`tabwire tab ${id} --take\`, or \`tabwire open\` a tab of your own.`,
    );
  }

  take(session: Session, id: string): void {
    const holder = this.holderOf(id);
    if (holder && holder !== session && id in holder.opened) {
      holder.removeTab(id);
      session.addOpened(id);
    }
    this.#held(id).session = session;
  }

  /** Runs `work` on the tab. Once idle it is detached, so that the browser's debugging bar goes away. */
  async using<T>(session: Session, id: string, idleMs: number, work: (tab: Tab) => Promise<T>): Promise<T> {
    this.requireFree(session, id);
    const held = this.#held(id);
    // A session holds one shared tab at a time.
    for (const other of this.#tabs.values()) {
      if (other.session === session && !(other.tab.id in session.opened)) other.session = undefined;
    }
    held.session = session;
    clearTimeout(held.idle);
    held.tab.users++;
    try {
      return await work(held.tab);
    } finally {
      if (--held.tab.users === 0) held.idle = setTimeout(() => this.#letGo(held), idleMs);
    }
  }

  /** Keeps the person's control panel current. */
  show(action?: Activity["action"]): void {
    if (!this.route.show) return;
    const ids = [...this.#tabs.keys(), ...this.sessions().flatMap(({ opened }) => Object.keys(opened))];
    const holders = ids.flatMap((id) => this.holderOf(id) ? [[id, this.holderOf(id)!.name]] : []);
    this.route.show({ holders: Object.fromEntries(holders), action });
  }

  forget(id: string): void {
    clearTimeout(this.#tabs.get(id)?.idle);
    this.#tabs.delete(id);
  }

  /** Lets go of the session's tabs, and of those that it has moved on from. */
  release(session: Session): void {
    for (const held of this.#tabs.values()) if ((held.session ?? session) === session) this.#letGo(held);
  }

  #letGo(held: Held): void {
    clearTimeout(held.idle);
    held.session = undefined;
    held.tab.detach();
    this.show();
  }

  #held(id: string): Held {
    return this.#tabs.get(id) ?? this.#tabs.set(id, { tab: new Tab(this.route, this.gate, id) }).get(id)!;
  }
}
