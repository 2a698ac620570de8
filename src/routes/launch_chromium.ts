// A Chromium of the hub's own, reached by pipe so that no port is open. It exits when the pipe closes.

import type { Readable, Writable } from "node:stream";
import { abortable } from "../base/deadline.ts";
import { TabwireError } from "../base/errors.ts";
import type { Transport } from "../base/transport.ts";
import { BrowserProcess, type LaunchSettings } from "./browser_process.ts";
import { CdpRoute } from "./cdp_route.ts";
import { started } from "./connect.ts";
import type { OwnRoute, Traits } from "./route.ts";

const SLOW_FEATURES = [
  ...["Translate", "OptimizationHints", "MediaRouter", "AutofillServerCommunication"],
  // Parts of the window that are web pages, each with a process to start.
  ...["InitialWebUI", "PreloadTopChromeWebUI", "WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIReloadButton"],
  // After input, a page's own tasks would wait for the next frame.
  "DeferRendererTasksAfterInput",
];

const FLAGS = [
  "--remote-debugging-pipe",
  "--no-startup-window",
  "--no-first-run",
  "--no-default-browser-check",
  "--window-size=1280,860",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-component-extensions-with-background-pages",
  "--disable-default-apps",
  "--disable-extensions",
  "--disable-sync",
  "--disable-breakpad",
  `--disable-features=${SLOW_FEATURES}`,
];

export function launchChromium(
  settings: LaunchSettings,
  scratch: string,
  traits: Traits,
  signal: AbortSignal,
): Promise<OwnRoute> {
  const browser = new BrowserProcess(settings, scratch);
  const flags = [...FLAGS, `--user-data-dir=${browser.profile}`];
  if (!settings.headed) flags.push("--headless", "--mute-audio");
  // A kept profile needs the system's keyring to read its own cookies.
  if (!settings.profile) flags.push("--password-store=basic", "--use-mock-keychain");
  // Chromium refuses to run as root with its sandbox.
  if (process.getuid?.() === 0) flags.push("--no-sandbox");
  browser.start(flags, 2);

  const [input, output] = browser.child.stdio.slice(3) as [Writable, Readable];
  const transport: Transport = {
    send: (message) => input.write(`${JSON.stringify(message)}\0`),
    close: () => browser.stop(),
  };
  let answered = false;
  let partial = "";
  output.setEncoding("utf8").on("data", (text: string) => {
    answered = true;
    const messages = text.split("\0");
    messages[0] = partial + messages[0];
    partial = messages.pop()!;
    for (const message of messages) transport.onMessage?.(JSON.parse(message));
  });
  const exited = new TabwireError(
    "no_browser",
    "The launched browser has exited.",
    "Pass --launch to start a new one.",
  );
  browser.gone.then((cause) => transport.onClose?.(answered ? exited : browser.didNotStart(cause)));

  const route = new CdpRoute({ transport, downloads: browser.downloads, stop: () => browser.stop() }, traits);
  return started(route, abortable(route.start(), signal));
}
