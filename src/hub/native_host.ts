// The process that a browser starts for the extension. It only relays, and starts the hub if need be.

import { toFailure } from "../base/errors.ts";
import { Home } from "../host/home.ts";
import { frameStreams } from "../host/node_streams.ts";
import { refreshSetup } from "../host/upgrade.ts";
import { ensureHub } from "../link/start.ts";

export async function runNativeHost(): Promise<void> {
  const home = new Home();
  refreshSetup(home);
  const { stream: hub } = await ensureHub(home, "browser");
  const browser = frameStreams(process.stdin, process.stdout);
  // The launcher replaced itself with this process, so on Linux and macOS the parent is the browser.
  hub.send({ method: "browserProcess", params: { pid: process.ppid } });
  hub.onMessage = (message) => browser.send(message);
  browser.onMessage = (message) => hub.send(message);
  // The extension reconnects when this process ends.
  hub.onClose = browser.onClose = (reason) => {
    if (reason) console.error(`tabwire: ${toFailure(reason).message} Reload the extension if this repeats.`);
    process.exit(reason ? 1 : 0);
  };
}
