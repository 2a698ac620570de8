// The one place where the hub decides what may be seen and done on a site. In someone's own profile the grants are
// the extension's, which config.json can only narrow, or else those of config.json and of the person's terminal.

import { covers, type Grant, type Level, LEVEL_NAMES, ruleFor, siteOf } from "../access/grants.ts";
import { TabwireError } from "../base/errors.ts";
import { readConfig } from "../host/config.ts";
import type { Home } from "../host/home.ts";
import { type Route, type TabFacts, type TabInfo, tabOffLimits } from "./route.ts";

/** Documents that show nothing of any site. */
const EMPTY = /^(about:blank|chrome-error:.*|)$/;

export class Gate {
  /** The tabs that the person has taken over. */
  readonly handedOver = new Set<string>();
  #fromTerminal: Record<string, Level> = {};

  constructor(private readonly route: Route, readonly home: Home) {}

  /** `tab` counts where the person granted one tab only. */
  grantFor(url: string, tab?: string): Grant | undefined {
    const level = EMPTY.test(url) && this.route.personal ? "read" : this.#levelFor(url, tab);
    return level === "deny" ? undefined : level;
  }

  denies(url: string, tab?: string): boolean {
    return this.#levelFor(url, tab) === "deny";
  }

  /** Whether consequential steps on this site wait for the person. */
  asksOn(url: string, tab: string): boolean {
    if (!this.route.personal) return false;
    if (this.route.rules) return !ruleFor(this.route.rules(tab), url)?.unasked;
    return !ruleFor(readConfig(this.home).approvals.off, url);
  }

  /** For an answer from the terminal. It lasts as long as the connection. */
  remember(site: string, level: Level): void {
    this.#fromTerminal[site] = level;
  }

  require(url: string, tab: string, needed: Grant): Grant {
    const held = this.grantFor(url, tab);
    if (!held) throw tabOffLimits(tab, this.#advice(url));
    if (covers(held, needed)) return held;
    const message = `This needs the ${LEVEL_NAMES[needed]} grant, and the site has ${LEVEL_NAMES[held]}.`;
    throw new TabwireError("not_granted", message, `${this.#advice(url, needed)}.`);
  }

  /** Only those that tabwire may see. Where a title costs a script, `titles` says whether to pay for it. */
  async listTabs(signal: AbortSignal, titles = true): Promise<TabInfo[]> {
    const tabs = await this.route.peekTabs(signal, (tab) => titles && this.#shown(tab) !== undefined);
    return tabs.flatMap((tab) =>
      this.handedOver.has(tab.id)
        ? { ...tab, title: "(the person has it)", url: "", grant: "read" }
        : this.#shown(tab) ?? []
    );
  }

  /** Fails with the reason when the tab is closed or out of sight. */
  async describeTab(id: string, signal: AbortSignal): Promise<TabInfo> {
    const tab = await this.route.peekTab(id, signal);
    const shown = this.#shown(tab);
    if (!shown) throw tabOffLimits(id, this.#advice(tab.url));
    return shown;
  }

  #shown(tab: TabFacts): TabInfo | undefined {
    const grant = tab.sharedAt === undefined || siteOf(tab.url) ? this.grantFor(tab.url, tab.id) : undefined;
    return grant && { ...tab, grant };
  }

  #levelFor(url: string, tab?: string): Level | undefined {
    if (!this.route.personal) return "full";
    const configured = this.#configured(url);
    if (!this.route.rules) return configured ?? ruleFor(this.#fromTerminal, url);
    const granted = ruleFor(this.route.rules(tab), url)?.level;
    return configured === "deny" || (configured && covers(granted, configured)) ? configured : granted;
  }

  #configured(url: string): Level | undefined {
    return ruleFor(readConfig(this.home).allow, url);
  }

  #advice(url: string, needed?: Grant): string {
    const configured = this.#configured(url);
    if (!this.route.rules || (configured && !covers(configured, needed ?? "read"))) {
      return `Ask the person to ${needed ? `set it to "${needed}"` : 'add it to "allow"'} in ${this.home.config}`;
    }
    return `Ask the person to ${needed ? `choose ${LEVEL_NAMES[needed]} for` : "share"} this tab in the tabwire popup`;
  }
}
