// A Firefox of the hub's own. It can be reached only through a loopback port, which its one session then occupies.

import { rmSync } from "node:fs";
import { join } from "node:path";
import { abortable, sleep } from "../base/deadline.ts";
import { ignore } from "../base/errors.ts";
import { announcedEndpoint, keepSafeSettings } from "../host/profiles.ts";
import { BidiRoute } from "./bidi_route.ts";
import { BrowserProcess, type LaunchSettings } from "./browser_process.ts";
import { started } from "./connect.ts";
import { keptLink } from "./keeper.ts";
import type { OwnRoute, Traits } from "./route.ts";

const QUIT_MS = 5000;

export async function launchFirefox(
  settings: LaunchSettings,
  scratch: string,
  traits: Traits,
  signal: AbortSignal,
): Promise<OwnRoute> {
  const browser = new BrowserProcess(settings, scratch);
  if (settings.profile) keepSafeSettings(browser.profile);
  rmSync(join(browser.profile, "WebDriverBiDiServer.json"), { force: true });
  browser.start([
    "--profile",
    browser.profile,
    "--no-remote",
    "--remote-debugging-port",
    "0",
    ...settings.headed ? [] : ["--headless"],
    "about:blank",
  ]);
  try {
    const failed = browser.gone.then((cause) => Promise.reject(browser.didNotStart(cause)));
    let url: string | undefined;
    while (!(url = announcedEndpoint(browser.profile))) await abortable(Promise.race([sleep(25), failed]), signal);
    const { transport, stop } = await keptLink({ url, farewell: "browser.close", pid: browser.child.pid });
    const stopBoth = async (): Promise<void> => {
      // A profile that is kept gets the chance to save itself.
      if (settings.profile) {
        await abortable(stop().then(() => browser.gone), AbortSignal.timeout(QUIT_MS)).catch(ignore);
      }
      await browser.stop();
    };
    const route = new BidiRoute({ transport, downloads: browser.downloads, stop: stopBoth }, traits);
    route.closed.then(stopBoth);
    return await started(route, route.start(false, signal));
  } catch (error) {
    await browser.stop();
    throw error;
  }
}
