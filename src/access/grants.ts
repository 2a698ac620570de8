// What a person can allow, and what counts as one site.

export const GRANTS = ["read", "act", "full"] as const;

export type Grant = (typeof GRANTS)[number];

/** A denied site is out of reach even as a frame of a granted one. */
export const LEVELS = ["deny", ...GRANTS] as const;

export type Level = (typeof LEVELS)[number];

export interface SiteRule {
  level: Level;
  /** Consequential steps go ahead without a question. */
  unasked?: boolean;
}

/** By site pattern. */
export type SiteRules = Record<string, SiteRule>;

export const LEVEL_NAMES: Record<Level, string> = { deny: "Deny", read: "Read", act: "Act", full: "Full" };

export function covers(held: Level | undefined, needed: Grant): boolean {
  return LEVELS.indexOf(held ?? "deny") >= LEVELS.indexOf(needed);
}

/** A site is a parsed web origin. Other URLs have none, so they cannot be granted. */
export function siteOf(url: string): string | undefined {
  if (!URL.canParse(url)) return undefined;
  const { protocol, origin } = new URL(url);
  return protocol === "http:" || protocol === "https:" ? origin : undefined;
}

/** The one spelling of an origin, or of one whose host starts with `*.` for its subdomains. */
export function sitePattern(written: string): string | undefined {
  const plain = written.trim().replace("://*.", "://");
  const site = plain.includes("*") ? undefined : siteOf(plain);
  if (!site || new URL(plain).href !== `${site}/`) return undefined;
  return written.includes("://*.") ? site.replace("://", "://*.") : site;
}

/** The patterns that cover a URL, the most exact first. They are made of its parsed parts, so no prefix can match. */
export function patternsFor(url: string): string[] {
  const site = siteOf(url);
  if (!site) return [];
  const [scheme, host] = site.split("://");
  return [site, ...Array.from(host.matchAll(/\./g), ({ index }) => `${scheme}://*${host.slice(index)}`)];
}

export function ruleFor<Rule>(rules: Readonly<Record<string, Rule>>, url: string): Rule | undefined {
  return patternsFor(url).map((pattern) => rules[pattern]).find((rule) => rule !== undefined);
}
