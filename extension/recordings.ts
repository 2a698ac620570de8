// Which tabs the hub is recording, for the badge and the popup, and the tabs that the person opens from them.

import type { Access, KnownTab } from "./access.ts";

export class Recordings {
  #bySession = new Map<string, string[]>();
  /** Shared only for as long as something is recorded. */
  #popups: number[] = [];

  constructor(private readonly access: Access, private readonly onChange: () => void) {}

  get any(): boolean {
    return this.#bySession.size > 0;
  }

  has(tab: string): boolean {
    return [...this.#bySession.values()].some((tabs) => tabs.includes(tab));
  }

  show(session: string, tabs: string[]): void {
    if (tabs.length > 0) this.#bySession.set(session, tabs);
    else this.#bySession.delete(session);
    if (!this.any) this.clear();
    this.onChange();
  }

  clear(): void {
    this.#bySession.clear();
    // One that the person has shared meanwhile stays so.
    for (const tabId of this.#popups.splice(0)) {
      if (this.access.known(tabId)?.shared?.at === 0) this.access.forget(tabId);
    }
  }

  /** A popup of a recorded tab is recorded too, where its site is granted. It stays the person's own. */
  follow(tabId: number, opener: KnownTab | undefined): void {
    if (!opener || !this.has(opener.id)) return;
    this.access.adopt(tabId, opener).shared = { at: 0, site: opener.shared?.site ?? "" };
    this.#popups.push(tabId);
  }
}
