// Which tabs and sites the person has handed over. Only the extension's own pages add a grant.
// A tab is visible when it was shared or opened by tabwire, and the site that it shows is granted.

import { type Grant, siteOf } from "../src/access/grants.ts";

export interface KnownTab {
  tabId: number;
  /** The id that users see. */
  id: string;
  /** Absent on tabs that tabwire opened. */
  shared?: { at: number; site: string };
}

interface State {
  version: 1;
  instance: string;
  nextTab: number;
  sites: Record<string, Grant>;
  tabs: KnownTab[];
  /** Tabs that were shared once. One that is shared again keeps its id, and so its session. */
  unshared: KnownTab[];
}

export class Access {
  onChange?: () => void;

  private constructor(private readonly state: State) {}

  /** Session storage outlives the service worker and ends with the browser, as these grants must. */
  static async load(): Promise<Access> {
    const { access } = await chrome.storage.session.get<{ access?: State }>("access");
    const loaded = new Access(
      access ?? { version: 1, instance: crypto.randomUUID(), nextTab: 1, sites: {}, tabs: [], unshared: [] },
    );
    loaded.#save();
    return loaded;
  }

  get instance(): string {
    return this.state.instance;
  }

  get tabs(): readonly KnownTab[] {
    return this.state.tabs;
  }

  get sites(): Readonly<Record<string, Grant>> {
    return this.state.sites;
  }

  known(tabId: number): KnownTab | undefined {
    return this.state.tabs.find((tab) => tab.tabId === tabId);
  }

  wasUnshared(id: string): boolean {
    return this.state.unshared.some((tab) => tab.id === id);
  }

  siteGrant(url: string): Grant | undefined {
    const site = siteOf(url);
    return site ? this.state.sites[site] : undefined;
  }

  /** What tabwire may do in this tab while it shows this URL. */
  tabGrant(tabId: number, url: string): Grant | undefined {
    const tab = this.known(tabId);
    if (!tab) return undefined;
    return !tab.shared && (url === "about:blank" || url === "") ? "read" : this.siteGrant(url);
  }

  grantSite(site: string, grant: Grant): void {
    this.state.sites[site] = grant;
    this.#save();
  }

  share(tabId: number, site: string, grant: Grant): void {
    const tab = this.known(tabId) ?? this.adopt(tabId);
    tab.shared = { at: Date.now(), site };
    this.grantSite(site, grant);
  }

  adopt(tabId: number): KnownTab {
    const tab = { tabId, id: this.state.unshared.find((old) => old.tabId === tabId)?.id ?? `t${this.state.nextTab++}` };
    this.state.tabs.push(tab);
    this.#save();
    return tab;
  }

  /** The browser gives a tab a new id when it discards it or swaps a prerendered page in. */
  renumber(from: number, to: number): void {
    Object.assign(this.known(from) ?? {}, { tabId: to });
    this.#save();
  }

  forget(tabId: number): void {
    for (const list of ["tabs", "unshared"] as const) {
      this.state[list] = this.state[list].filter((tab) => tab.tabId !== tabId);
    }
    this.#save();
  }

  /** The site goes with its tabs: while it stayed granted, the agent could open it again. */
  revokeSite(site: string): void {
    delete this.state.sites[site];
    this.state.unshared.push(...this.state.tabs.filter((tab) => tab.shared?.site === site));
    this.state.tabs = this.state.tabs.filter((tab) => tab.shared?.site !== site);
    this.#save();
  }

  revokeAll(): void {
    for (const site of Object.keys(this.state.sites)) this.revokeSite(site);
  }

  #save(): void {
    void chrome.storage.session.set({ access: this.state });
    this.onChange?.();
  }
}
