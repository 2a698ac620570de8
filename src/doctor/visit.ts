// One run of the doctor: what it was asked about, and what earlier hops have found for the later ones.

import { BUILD } from "../base/build.ts";
import { hasCode, toFailure } from "../base/errors.ts";
import { Peer } from "../base/rpc.ts";
import { count } from "../base/text.ts";
import { type BrowserChoice, Sessions } from "../browser/sessions.ts";
import { readConfig } from "../host/config.ts";
import type { Home } from "../host/home.ts";
import { thisSide } from "../host/processes.ts";
import { Windows } from "../host/windows.ts";
import { inWsl, networkingMode, wslDistribution } from "../host/wsl.ts";
import { dialHub } from "../link/dial.ts";
import { type HubApi, hubLost, type HubReport, type RoundTrip } from "../link/protocol.ts";
import { Browsers } from "../routes/browsers.ts";
import { fail, type Finding, type Hop, ok, run } from "./check.ts";

export type Question = BrowserChoice & { session: string; timeout?: number };

export class Visit {
  readonly windows = Windows.reach();
  /** Nothing while no hub runs. The doctor starts none. */
  report?: HubReport;
  /** Set by the hop that reaches the browser. */
  roundTrip?: () => Promise<RoundTrip>;
  #hub?: Peer<Record<never, never>, HubApi>;
  #hubFinding = ok("Not running; the next command or the browser starts it.");
  #own?: Sessions;

  constructor(readonly home: Home, readonly question: Question) {}

  /** For a browser that the hub does not hold. */
  get ownSessions(): Sessions {
    return this.#own ??= new Sessions(this.home, new Browsers(this.home));
  }

  /** Before the walk, because what the hub holds decides which hops there are. */
  async askHub(): Promise<void> {
    try {
      const link = await dialHub(this.home, "client");
      if (!link) return;
      this.#hub = new Peer(link.stream, {}, hubLost);
      if (link.build !== BUILD) {
        this.#hubFinding = fail("hub-outdated", `It is version ${link.build}.`, run("hub", "stop"));
        return;
      }
      this.report = await this.#hub.call("examine", null);
      this.#hubFinding = ok(`Running as pid ${this.report.pid}.`);
    } catch (error) {
      const { message, hint } = toFailure(error);
      this.#hubFinding = fail("hub-broken", message, hint);
    }
  }

  /** The round trip goes to the first of the hub's browsers that has a granted tab. */
  useHubsBrowsers(names: string[]): void {
    this.roundTrip = async () => {
      for (const browser of names) {
        const trip = await this.#hub!.call("roundTrip", { browser });
        if (trip.tabs > 0) return trip;
      }
      return { tabs: 0 };
    };
  }

  firstHops(): Hop[] {
    const socket = process.platform === "win32" ? "named pipe" : "socket";
    return [{ id: "client", check: () => this.#checkClient() }, {
      id: "hub",
      link: `the client dials the hub, which listens on a user-only ${socket} ${thisSide()}; no port`,
      check: () => this.#hubFinding,
    }];
  }

  /** `sharing` is the way to grant a tab. */
  tabHop(link: string, sharing: string): Hop {
    const check = async (): Promise<Finding> => {
      try {
        const { tabs, ms } = await this.roundTrip!();
        if (tabs === 0) return fail("no-tab", "No tab is granted.", sharing);
        return ok(`${count(tabs, "granted tab")}; a BiDi round trip took ${ms} ms.`);
      } catch (error) {
        // The dialog's text is the page's, and stays out of the report.
        if (hasCode(error, "dialog_open")) return fail("tab-silent", "A dialog is open in the tab.", error.hint);
        if (hasCode(error, "timeout", "no_tab")) return fail("tab-silent", error.message, "Reload or close that tab.");
        throw error;
      }
    };
    return { id: "tab", link, check };
  }

  async end(): Promise<void> {
    this.#hub?.close();
    await this.#own?.browsers.close();
  }

  #checkClient(): Finding {
    readConfig(this.home);
    const place = inWsl()
      ? `in WSL (${wslDistribution()}, networking ${networkingMode()}, interop ${this.windows ? "on" : "off"})`
      : `on ${process.platform}`;
    return ok(`tabwire ${BUILD} ${place}, home ${this.home.dir}.`);
  }
}
