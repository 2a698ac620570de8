// What a person can allow, and what counts as one site.

import { TabwireError } from "../base/errors.ts";

export const GRANTS = ["read", "act", "full"] as const;

export type Grant = (typeof GRANTS)[number];

export const GRANT_NAMES: Record<Grant, string> = { read: "Read", act: "Act", full: "Full" };

export function covers(held: Grant, needed: Grant): boolean {
  return GRANTS.indexOf(held) >= GRANTS.indexOf(needed);
}

export function requireGrant(held: Grant, needed: Grant): void {
  if (covers(held, needed)) return;
  throw new TabwireError(
    "not_granted",
    `This needs the ${GRANT_NAMES[needed]} grant, and the site has ${GRANT_NAMES[held]}.`,
    `Ask the person to choose ${GRANT_NAMES[needed]} for this tab in the tabwire popup.`,
  );
}

/** A site is a parsed web origin. Other URLs have none, so they cannot be granted. */
export function siteOf(url: string): string | undefined {
  if (!URL.canParse(url)) return undefined;
  const { protocol, origin } = new URL(url);
  return protocol === "http:" || protocol === "https:" ? origin : undefined;
}
