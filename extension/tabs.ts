// The tabs that tabwire may see, as the hub knows them.

import { ignore, TabwireError } from "../src/base/errors.ts";
import { tabClosed, type TabInfo } from "../src/routes/route.ts";
import type { Access, KnownTab } from "./access.ts";

export class Tabs {
  constructor(private readonly access: Access) {}

  async list(): Promise<TabInfo[]> {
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

  async describe(id: string): Promise<TabInfo> {
    const { tabId, shared } = this.find(id);
    const { url = "", title = "" } = await chrome.tabs.get(tabId).catch(() => Promise.reject(tabClosed(id)));
    const grant = this.access.tabGrant(tabId, url);
    if (grant) return { id, title, url, grant, sharedAt: shared?.at };
    // Not even the site is named: the person may have taken the tab there.
    throw new TabwireError(
      "not_granted",
      `Tab ${id} is on a site that is not granted.`,
      "Ask the person to share it from the tabwire popup, or `tabwire open` a granted site.",
    );
  }

  async open(): Promise<string> {
    const { id } = await chrome.tabs.create({ url: "about:blank", active: false });
    return this.access.adopt(id!).id;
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
}
