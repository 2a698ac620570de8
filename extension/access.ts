// Which tabs the person has handed over. Only the extension's own pages add a grant.
// A tab is visible when it was shared or opened by tabwire, and the site that it shows is granted.

import { type Grant, ruleFor, type SiteRule, type SiteRules } from "../src/access/grants.ts";
import type { Granted } from "../src/routes/extension_protocol.ts";
import { type KeptRule, SiteGrants } from "./site_grants.ts";

export interface KnownTab {
  tabId: number;
  /** The id that users see. */
  id: string;
  /** Absent on tabs that tabwire opened. */
  shared?: { at: number; site: string };
  /** Grants that hold for this tab alone. */
  own: SiteRules;
}

interface State {
  version: 1;
  instance: string;
  nextTab: number;
  tabs: KnownTab[];
  /** Tabs that were shared once. One that is shared again keeps its id, and so its session. */
  unshared: KnownTab[];
}

export type Reach = "tab" | "site" | "always";

export class Access {
  onChange?: () => void;

  private constructor(private readonly state: State, readonly sites: SiteGrants) {
    sites.onChange = () => this.#save();
    this.#save();
  }

  static async load(): Promise<Access> {
    const { access } = await chrome.storage.session.get<{ access?: State }>("access");
    const fresh: State = { version: 1, instance: crypto.randomUUID(), nextTab: 1, tabs: [], unshared: [] };
    return new Access(access ?? fresh, await SiteGrants.load());
  }

  get instance(): string {
    return this.state.instance;
  }

  get tabs(): readonly KnownTab[] {
    return this.state.tabs;
  }

  get granted(): Granted {
    const tabs = Object.fromEntries(this.tabs.map(({ id, own }) => [id, own]));
    return { sites: this.sites.inForce, tabs, revoked: this.sites.revoked };
  }

  known(tabId: number): KnownTab | undefined {
    return this.state.tabs.find((tab) => tab.tabId === tabId);
  }

  wasUnshared(id: string): boolean {
    return this.state.unshared.some((tab) => tab.id === id);
  }

  /** What tabwire may do in this tab while it shows this URL. */
  tabGrant(tabId: number, url: string): Grant | undefined {
    const tab = this.known(tabId);
    if (!tab) return undefined;
    if (!tab.shared && (url === "about:blank" || url === "")) return "read";
    const level = (ruleFor(tab.own, url) ?? ruleFor(this.sites.inForce, url))?.level;
    return level === "deny" ? undefined : level;
  }

  share(tabId: number, site: string, rule: SiteRule, reach: Reach): void {
    const again = this.tabGrant(tabId, site) !== undefined && !(site in this.known(tabId)!.own);
    const tab = this.known(tabId) ?? this.adopt(tabId);
    tab.shared = { at: Date.now(), site };
    if (reach !== "tab") return this.setSite(site, { ...rule, always: reach === "always" });
    tab.own[site] = rule;
    // Narrowed to this tab, the grant no longer lets the agent open the site elsewhere.
    if (again) this.sites.remove(site);
    this.sites.noteRevoked(site, false);
  }

  setSite(site: string, rule: KeptRule): void {
    for (const tab of this.tabs) delete tab.own[site];
    this.sites.set(site, rule);
  }

  /** A popup takes its opener's grants. */
  adopt(tabId: number, opener?: KnownTab): KnownTab {
    const id = this.state.unshared.find((old) => old.tabId === tabId)?.id ?? `t${this.state.nextTab++}`;
    const tab = { tabId, id, own: { ...opener?.own } };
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
  revoke(site: string): void {
    for (const tab of this.tabs) delete tab.own[site];
    this.#unshare(({ shared }) => shared?.site === site);
    this.sites.remove(site);
  }

  stop(): void {
    for (const site of this.tabs.flatMap(({ own }) => Object.keys(own))) this.revoke(site);
    this.#unshare(({ shared }) => shared !== undefined);
    this.sites.stop();
  }

  #unshare(leaves: (tab: KnownTab) => boolean): void {
    this.state.unshared.push(...this.tabs.filter(leaves));
    this.state.tabs = this.tabs.filter((tab) => !leaves(tab));
  }

  #save(): void {
    void chrome.storage.session.set({ access: this.state });
    this.onChange?.();
  }
}
