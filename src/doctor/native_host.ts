// Follows each registration as a browser would, and starts the launcher at its end.

import { existsSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { BUILD } from "../base/build.ts";
import { messageOf } from "../base/errors.ts";
import { crossesWsl, hostFolder, recordedPlaces } from "../host/install.ts";
import { type Place, usualPlaces } from "../host/native_hosts.ts";
import { thisSide } from "../host/processes.ts";
import { readRegistration } from "../host/registration.ts";
import { TURN_INTEROP_ON } from "../host/windows.ts";
import { inWsl } from "../host/wsl.ts";
import { LauncherFailure, probeLauncher } from "../link/probe.ts";
import { fail, type Finding, type Hop, ok, repairable, run } from "./check.ts";
import type { Visit } from "./visit.ts";

/** The command that registers this place. */
export function setupFor(place: Place): string[] {
  if (place.kind === "registry") return ["setup"];
  const isUsual = usualPlaces(process.platform, process.env).some(({ location }) => location === place.location);
  if (!isUsual) return ["setup", "--user-data-dir", dirname(dirname(place.location))];
  return inWsl() ? ["setup", "--side", "linux"] : ["setup"];
}

export function placesToCheck({ home }: Visit): Place[] {
  const recorded = recordedPlaces(home);
  return recorded.length > 0 ? recorded : usualPlaces(inWsl() ? "win32" : process.platform, process.env);
}

export function nativeHostHop(visit: Visit): Hop {
  const places = placesToCheck(visit);
  const start = places.some(crossesWsl)
    ? "the browser on Windows starts the host in WSL through wsl.exe"
    : `the browser starts the host ${thisSide()}`;
  return {
    id: "native-host",
    link: `${start}, and the host dials the hub's socket; no port`,
    check: () => check(visit, places),
  };
}

function takenBy(place: Place, launcher: string | undefined): Finding {
  const fix = run(...setupFor(place), "--replace");
  const theirsIsInWsl = launcher !== undefined && readFileSync(launcher, "utf8").includes("wsl.exe");
  if (place.kind === "file" || theirsIsInWsl === inWsl()) {
    return fail("host-other-home", `${place.location} leads to another tabwire home.`, fix);
  }
  const theirs = theirsIsInWsl ? "in WSL" : "on Windows";
  return fail(
    "both-sides",
    `tabwire is set up on both Windows and WSL, and ${place.browser} starts the one ${theirs}.`,
    fix,
  );
}

async function check({ home, windows, report }: Visit, places: Place[]): Promise<Finding> {
  if (places.some(crossesWsl) && !windows) {
    if (report?.browsers.some(({ kind }) => kind === "extension")) {
      return { status: "skipped", seen: "Without interop the registry cannot be read." };
    }
    return fail("interop-off", "This WSL cannot start Windows programs, so it cannot register there.", TURN_INTEROP_ON);
  }
  const all = places.map((place) => ({ place, ...readRegistration(place, hostFolder(home, place)) }));
  const taken = all.find(({ owner }) => owner === "other");
  if (taken) return takenBy(taken.place, taken.launcher);
  // A browser folder that has been deleted since needs no registration.
  const wanted = all.filter(({ place: { kind, location } }) =>
    kind === "registry" || existsSync(dirname(dirname(location)))
  );
  const absent = (wanted.length > 0 ? wanted : all).find(({ owner, launcher }) => owner === "nobody" && !launcher);
  if (absent) {
    return repairable(
      "host-not-registered",
      `Nothing is registered at ${absent.place.location}.`,
      ...setupFor(absent.place),
    );
  }
  for (const [launcher, place] of new Map(wanted.map(({ launcher, place }) => [launcher, place]))) {
    if (!launcher || !existsSync(launcher)) {
      return repairable("host-missing", `${place.location} leads to a file that is gone.`, ...setupFor(place));
    }
    try {
      const { build } = await probeLauncher(launcher, false);
      if (build !== BUILD) return repairable("host-outdated", `It is version ${build}.`, ...setupFor(place));
    } catch (error) {
      const isMissing = error instanceof LauncherFailure && error.programIsMissing;
      return repairable(isMissing ? "host-missing" : "host-crashes", messageOf(error), ...setupFor(place));
    }
  }
  return ok(`Registered for ${wanted.map(({ place }) => place.browser).join(", ")}; it started and answered.`);
}
