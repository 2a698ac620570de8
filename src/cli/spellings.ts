// The alias table: how other tools spell our commands, and what to use for what they have and we do not.

import { TabwireError } from "../base/errors.ts";

type Args = Record<string, unknown>;

/** agent-browser's names for our options. Its commands are ours as they stand. */
export const FLAG_SPELLINGS: Record<string, string> = { cdp: "connect" };

const NETWORK: Record<string, (args: Args) => [string, Args]> = {
  // Requests are always recorded, so starting is forgetting the earlier ones.
  start: (args) => ["network requests", { ...args, clear: true }],
  stop: (args) => ["network requests", args],
  list: (args) => ["network requests", args],
  detail: ({ requestId, ...args }) => ["network request", { id: requestId, ...args }],
};

/** Each of Kimi WebBridge's actions as a command of ours. Keys that are not renamed pass through to be checked. */
export const KIMI_ACTIONS = new Map<string, (args: Args) => [string, Args]>(Object.entries(
  {
    navigate: ({ newTab, ...args }) => [newTab === true ? "tab new" : "open", args],
    snapshot: (args) => ["snapshot", args],
    click: (args) => ["click", args],
    mouse_click: (args) => ["click", args],
    snapshot_click: ({ ref, ...args }) => ["click", { target: ref, ...args }],
    fill: ({ value, ...args }) => ["fill", { text: value, ...args }],
    key_type: (args) => ["keyboard type", args],
    send_keys: (
      { keys, ...args },
    ) => ["keyboard press", { keys: typeof keys === "string" ? keys.trim().split(/\s+/) : keys, ...args }],
    evaluate: ({ code, ...args }) => ["eval", { script: code, ...args }],
    screenshot: (args) => ["screenshot", args],
    save_as_pdf: ({ paper_format: paper, print_background: background, path, ...args }) => ["pdf", {
      path: path ?? `page-${Date.now()}.pdf`,
      paper: typeof paper === "string" ? paper.toLowerCase() : paper,
      background,
      ...args,
    }],
    network({ cmd, ...args }) {
      if (Object.hasOwn(NETWORK, String(cmd))) return NETWORK[String(cmd)](args);
      throw new TabwireError("usage", 'network needs a "cmd".', `It takes ${Object.keys(NETWORK).join(", ")}.`);
    },
    upload: (args) => ["upload", args],
    list_tabs: (args) => ["tab", args],
    close_tab: (args) => ["tab close", args],
    find_tab: ({ url, ...args }) => ["tab find", { text: url, ...args }],
  } satisfies Record<string, (args: Args) => [string, Args]>,
));

const LOGINS = "Share a tab that is logged in, or keep logins with --launch chromium --profile DIR.";

/** agent-browser's commands and flags that have another shape here. */
export const EQUIVALENTS = new Map<string, string>(Object.entries({
  "frame": "Frames are inline: refs and selectors reach into them.",
  "install": "`tabwire setup` connects your own browser; --launch chromium uses the installed one.",
  "state": LOGINS,
  "auth": LOGINS,
  "window": "Use `tabwire tab new`.",
  "diff": "Use `tabwire snapshot --delta`.",
  "scrollinto": "Use `tabwire scrollintoview`.",
  "skills": "Use `tabwire skill`.",
  "set device": "Use `tabwire set viewport <width> <height> [scale]`.",
  "get styles": "Use `tabwire eval` with getComputedStyle.",
  "--auto-connect": "Use --connect auto.",
  "--session-name": "Use --session NAME, and --profile DIR to keep logins.",
  "--state": LOGINS,
  "--headless": "--launch chromium is headless unless --headed is given.",
  "--engine": "Use --launch chromium or --launch firefox.",
  "--provider": "Use --connect with the provider's URL.",
  "--allowed-domains": "Sites are granted in the extension, or in config.json.",
  "--max-output": "Snapshots keep to a budget; narrow them with -i, -s or --find.",
  "--screenshot-format": "Use `tabwire screenshot --format`.",
  "--screenshot-quality": "Use `tabwire screenshot --quality`.",
  "--download-path": "Use `tabwire download <target> <path>`.",
  "--base64": "Pass the script with --stdin.",
}));
