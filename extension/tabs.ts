// The tabs that tabwire may see, as the hub knows them. None of this takes the foreground unless asked to.

import { ignore, TabwireError } from "../src/base/errors.ts";
import { tabClosed, type TabFacts, tabOffLimits } from "../src/routes/route.ts";
import type { Access, KnownTab } from "./access.ts";

export class Tabs {
  /** Two tabs that open at once must not make two groups. */
  #grouping: Promise<unknown> = Promise.resolve();
  /** The last two active tabs of each window. */
  #active = new Map<number, number[]>();

  constructor(private readonly access: Access) {
    const note = (windowId: number, tabId: number): unknown =>
      this.#active.set(windowId, [tabId, ...this.#active.get(windowId) ?? []].slice(0, 2));
    chrome.tabs.onActivated.addListener(({ windowId, tabId }) => note(windowId, tabId));
    chrome.tabs.query({ active: true }).then((tabs) =>
      tabs.forEach(({ windowId, id }) => this.#active.has(windowId) || note(windowId, id!))
    );
  }

  async list(): Promise<TabFacts[]> {
    const tabs = await Promise.all(this.access.tabs.map(({ id }) => this.describe(id).catch(ignore)));
    return tabs.filter((tab) => tab !== undefined);
  }

  find(id: string): KnownTab {
    const tab = this.access.tabs.find((known) => known.id === id);
    if (tab) return tab;
    if (!this.access.wasUnshared(id)) throw tabClosed(id);
    throw new TabwireError(
      "not_granted",
      `The person stopped sharing tab ${id}.`,
      "Ask them to share it again from the tabwire popup.",
    );
  }

  async describe(id: string): Promise<TabFacts & { discarded: boolean }> {
    const { tabId, shared } = this.find(id);
    const { url = "", title = "", discarded } = await chrome.tabs.get(tabId).catch(() => Promise.reject(tabClosed(id)));
    if (!this.access.tabGrant(tabId, url)) throw tabOffLimits(id, "Ask the person to share it from the tabwire popup");
    return { id, title, url, sharedAt: shared?.at, discarded };
  }

  async open(session: string): Promise<string> {
    const tab = await chrome.tabs.create({ url: "about:blank", active: false });
    const { id } = this.access.adopt(tab.id!);
    // Some browsers have no groups, and a tab works without one.
    await (this.#grouping = this.#grouping.then(() => this.#group(tab, `tabwire: ${session}`)).catch(ignore));
    return id;
  }

  async close(id: string): Promise<void> {
    const { tabId, shared } = this.find(id);
    if (shared) {
      throw new TabwireError(
        "not_granted",
        `Tab ${id} is the person's own.`,
        "`tabwire close` lets go of it without closing it.",
      );
    }
    await chrome.tabs.remove(tabId);
    this.access.forget(tabId);
  }

  async raise(id: string): Promise<void> {
    await this.describe(id);
    await chrome.tabs.update(this.find(id).tabId, { active: true });
  }

  async revive(id: string): Promise<void> {
    await this.describe(id);
    await chrome.tabs.reload(this.find(id).tabId);
    for (let tries = 0; tries < 50 && (await this.describe(id)).discarded; tries++) {
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
  }

  /** A page's popup takes the foreground, and nothing can stop it. The person's tab gets it back. */
  async lower(tabId: number): Promise<void> {
    const { active, windowId } = await chrome.tabs.get(tabId);
    const before = this.#active.get(windowId)?.find((id) => id !== tabId);
    if (active && before !== undefined) await chrome.tabs.update(before, { active: true });
  }

  async #group({ id, windowId }: chrome.tabs.Tab, title: string): Promise<void> {
    const group = (await chrome.tabGroups.query({ windowId })).find((candidate) => candidate.title === title);
    const groupId = await chrome.tabs.group({
      tabIds: id!,
      ...group ? { groupId: group.id } : { createProperties: { windowId } },
    });
    if (!group) await chrome.tabGroups.update(groupId, { title, color: "blue" });
  }
}
