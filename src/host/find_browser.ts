// Finds an installed browser.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

export type Family = "chromium" | "firefox";

const PLACES = {
  chromium: {
    programs: [
      "chromium",
      "chromium-browser",
      "google-chrome",
      "google-chrome-stable",
      "microsoft-edge",
      "brave-browser",
    ],
    mac: ["Google Chrome", "Chromium", "Microsoft Edge", "Brave Browser"].map((app) =>
      `${app}.app/Contents/MacOS/${app}`
    ),
    windows: [
      "Google\\Chrome\\Application\\chrome.exe",
      "Chromium\\Application\\chrome.exe",
      "Microsoft\\Edge\\Application\\msedge.exe",
      "BraveSoftware\\Brave-Browser\\Application\\brave.exe",
    ],
  },
  firefox: {
    programs: ["firefox", "firefox-esr"],
    mac: ["Firefox.app/Contents/MacOS/firefox"],
    windows: ["Mozilla Firefox\\firefox.exe"],
  },
};

export function findBrowser(family: Family, env: Record<string, string | undefined>): string | undefined {
  const { programs, mac, windows } = PLACES[family];
  const roots = [process.env.LOCALAPPDATA, process.env.PROGRAMFILES, process.env["PROGRAMFILES(X86)"]];
  const folders = [...(env.PATH ?? "").split(delimiter).filter((folder) => folder.startsWith("/")), "/usr/bin"];
  const candidates = process.platform === "win32"
    ? windows.flatMap((program) => roots.flatMap((root) => root ? join(root, program) : []))
    : [
      ...mac.map((app) => `/Applications/${app}`),
      ...programs.flatMap((program) => folders.map((folder) => join(folder, program))),
    ];
  return candidates.find((path) => existsSync(path));
}
