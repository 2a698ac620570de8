// config.json, which people write by hand. tabwire never writes it.

import { statSync } from "node:fs";
import * as z from "zod";
import { LEVELS, sitePattern } from "../access/grants.ts";
import type { Home } from "./home.ts";
import { readStored } from "./stored.ts";

/** Keys by the one spelling of each site. */
function bySite<Value>(entries: [string, Value][], context: z.RefinementCtx): Record<string, Value> {
  const sites: Record<string, Value> = {};
  for (const [written, value] of entries) {
    const site = sitePattern(written);
    const message = !site
      ? 'write a site as "https://shop.example" or "https://*.shop.example"'
      : (sites[site] ?? value) !== value && "this site stands twice";
    if (message) context.addIssue({ code: "custom", path: [written], message });
    else sites[site!] = value;
  }
  return sites;
}

const configSchema = z.strictObject({
  version: z.literal(1).default(1),
  allow: z.record(z.string(), z.string().trim().toLowerCase().pipe(z.enum(LEVELS)))
    .transform((allow, context) => bySite(Object.entries(allow), context)).prefault({}),
  approvals: z.strictObject({
    words: z.array(z.string().trim().min(1)).default([]),
    off: z.array(z.string()).transform((sites, context) => bySite(sites.map((site) => [site, true]), context))
      .prefault([]),
  }).prefault({}),
  idleDetachMinutes: z.number().positive().max(10_000).default(15),
  journals: z.strictObject({
    enabled: z.boolean().default(true),
    maxDays: z.number().positive().nullable().default(30),
    maxMegabytes: z.number().positive().nullable().default(200),
  }).prefault({}),
  capabilities: z.record(z.string(), z.unknown()).default({}),
});

export type Config = z.output<typeof configSchema>;

let last: { stamp: string; config: Config } | undefined;

/** An edit counts at once; an unchanged file is not parsed again. */
export function readConfig(home: Home): Config {
  const { ino, size, ctimeMs } = statSync(home.config, { throwIfNoEntry: false }) ?? {};
  const stamp = `${home.config} ${ino} ${size} ${ctimeMs}`;
  if (last?.stamp !== stamp) last = { stamp, config: readStored(home.config, configSchema) ?? configSchema.parse({}) };
  return last.config;
}
