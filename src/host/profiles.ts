// Where browsers keep their profiles, and the debugging endpoints that running ones have announced there.

import { appendFileSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { type Environment, Windows } from "./windows.ts";

const CHROMIUM_FOLDERS = [
  { linux: "google-chrome", darwin: "Google/Chrome", win32: "Google/Chrome/User Data" },
  { linux: "chromium", darwin: "Chromium", win32: "Chromium/User Data" },
  { linux: "microsoft-edge", darwin: "Microsoft Edge", win32: "Microsoft/Edge/User Data" },
  {
    linux: "BraveSoftware/Brave-Browser",
    darwin: "BraveSoftware/Brave-Browser",
    win32: "BraveSoftware/Brave-Browser/User Data",
  },
];

/** Snap and Flatpak browsers, which cannot start a native host. */
const SANDBOXED_FOLDERS = [
  "snap/chromium/common/chromium",
  ".var/app/org.chromium.Chromium/config/chromium",
  ".var/app/com.google.Chrome/config/google-chrome",
];

export function settingsFolder(platform: string, env: Environment): string {
  if (platform === "win32") return process.env.LOCALAPPDATA ?? homedir();
  return platform === "darwin"
    ? join(homedir(), "Library/Application Support")
    : env.XDG_CONFIG_HOME || join(homedir(), ".config");
}

/** The user data folders of Chromium's family on Windows. */
export function windowsChromiumFolders(windows: Windows): string[] {
  const root = windows.folder("LOCALAPPDATA");
  return CHROMIUM_FOLDERS.map(({ win32 }) => join(root, win32));
}

/** Those of this side. */
export function chromiumFolders(env: Environment): string[] {
  const platform = process.platform === "darwin" || process.platform === "win32" ? process.platform : "linux";
  return [
    ...CHROMIUM_FOLDERS.map((folder) => join(settingsFolder(platform, env), folder[platform])),
    ...SANDBOXED_FOLDERS.map((folder) => join(homedir(), folder)),
  ];
}

export function isSandboxed(folder: string): boolean {
  return SANDBOXED_FOLDERS.some((end) => folder.endsWith(end));
}

function profilesIn(roots: string[]): string[] {
  return roots.filter((root) => existsSync(root)).flatMap((root) => readdirSync(root).map((name) => join(root, name)))
    .filter((folder) => existsSync(join(folder, "prefs.js")));
}

export function windowsFirefoxProfiles(windows: Windows): string[] {
  return profilesIn([join(windows.folder("APPDATA"), "Mozilla/Firefox/Profiles")]);
}

export function firefoxProfiles(env: Environment): string[] {
  if (process.platform === "win32") return windowsFirefoxProfiles(Windows.require());
  return profilesIn([
    join(homedir(), ".mozilla/firefox"),
    join(homedir(), "snap/firefox/common/.mozilla/firefox"),
    join(settingsFolder(process.platform, env), process.platform === "darwin" ? "Firefox/Profiles" : "mozilla/firefox"),
  ]);
}

/** The WebSocket URL that a browser using this folder has announced. The file may have outlived it. */
export function announcedEndpoint(folder: string): string | undefined {
  const read = (name: string): string => existsSync(join(folder, name)) ? readFileSync(join(folder, name), "utf8") : "";
  const [, port, path] = /^(\d+)\r?\n(\/devtools\/\S+)/.exec(read("DevToolsActivePort")) ?? [];
  if (port) return `ws://127.0.0.1:${port}${path}`;
  const bidi = read("WebDriverBiDiServer.json");
  const bidiPort = /"ws_port":\s*(\d+)\s*[,}]/.exec(bidi)?.[1];
  return bidiPort && `ws://${bidi.includes("::1") ? "[::1]" : "127.0.0.1"}:${bidiPort}/session`;
}

export interface Announcement {
  url: URL;
  folder: string;
  /** It is on the other side of WSL. */
  onWindows: boolean;
}

export function usualAnnouncements(env: Environment): Announcement[] {
  const announced = (folders: string[], onWindows: boolean): Announcement[] =>
    folders.flatMap((folder) => {
      const url = announcedEndpoint(folder) ?? "";
      return URL.canParse(url) ? { url: new URL(url), folder, onWindows } : [];
    });
  const windows = Windows.beyondWsl(env);
  return [
    ...announced([...chromiumFolders(env), ...firefoxProfiles(env)], false),
    ...announced(windows ? [...windowsChromiumFolders(windows), ...windowsFirefoxProfiles(windows)] : [], true),
  ];
}

/** Without this, the debugging flag turns off Safe Browsing, password saving and some hundred other settings. */
export function keepSafeSettings(profile: string): void {
  const path = join(profile, "user.js");
  const line = 'user_pref("remote.prefs.recommended", false);';
  if (!existsSync(path) || !readFileSync(path, "utf8").includes(line)) appendFileSync(path, `\n${line}\n`);
}
