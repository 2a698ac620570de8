// Where each browser looks for a native host, and the files that lead it to this executable.

import { createHash } from "node:crypto";
import { join } from "node:path";
import extensionManifest from "../../extension/manifest.json" with { type: "json" };
import { NATIVE_HOST } from "../base/native_host_name.ts";
import { settingsFolder } from "./profiles.ts";

/** A manifest file, or on Windows a registry key that names one. */
export interface Place {
  browser: string;
  kind: "file" | "registry";
  location: string;
}

/** Brave reads Chrome's folder on macOS. */
const BROWSERS = [
  { browser: "Chrome", linux: "google-chrome", darwin: "Google/Chrome", win32: "Google\\Chrome" },
  { browser: "Chromium", linux: "chromium", darwin: "Chromium", win32: "Chromium" },
  { browser: "Edge", linux: "microsoft-edge", darwin: "Microsoft Edge", win32: "Microsoft\\Edge" },
  {
    browser: "Brave",
    linux: "BraveSoftware/Brave-Browser",
    darwin: "Google/Chrome",
    win32: "BraveSoftware\\Brave-Browser",
  },
];

/** The manifest's public key fixes the id: the first half of its SHA-256, in the letters a to p. */
export const EXTENSION_ID: string = createHash("sha256").update(extensionManifest.key, "base64").digest("hex").slice(
  0,
  32,
)
  .replace(/./g, (digit) => String.fromCharCode(97 + parseInt(digit, 16)));

export function placeIn(userDataDir: string, browser = userDataDir): Place {
  return { browser, kind: "file", location: join(userDataDir, "NativeMessagingHosts", `${NATIVE_HOST}.json`) };
}

export function usualPlaces(platform: string, env: Record<string, string | undefined>): Place[] {
  return BROWSERS.map(({ browser, linux, darwin, win32 }): Place => {
    if (platform === "win32") {
      return { browser, kind: "registry", location: `HKCU\\Software\\${win32}\\NativeMessagingHosts\\${NATIVE_HOST}` };
    }
    if (platform === "darwin") return placeIn(join(settingsFolder(platform, env), darwin), browser);
    return placeIn(join(settingsFolder(platform, env), linux), browser);
  });
}

export function hostManifest(launcher: string): string {
  const manifest = {
    name: NATIVE_HOST,
    description: "Connects the tabwire extension to the tabwire hub",
    path: launcher,
    type: "stdio",
    allowed_origins: [`chrome-extension://${EXTENSION_ID}/`],
  };
  return JSON.stringify(manifest, null, 2) + "\n";
}

/** A manifest can pass neither arguments nor the home, so it names a small script. */
export function launcherScript(platform: string, home: string, command: string[]): { name: string; text: string } {
  if (platform === "win32") {
    const words = command.map((word) => `"${word.replaceAll("%", "%%")}"`).join(" ");
    // cmd reads each line in the current code page, so paths in any language work after chcp.
    const lines = [
      "@echo off",
      "chcp 65001 >nul <nul",
      `set "TABWIRE_HOME=${home.replaceAll("%", "%%")}"`,
      `${words} --native-host`,
    ];
    return { name: "launcher.bat", text: lines.join("\r\n") + "\r\n" };
  }
  const quoted = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`;
  return {
    name: "launcher",
    text: `#!/bin/sh\nexport TABWIRE_HOME=${quoted(home)}\nexec ${command.map(quoted).join(" ")} --native-host\n`,
  };
}
