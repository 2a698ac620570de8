// Commands that run in the client itself: set-up, removal and stopping the hub.

import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import * as z from "zod";
import { TabwireError } from "../base/errors.ts";
import { findBrowser } from "../host/find_browser.ts";
import type { Home } from "../host/home.ts";
import { crossesWsl, install, removeFiles, unregisterAll } from "../host/install.ts";
import { EXTENSION_ID, type Place, placeIn, usualPlaces } from "../host/native_hosts.ts";
import { firefoxProfiles, keepSafeSettings, windowsFirefoxProfiles } from "../host/profiles.ts";
import { Windows } from "../host/windows.ts";
import { inWsl, isWindowsPath, resolveEitherSide, windowsPath } from "../host/wsl.ts";
import { dialHub } from "../link/dial.ts";
import { Key } from "../link/key.ts";
import { probeLauncher } from "../link/probe.ts";
import { stopHub } from "../link/stop.ts";
import { defineLocalCommand } from "./command.ts";

function placesFor(userDataDir: string | undefined, side: string | undefined): Place[] {
  if (side && !inWsl()) throw new TabwireError("usage", "--side is for WSL, and this is not WSL.", "Leave it out.");
  const onWindows = side ? side === "windows" : inWsl() && (!userDataDir || isWindowsPath(userDataDir));
  const platform = onWindows ? "win32" : process.platform;
  if (userDataDir === undefined) return usualPlaces(platform, process.env);
  if (platform !== "win32") return [placeIn(resolve(userDataDir))];
  throw new TabwireError(
    "usage",
    "On Windows a native host is registered for all browser folders.",
    "Leave --user-data-dir out.",
  );
}

async function stopRunningHub(home: Home): Promise<boolean> {
  const link = await dialHub(home, "client");
  return link !== undefined && await stopHub(link, true);
}

const setup = defineLocalCommand({
  name: "setup",
  summary: "connect your own Chrome, Chromium, Edge or Brave",
  examples: ["setup", "setup --user-data-dir ~/work-profile"],
  args: z.object({
    userDataDir: z.string().min(1).optional().describe("register for this browser folder only"),
    side: z.enum(["windows", "linux"]).optional().describe("under WSL, where the browser runs; by default on Windows"),
    replace: z.boolean().default(false).describe("take over a registration that belongs to another home"),
  }),
  positionals: [],
  async runLocally(home, { userDataDir, side, replace }) {
    const places = placesFor(userDataDir, side);
    Key.ensure(home);
    const { extensionDir, launcher } = install(home, places, replace);
    if (places[0].kind === "registry") await probeLauncher(launcher, true);
    return { extensionDir, extensionId: EXTENSION_ID, registered: places };
  },
  render: ({ extensionDir, registered }) =>
    [
      `Registered the native host for ${registered.map(({ browser }) => browser).join(", ")}.`,
      ...registered.some(crossesWsl) ? ["A message from Windows reached the hub in WSL, and came back."] : [],
      "",
      "Now load the extension, once:",
      "  1. Open chrome://extensions (edge://extensions, brave://extensions) and turn on Developer mode.",
      '  2. Press "Load unpacked" and choose this folder. If tabwire is listed already, press its reload button.',
      `       ${extensionDir}`,
      "     If the file dialog hides it, paste the path: Ctrl+L on Linux, Cmd+Shift+G on macOS.",
      '  3. Log in to a site, open tabwire from the puzzle-piece menu, and press "Share this tab".',
      "  4. Run `tabwire snapshot`. If that fails, `tabwire doctor` says why.",
    ].join("\n"),
});

const setupFirefox = defineLocalCommand({
  name: "setup firefox",
  summary: "explain how to use your own Firefox, and prepare a profile for it",
  examples: ["setup firefox", "setup firefox ~/.mozilla/firefox/abcd1234.default-release"],
  args: z.object({
    folder: z.string().min(1).optional().describe("a profile folder, in whose user.js the safe settings are kept on"),
  }),
  positionals: ["folder"],
  runLocally(home, { folder }) {
    const prepared = folder && resolveEitherSide(".", folder);
    if (prepared && !existsSync(join(prepared, "prefs.js"))) {
      throw new TabwireError(
        "usage",
        `${prepared} is not a Firefox profile.`,
        "Firefox shows its profile folder at about:support.",
      );
    }
    if (prepared) keepSafeSettings(prepared);
    const windows = Windows.beyondWsl();
    // Under WSL, Firefox is on Windows unless the folder is not.
    const onWindows = windows && (prepared ? /^[a-z]:/i.test(windowsPath(prepared) ?? "") : true);
    return Promise.resolve({
      prepared: prepared && onWindows ? windowsPath(prepared) : prepared,
      profiles: [...windows ? windowsFirefoxProfiles(windows) : [], ...firefoxProfiles(process.env)],
      program: onWindows
        ? "C:\\Program Files\\Mozilla Firefox\\firefox.exe"
        : findBrowser("firefox", process.env) ?? "firefox",
      config: home.config,
    });
  },
  render: ({ prepared, profiles, program, config }) =>
    [
      "Firefox is driven through its debugging port. Before you use that, know two things:",
      "  - The port has no authentication. While it is open, any program on this machine can use your logins.",
      "  - Sites can see that the browser is automated (navigator.webdriver), and some refuse it.",
      "So give the flag for one run at a time, and never put it in a shortcut.",
      "",
      ...prepared
        ? [`  1. Done: user.js in ${prepared} keeps Safe Browsing and password saving on under that flag.`]
        : [
          "  1. The flag turns off Safe Browsing and password saving, unless remote.prefs.recommended is false.",
          "     Set that in about:config, or run `tabwire setup firefox <profile folder>`.",
          ...profiles.map((profile) => `       ${profile}`),
        ],
      "  2. Quit Firefox, then start it with:",
      `       "${program}" --remote-debugging-port 0${prepared ? ` --profile "${prepared}"` : ""}`,
      `  3. Grant sites in ${config}: {"allow": {"https://shop.example": "act"}}`,
      "  4. Run `tabwire connect auto`, then `tabwire tab`.",
    ].join("\n"),
});

const uninstall = defineLocalCommand({
  name: "uninstall",
  summary: "remove what setup added, and stop the hub",
  examples: ["uninstall"],
  args: z.object({}),
  positionals: [],
  async runLocally(home) {
    // Registrations go first, or the browser would start the hub again.
    const removed = unregisterAll(home);
    await stopRunningHub(home);
    return { removed, home: home.dir, kept: removeFiles(home) };
  },
  render: ({ removed, home, kept }) =>
    [
      ...removed.map(({ location }) => `removed ${location}`),
      kept.length > 0 ? `kept in ${home}: ${kept.join(", ")}` : `nothing of tabwire's is left in ${home}`,
      "Last, remove tabwire on the browser's extensions page, and delete the executable.",
    ].join("\n"),
});

const hubStop = defineLocalCommand({
  name: "hub stop",
  summary: "stop the background process and close launched browsers",
  examples: ["hub stop"],
  args: z.object({}),
  positionals: [],
  runLocally: async (home) => ({ stopped: await stopRunningHub(home) }),
  render: ({ stopped }) => stopped ? "stopped the hub" : "no hub was running",
});

export const setupCommands = [setup, setupFirefox, uninstall, hubStop];
