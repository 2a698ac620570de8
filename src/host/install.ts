// Puts the extension and the native host in place, and takes them away again.

import { existsSync, readdirSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { TabwireError } from "../base/errors.ts";
import { writeExtension } from "./embedded.ts";
import type { Home } from "./home.ts";
import { hostManifest, launcherScript, type Place, usualPlaces } from "./native_hosts.ts";
import { ownerOf, register, unregister } from "./registration.ts";
import { selfCommand } from "./runtime.ts";
import { readStored, writeStored } from "./stored.ts";

const recordSchema = z.object({
  version: z.literal(1),
  places: z.array(z.object({ browser: z.string(), kind: z.enum(["file", "registry"]), location: z.string() })),
});

function recordPath(home: Home): string {
  return join(home.host, "registrations.json");
}

function distinct(places: Place[]): Place[] {
  return places.filter((place, index) => places.findIndex(({ location }) => location === place.location) === index);
}

function recorded(home: Home): Place[] {
  return readStored(recordPath(home), recordSchema)?.places ?? [];
}

export function install(home: Home, places: Place[], replace: boolean): void {
  const taken = places.find((place) => ownerOf(place, home.host) === "other");
  if (taken && !replace) {
    throw new TabwireError(
      "failed",
      `${taken.location} belongs to another tabwire home.`,
      "Run `tabwire setup --replace` to take it over.",
    );
  }
  // Recorded first, so that uninstall finds whatever an interrupted set-up left.
  writeStored(recordPath(home), { version: 1, places: distinct([...recorded(home), ...places]) });

  writeExtension(home.extension);

  const { name, text } = launcherScript(process.platform, home.dir, selfCommand());
  const manifest = join(home.host, "manifest.json");
  writeFileSync(join(home.host, name), text, { mode: 0o700 });
  writeFileSync(manifest, hostManifest(join(home.host, name)));
  for (const place of distinct(places)) register(place, manifest);
}

/** Returns the places that were this home's. Another home's are left alone. */
export function unregisterAll(home: Home): Place[] {
  const ours = distinct([...recorded(home), ...usualPlaces(process.platform, process.env)])
    .filter((place) => ownerOf(place, home.host) === "us");
  ours.forEach(unregister);
  return ours;
}

/** Removes only what tabwire can make again. Returns the names of what is left in the home. */
export function removeFiles(home: Home): string[] {
  if (!existsSync(home.key)) return [];
  for (const path of [home.extension, home.host, home.sessions, home.scratch, home.log, home.lock, home.key]) {
    rmSync(path, { recursive: true, force: true, maxRetries: 5 });
  }
  const left = readdirSync(home.dir);
  if (left.length === 0) rmdirSync(home.dir);
  return left;
}
