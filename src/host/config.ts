// config.json, which people write by hand. tabwire never writes it.

import * as z from "zod";
import { GRANTS, parseSitePattern } from "../access/grants.ts";
import type { Home } from "./home.ts";
import { readStored } from "./stored.ts";

const site = z.string().refine(parseSitePattern, 'write a site as "https://shop.example" or "https://*.shop.example"');

const configSchema = z.strictObject({
  version: z.literal(1).default(1),
  allow: z.record(z.string(), z.string().toLowerCase().pipe(z.enum(GRANTS))).default({})
    .superRefine((allow, context) => {
      for (const key of Object.keys(allow)) {
        for (const { message } of site.safeParse(key).error?.issues ?? []) {
          context.addIssue({ code: "custom", path: [key], message });
        }
      }
    }),
  idleDetachMinutes: z.number().positive().max(10_000).default(15),
  capabilities: z.record(z.string(), z.unknown()).default({}),
});

export function readConfig(home: Home): z.output<typeof configSchema> {
  return readStored(home.config, configSchema) ?? configSchema.parse({});
}
