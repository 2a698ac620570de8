// The sites whose grant the person has taken back, by browser profile. The extension holds the original;
// this copy is for when the browser is closed.

import * as z from "zod";
import { patternsFor } from "../access/grants.ts";
import type { Home } from "./home.ts";
import { readStored, writeStored } from "./stored.ts";

const schema = z.object({ version: z.literal(1), profiles: z.record(z.string(), z.array(z.string())) });

export function saveRevoked(home: Home, profile: string, sites: string[]): void {
  const { profiles = {} } = readStored(home.revoked, schema) ?? {};
  if (String(profiles[profile] ?? []) === String(sites)) return;
  writeStored(home.revoked, { version: 1, profiles: { ...profiles, [profile]: sites } });
}

/** Reads the list once, and returns the test. */
export function revokedIn(home: Home): (profile: string, url: string) => boolean {
  const { profiles = {} } = readStored(home.revoked, schema) ?? {};
  return (profile, url) => patternsFor(url).some((site) => profiles[profile]?.includes(site));
}
