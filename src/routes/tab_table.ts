// The open tabs of a browser that the hub reaches directly, by the browser's own ids and by ours.

import { ACTIVATION_MS, tabClosed, type TabFacts } from "./route.ts";

export class TabTable {
  #tabs = new Map<string, TabFacts>();
  #next = 1;
  #lastInput?: { tab: string; at: number };

  /** `own` is false for tabs that are someone else's until tabwire is seen to have opened them. */
  constructor(private readonly own: boolean) {}

  entries(): [string, TabFacts][] {
    return [...this.#tabs];
  }

  get(key: string): TabFacts | undefined {
    return this.#tabs.get(key);
  }

  keyOf(tab: string): string {
    for (const [key, { id }] of this.#tabs) if (id === tab) return key;
    throw tabClosed(tab);
  }

  add(key: string, url: string, title = ""): TabFacts {
    if (!this.#tabs.has(key)) {
      this.#tabs.set(key, { id: `t${this.#next++}`, url, title, sharedAt: this.own ? undefined : 0 });
    }
    return this.#tabs.get(key)!;
  }

  /** Marks a tab as opened by tabwire. */
  claim(key: string): string {
    return Object.assign(this.add(key, "about:blank"), { sharedAt: undefined }).id;
  }

  remove(key: string): void {
    this.#tabs.delete(key);
  }

  noteInput(tab: string | undefined): void {
    this.#lastInput = tab === undefined ? undefined : { tab, at: Date.now() };
  }

  /** The tab whose page opened a new one at tabwire's prompting. A middle click names no opener. */
  openerOf(openerKey: string | null | undefined): string | undefined {
    const named = this.#tabs.get(openerKey ?? "")?.id;
    const prompted = this.#lastInput && Date.now() - this.#lastInput.at < ACTIVATION_MS
      ? this.#lastInput.tab
      : undefined;
    return this.own ? named ?? prompted : named === prompted ? named : undefined;
  }
}
