// Where browsers keep their profiles, and the debugging endpoints that running ones have announced there.

import { appendFileSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

type Environment = Record<string, string | undefined>;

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

export function settingsFolder(platform: string, env: Environment): string {
  if (platform === "win32") return process.env.LOCALAPPDATA ?? homedir();
  return platform === "darwin"
    ? join(homedir(), "Library/Application Support")
    : env.XDG_CONFIG_HOME || join(homedir(), ".config");
}

export function firefoxProfiles(env: Environment): string[] {
  const roots = [
    join(homedir(), ".mozilla/firefox"),
    join(homedir(), "snap/firefox/common/.mozilla/firefox"),
    join(settingsFolder(process.platform, env), process.platform === "darwin" ? "Firefox/Profiles" : "mozilla/firefox"),
    ...process.env.APPDATA ? [join(process.env.APPDATA, "Mozilla/Firefox/Profiles")] : [],
  ];
  return roots.filter((root) => existsSync(root)).flatMap((root) => readdirSync(root).map((name) => join(root, name)))
    .filter((folder) => existsSync(join(folder, "prefs.js")));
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

export function usualEndpoints(env: Environment): string[] {
  const platform = process.platform === "darwin" || process.platform === "win32" ? process.platform : "linux";
  const folders = [
    ...CHROMIUM_FOLDERS.map((folder) => join(settingsFolder(platform, env), folder[platform])),
    join(homedir(), "snap/chromium/common/chromium"),
    ...firefoxProfiles(env),
  ];
  return folders.flatMap((folder) => announcedEndpoint(folder) || []);
}

/** Without this, the debugging flag turns off Safe Browsing, password saving and some hundred other settings. */
export function keepSafeSettings(profile: string): void {
  const path = join(profile, "user.js");
  const line = 'user_pref("remote.prefs.recommended", false);';
  if (!existsSync(path) || !readFileSync(path, "utf8").includes(line)) appendFileSync(path, `\n${line}\n`);
}
