// The path to the person's own browser, and why its extension is not connected.

import { dirname, join } from "node:path";
import { crossesWsl, extensionFolder, hostFolder } from "../host/install.ts";
import { readListening } from "../host/listening.ts";
import { placeIn } from "../host/native_hosts.ts";
import { ON_WINDOWS, thisSide } from "../host/processes.ts";
import { chromiumFolders, isSandboxed, windowsChromiumFolders } from "../host/profiles.ts";
import { readRegistration } from "../host/registration.ts";
import { inWsl } from "../host/wsl.ts";
import { fail, type Finding, type Hop, ok, repairable, run } from "./check.ts";
import { type Profile, profilesIn } from "./installed.ts";
import { listenerHop } from "./listener.ts";
import { nativeHostHop, placesToCheck, setupFor } from "./native_host.ts";
import type { Visit } from "./visit.ts";

export function extensionHops(visit: Visit): Hop[] {
  const { home, report, question: { browser } } = visit;
  const connected = report?.browsers.filter(({ kind }) => kind === "extension") ?? [];
  const chosen = connected.filter(({ name }) => name === (browser?.toLowerCase() ?? name));
  const listening = chosen.length === 0 || chosen.some(({ paired }) => paired) ? readListening(home) : undefined;
  const check = (): Finding => {
    const names = (chosen.length > 0 ? chosen : connected).map(({ name }) => name);
    if (names.length === 0) return whyNotConnected(visit, listening?.port);
    if (chosen.length === 0) {
      return fail(
        "extension-other-profile",
        `No browser named ${browser} is connected.`,
        `Give --browser ${names.join(" or ")}.`,
      );
    }
    visit.useHubsBrowsers(names);
    return ok(`Connected as ${names.join(", ")}.`);
  };
  const onWindows = listening ? inWsl() : placesToCheck(visit).some(crossesWsl);
  const link = listening
    ? `the extension${onWindows ? ` ${ON_WINDOWS}` : ""} dials 127.0.0.1:${listening.port}, and listens nowhere`
    : `the extension ${onWindows ? ON_WINDOWS : thisSide()} talks to the host over its standard streams; no port`;
  return [
    listening ? listenerHop(visit, listening, chosen.length > 0) : nativeHostHop(visit),
    { id: "extension", link, check },
    visit.tabHop(
      "the extension attaches to a granted tab with the browser's debugger; no port",
      'Open the tabwire popup on a page, and press "Share this tab".',
    ),
  ];
}

function nameProfile({ folder, name }: Profile): string {
  return join(folder, name);
}

/** `port` is the listener's, where the extension dials one. */
function whyNotConnected(visit: Visit, port: number | undefined): Finding {
  const { home, windows, report } = visit;
  const places = placesToCheck(visit);
  if (report?.sawOutdatedExtension) {
    const refresh = run(...port ? ["listen"] : setupFor(places[0])).slice(0, -1);
    return fail(
      "extension-outdated",
      "It is from another version.",
      `${refresh}, then reload tabwire at chrome://extensions.`,
    );
  }
  const onWindows = windows ? windowsChromiumFolders(windows) : [];
  const registered = places.flatMap(({ kind, location }) => kind === "file" ? dirname(dirname(location)) : []);
  const profiles = [...new Set([...onWindows, ...registered, ...chromiumFolders(process.env)])].flatMap(profilesIn);
  const having = profiles.filter(({ extension }) => extension);
  const open = profiles.filter(({ open }) => open);
  const load = `At chrome://extensions, turn on Developer mode, press "Load unpacked" and choose ${
    extensionFolder(home)
  }.`;

  const working = having.find(({ open, extension }) => open && extension === "enabled");
  if (working && !port && !onWindows.includes(working.folder)) {
    if (isSandboxed(working.folder)) {
      return fail(
        "browser-sandboxed",
        "It is in a Snap or Flatpak browser, which cannot start a native host.",
        run("listen"),
      );
    }
    const place = placeIn(working.folder);
    if (readRegistration(place, hostFolder(home, place)).owner !== "us") {
      return repairable(
        "host-not-registered",
        `It is in ${working.folder}, where the host is not registered.`,
        ...setupFor(place),
      );
    }
  }
  if (working) {
    const seen = `It is enabled in ${nameProfile(working)}, but has not connected.`;
    return fail(
      "extension-silent",
      seen,
      "Open the tabwire popup, which tries at once and shows the browser's reason.",
    );
  }
  const disabled = having.find(({ open }) => open);
  if (disabled) {
    return fail(
      "extension-disabled",
      `It is turned off in ${nameProfile(disabled)}.`,
      "Turn tabwire on at chrome://extensions.",
    );
  }
  if (having.length === 0 && port) {
    const fix = `Start the paired browser; if it is on another machine, forward its port ${port} to this one.`;
    return fail("extension-silent", "No paired browser has dialled, and none is in sight from here.", fix);
  }
  if (having.length === 0) return fail("extension-missing", "No browser profile has the extension.", load);
  if (open.length === 0) {
    return fail(
      "browser-not-running",
      `It is in ${nameProfile(having[0])}, whose browser is not running.`,
      "Start that browser.",
    );
  }
  return fail(
    "extension-other-profile",
    `It is in ${nameProfile(having[0])}, but the open profile is ${nameProfile(open[0])}.`,
    `Open that profile, or load it in this one too. ${load}`,
  );
}
