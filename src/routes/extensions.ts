// The browsers that have connected through the extension.

import { existsSync } from "node:fs";
import type { Deadline } from "../base/deadline.ts";
import { TabwireError } from "../base/errors.ts";
import type { Transport } from "../base/transport.ts";
import type { Home } from "../host/home.ts";
import { crossesWsl, recordedPlaces } from "../host/install.ts";
import { isRunning } from "../host/processes.ts";
import { distributionStart } from "../host/wsl.ts";
import { ExtensionRoute } from "./extension.ts";
import { EXTENSION_PROTOCOL } from "./extension_protocol.ts";
import { Listener } from "./listener.ts";
import type { Route } from "./route.ts";

/** After a hub restart, a running browser needs a moment to come back. */
const RECONNECT_MS = 2000;
/** A stopped service worker is woken by an alarm, every 30 seconds. */
const WAKE_MS = 35_000;
/** A paired extension dials every 2 seconds, and Chrome holds each try back for up to 5 after many have failed. */
const REDIAL_MS = 10_000;

function outdated(): TabwireError {
  return new TabwireError(
    "no_browser",
    "The extension is from another version.",
    "Run `tabwire setup`, then reload the extension on the browser's extensions page.",
  );
}

export class Extensions {
  readonly routes = new Set<ExtensionRoute>();
  /** Those of the routes that came through the listener. */
  readonly paired = new WeakSet<Route>();
  readonly listener: Listener;
  sawOutdated = false;
  onAccept?: (route: Route) => void;
  /** The last link that was lost. The hub's own start counts as one. */
  #lost: { at: number; pid?: number } = { at: Date.now() };

  constructor(private readonly home: Home) {
    this.listener = new Listener(home, (transport) => this.paired.add(this.accept(transport)));
  }

  accept(transport: Transport): Route {
    const route: ExtensionRoute = new ExtensionRoute(transport, this.home, ({ protocol, name, profile, instance }) => {
      this.sawOutdated = protocol !== EXTENSION_PROTOCOL;
      if (this.sawOutdated) throw outdated();
      const taken = [...this.routes].filter((other) => other !== route).map((other) => other.name);
      let unique = name;
      for (let suffix = 2; taken.includes(unique); suffix++) unique = `${name}-${suffix}`;
      this.routes.add(Object.assign(route, { name: unique, profile, instance }));
    });
    route.closed.then(() => {
      if (this.routes.delete(route) || route.knocked) this.#lost = { at: Date.now(), pid: route.browserPid };
    });
    this.onAccept?.(route);
    return route;
  }

  /** Resolves once `found` is true, or no browser is about to come back. */
  async awaitReturn(found: () => boolean, deadline: Deadline): Promise<void> {
    for await (const _ of deadline.attempts()) {
      if (found() || !existsSync(this.home.extension) || Date.now() > this.#expectedBy()) return;
    }
  }

  #expectedBy(): number {
    const { at, pid } = this.#lost;
    const patience = isRunning(pid) ? WAKE_MS : this.listener.expectsBrowser ? REDIAL_MS : RECONNECT_MS;
    // The launcher on Windows leaves a stopped WSL alone, so the browser learns of its start only at the next alarm.
    return Math.max(at + patience, recordedPlaces(this.home).some(crossesWsl) ? distributionStart() + WAKE_MS : 0);
  }

  whyNone(): TabwireError {
    if (this.sawOutdated) return outdated();
    if (isRunning(this.#lost.pid)) {
      return new TabwireError(
        "no_browser",
        "The browser is running, but its tabwire extension has stopped.",
        "Open the tabwire popup to wake it, or check that it is enabled.",
      );
    }
    const first = existsSync(this.home.extension)
      ? "Start your browser with the tabwire extension loaded (`tabwire doctor` says what is missing)"
      : "Run `tabwire setup` to use your own";
    return new TabwireError(
      "no_browser",
      "No browser is connected.",
      `${first}, or add --launch chromium for a throw-away one.`,
    );
  }
}
