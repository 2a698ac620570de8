// The sites that the person has granted or denied, until the browser closes or always.

import { LEVELS, ruleFor, sitePattern, type SiteRule, type SiteRules } from "../src/access/grants.ts";

export interface KeptRule extends SiteRule {
  always?: boolean;
}

interface Lasting {
  version: 1;
  sites: SiteRules;
  /** After Stop, the lasting grants are out of force until the person resumes. */
  paused: boolean;
  revoked: string[];
}

/** What cannot be understood grants nothing. */
function sound(sites: SiteRules | undefined): SiteRules {
  const entries = Object.entries(sites ?? {});
  return Object.fromEntries(
    entries.filter(([site, rule]) => sitePattern(site) === site && LEVELS.includes(rule?.level)),
  );
}

export class SiteGrants {
  onChange?: () => void;

  private constructor(private forNow: SiteRules, private readonly lasting: Lasting) {}

  /** Session storage outlives the service worker and ends with the browser. */
  static async load(): Promise<SiteGrants> {
    const [{ sites }, { grants }] = await Promise.all([
      chrome.storage.session.get<{ sites?: SiteRules }>("sites"),
      chrome.storage.local.get<{ grants?: Lasting }>("grants"),
    ]);
    const { paused = false, revoked = [], ...kept } = grants?.version === 1 ? grants : { sites: {} };
    return new SiteGrants(sound(sites), { version: 1, sites: sound(kept.sites), paused, revoked });
  }

  get paused(): boolean {
    return this.lasting.paused;
  }

  get revoked(): string[] {
    return this.lasting.revoked;
  }

  /** Every rule, paused ones too. */
  get all(): Record<string, KeptRule> {
    const lasting = Object.entries(this.lasting.sites).map(([site, rule]) => [site, { ...rule, always: true }]);
    return { ...Object.fromEntries(lasting), ...this.forNow };
  }

  get inForce(): SiteRules {
    const lasting = Object.entries(this.lasting.sites).filter(([, { level }]) => !this.paused || level === "deny");
    return { ...Object.fromEntries(lasting), ...this.forNow };
  }

  isAlwaysDenied(url: string): boolean {
    const rule = ruleFor(this.all, url);
    return rule?.level === "deny" && rule.always === true;
  }

  set(site: string, { level, unasked, always }: KeptRule): void {
    delete this.forNow[site];
    if (!this.paused || always) delete this.lasting.sites[site];
    if (always) this.lasting.sites[site] = { level, unasked };
    if (!always || this.paused) this.forNow[site] = { level, unasked };
    this.noteRevoked(site, level === "deny");
  }

  remove(site: string): void {
    delete this.forNow[site];
    delete this.lasting.sites[site];
    this.noteRevoked(site, true);
  }

  noteRevoked(site: string, revoked: boolean): void {
    this.lasting.revoked = [...this.revoked.filter((other) => other !== site), ...revoked ? [site] : []];
    this.#save();
  }

  stop(): void {
    const granted = Object.keys(this.all).filter((site) => this.all[site].level !== "deny");
    for (const site of granted) delete this.forNow[site];
    this.lasting.paused = granted.some((site) => site in this.lasting.sites);
    this.lasting.revoked = [...new Set([...this.revoked, ...granted])];
    this.#save();
  }

  resume(): void {
    this.lasting.paused = false;
    this.lasting.revoked = this.revoked.filter((site) => (this.inForce[site]?.level ?? "deny") === "deny");
    this.#save();
  }

  #save(): void {
    void chrome.storage.session.set({ sites: this.forNow });
    void chrome.storage.local.set({ grants: this.lasting });
    this.onChange?.();
  }
}
