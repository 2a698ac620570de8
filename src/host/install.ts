// Puts the extension and the native host in place, and takes them away again.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod";
import { TabwireError } from "../base/errors.ts";
import { writeExtension } from "./embedded.ts";
import type { Home } from "./home.ts";
import { hostManifest, launcherScript, type Place, usualPlaces } from "./native_hosts.ts";
import { readRegistration, register, unregister } from "./registration.ts";
import { selfCommand } from "./runtime.ts";
import { readStored, writeStored } from "./stored.ts";
import { Windows } from "./windows.ts";
import { findProgram, windowsPath, wslDistribution } from "./wsl.ts";
import { wslLauncher } from "./wsl_launcher.ts";

const recordSchema = z.object({
  version: z.literal(1),
  places: z.array(z.object({ browser: z.string(), kind: z.enum(["file", "registry"]), location: z.string() })),
  /** Under WSL, where this home's files are on the Windows drive. */
  windowsFolder: z.string().regex(/\/tabwire\/[^/]+-[0-9a-f]{6}$/).optional(),
});

function recordPath(home: Home): string {
  return join(home.host, "registrations.json");
}

function distinct(places: Place[]): Place[] {
  return places.filter((place, index) => places.findIndex(({ location }) => location === place.location) === index);
}

function readRecord(home: Home): z.output<typeof recordSchema> {
  return readStored(recordPath(home), recordSchema) ?? { version: 1, places: [] };
}

export function recordedPlaces(home: Home): Place[] {
  return readRecord(home).places;
}

/** Whether a browser on Windows reaches this home in WSL through the place. */
export function crossesWsl({ kind }: Place): boolean {
  return kind === "registry" && process.platform !== "win32";
}

/** Windows gets files of its own: reading them from WSL would start WSL. The name is ASCII, and one for each home. */
function chooseWindowsFolder(home: Home, windows: Windows): string {
  const id = createHash("sha256").update(home.dir).digest("hex").slice(0, 6);
  return join(windows.folder("LOCALAPPDATA"), "tabwire", `${wslDistribution()}-${id}`);
}

/** The folder of the manifest and launcher that a place should lead to. */
export function hostFolder(home: Home, place: Place): string {
  if (!crossesWsl(place)) return home.host;
  return readRecord(home).windowsFolder ?? chooseWindowsFolder(home, Windows.require());
}

/** The folder to load the extension from, as the browser spells it. */
export function extensionFolder(home: Home): string {
  const { windowsFolder } = readRecord(home);
  return (windowsFolder && windowsPath(join(windowsFolder, "extension"))) || home.extension;
}

/**
 * Writes the extension into the home, and with `windows` onto its drive too. A copy that is there already is kept up to
 * date either way, which takes no interop. Returns the folder to load.
 */
export function installExtension(home: Home, windows?: Windows): string {
  if (windows) {
    writeStored(recordPath(home), { ...readRecord(home), windowsFolder: chooseWindowsFolder(home, windows) });
  }
  const { windowsFolder } = readRecord(home);
  if (windowsFolder && (windows || existsSync(windowsFolder))) writeExtension(join(windowsFolder, "extension"));
  writeExtension(home.extension);
  return windows ? extensionFolder(home) : home.extension;
}

function writeHost(folder: string, name: string, text: string, spell = (path: string): string => path): string {
  const launcher = join(folder, name);
  writeFileSync(launcher, text, { mode: 0o700 });
  writeFileSync(join(folder, "manifest.json"), hostManifest(spell(launcher)));
  return launcher;
}

/** The places are all of one side. Returns what the browser is to load and what it will start. */
export function install(home: Home, places: Place[], replace: boolean): { extensionDir: string; launcher: string } {
  const taken = places.find((place) => readRegistration(place, hostFolder(home, place)).owner === "other");
  if (taken && !replace) {
    throw new TabwireError(
      "failed",
      `${taken.location} belongs to another tabwire home.`,
      "Run `tabwire setup --replace` to take it over.",
    );
  }
  // Recorded first, so that uninstall finds whatever an interrupted set-up left.
  writeStored(recordPath(home), { ...readRecord(home), places: distinct([...recordedPlaces(home), ...places]) });

  const windows = places.some(crossesWsl) ? Windows.require() : undefined;
  const extensionDir = installExtension(home, windows);

  const { name, text } = launcherScript(process.platform, home.dir, selfCommand());
  let launcher = writeHost(home.host, name, text);
  if (windows) {
    const batch = wslLauncher(wslDistribution() ?? "", userName(), launcher);
    launcher = writeHost(hostFolder(home, places[0]), "launcher.bat", batch, (path) => windowsPath(path)!);
  }
  for (const place of distinct(places)) register(place, join(dirname(launcher), "manifest.json"));
  return { extensionDir, launcher };
}

/** Writes again what set-up wrote. Registrations and the launcher on Windows lead to the same paths, so they stay. */
export function reinstall(home: Home): void {
  const { places, windowsFolder } = readRecord(home);
  if (windowsFolder && existsSync(windowsFolder)) writeExtension(join(windowsFolder, "extension"));
  if (places.length > 0) install(home, [], false);
  else installExtension(home);
}

/** Not from USER, which a caller may have stripped or `sudo` have kept. */
function userName(): string {
  return execFileSync(findProgram("id") ?? "id", ["-un"], { encoding: "utf8" }).trim();
}

/** Returns the places that were this home's. Another home's are left alone. */
export function unregisterAll(home: Home): Place[] {
  const ours = distinct([...recordedPlaces(home), ...usualPlaces(process.platform, process.env)])
    .filter((place) => readRegistration(place, hostFolder(home, place)).owner === "us");
  ours.forEach(unregister);
  return ours;
}

/** Removes only what tabwire can make again. Returns the names of what is left in the home. */
export function removeFiles(home: Home): string[] {
  if (!existsSync(home.key)) return [];
  const { windowsFolder } = readRecord(home);
  const made = [home.extension, home.host, home.sessions, home.scratch, home.log, home.lock, home.key];
  for (const path of [windowsFolder ?? [], made].flat()) rmSync(path, { recursive: true, force: true, maxRetries: 5 });
  const shared = windowsFolder && dirname(windowsFolder);
  if (shared && existsSync(shared) && readdirSync(shared).length === 0) rmdirSync(shared);
  const left = readdirSync(home.dir);
  if (left.length === 0) rmdirSync(home.dir);
  return left;
}
