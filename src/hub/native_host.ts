// The process that a browser starts for the extension. It only relays, and starts the hub if need be.

import { toFailure } from "../base/errors.ts";
import { Home } from "../host/home.ts";
import { frameStreams } from "../host/node_streams.ts";
import { refreshSetup } from "../host/upgrade.ts";
import { answerProbe, isProbe } from "../link/probe.ts";
import { ensureHub } from "../link/start.ts";

export async function runNativeHost(): Promise<void> {
  const home = new Home();
  const browser = frameStreams(process.stdin, process.stdout);
  const early: unknown[] = [];
  await new Promise<void>((resolve) => {
    browser.onMessage = (message) => resolve(void early.push(message));
    browser.onClose = () => process.exit(0);
  });
  if (isProbe(early[0])) return browser.send(await answerProbe(early[0], home));

  refreshSetup(home);
  const { stream: hub } = await ensureHub(home, "browser");
  // The launcher replaced itself with this process, so on Linux and macOS the parent is the browser.
  hub.send({ method: "browserProcess", params: { pid: process.ppid } });
  for (const message of early) hub.send(message);
  hub.onMessage = (message) => browser.send(message);
  browser.onMessage = (message) => hub.send(message);
  // The extension reconnects when this process ends.
  hub.onClose = browser.onClose = (reason) => {
    if (reason) console.error(`tabwire: ${toFailure(reason).message} Reload the extension if this repeats.`);
    process.exit(reason ? 1 : 0);
  };
}
