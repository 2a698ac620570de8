// What a person can allow, and what counts as one site.

import { TabwireError } from "../base/errors.ts";

export const GRANTS = ["read", "act", "full"] as const;

export type Grant = (typeof GRANTS)[number];

export const GRANT_NAMES: Record<Grant, string> = { read: "Read", act: "Act", full: "Full" };

export function covers(held: Grant, needed: Grant): boolean {
  return GRANTS.indexOf(held) >= GRANTS.indexOf(needed);
}

/** `config` is the file that holds the grants, where the extension does not. */
export function requireGrant(held: Grant, needed: Grant, config?: string): void {
  if (covers(held, needed)) return;
  throw new TabwireError(
    "not_granted",
    `This needs the ${GRANT_NAMES[needed]} grant, and the site has ${GRANT_NAMES[held]}.`,
    config
      ? `Ask the person to set it to "${needed}" in ${config}.`
      : `Ask the person to choose ${GRANT_NAMES[needed]} for this tab in the tabwire popup.`,
  );
}

/** A site is a parsed web origin. Other URLs have none, so they cannot be granted. */
export function siteOf(url: string): string | undefined {
  if (!URL.canParse(url)) return undefined;
  const { protocol, origin } = new URL(url);
  return protocol === "http:" || protocol === "https:" ? origin : undefined;
}

/** An origin, or one whose host starts with `*.` for its subdomains. */
export function parseSitePattern(pattern: string): { url: URL; subdomains: boolean } | undefined {
  const plain = pattern.trim().replace("://*.", "://");
  const url = siteOf(plain) && !plain.includes("*") ? new URL(plain) : undefined;
  return url && url.href === `${url.origin}/` ? { url, subdomains: pattern.includes("://*.") } : undefined;
}

/** The grant of the most exact pattern that covers a URL. Sites match by their parsed parts, never by prefix. */
export function allowedGrant(allow: Record<string, Grant>, address: string): Grant | undefined {
  if (!siteOf(address)) return undefined;
  const { protocol, hostname, port } = new URL(address);
  const matches = Object.entries(allow).flatMap(([pattern, grant]) => {
    const { url, subdomains } = parseSitePattern(pattern) ?? {};
    const sameHost = subdomains ? hostname.endsWith(`.${url!.hostname}`) : hostname === url?.hostname;
    return sameHost && url!.protocol === protocol && url!.port === port
      ? { grant, exactness: url!.hostname.length }
      : [];
  });
  return matches.sort((a, b) => b.exactness - a.exactness)[0]?.grant;
}
