// The browsers that have connected through the extension.

import { existsSync } from "node:fs";
import type { Deadline } from "../base/deadline.ts";
import { TabwireError } from "../base/errors.ts";
import type { Transport } from "../base/transport.ts";
import type { Home } from "../host/home.ts";
import { ExtensionRoute } from "./extension.ts";
import { EXTENSION_PROTOCOL } from "./extension_protocol.ts";

/** After a hub restart, a running browser needs a moment to come back. */
const RECONNECT_MS = 2000;
/** A stopped service worker is woken by an alarm, every 30 seconds. */
const WAKE_MS = 35_000;

function outdated(): TabwireError {
  return new TabwireError(
    "no_browser",
    "The extension is from another version.",
    "Run `tabwire setup`, then reload the extension on the browser's extensions page.",
  );
}

function isRunning(pid: number | undefined): boolean {
  try {
    return pid !== undefined && process.kill(pid, 0);
  } catch {
    return false;
  }
}

export class Extensions {
  readonly routes = new Set<ExtensionRoute>();
  /** The last link that was lost. The hub's own start counts as one. */
  #lost: { at: number; pid?: number } = { at: Date.now() };
  #sawOutdated = false;

  constructor(private readonly home: Home) {}

  accept(transport: Transport): void {
    const route: ExtensionRoute = new ExtensionRoute(transport, this.home, ({ protocol, name, profile, instance }) => {
      this.#sawOutdated = protocol !== EXTENSION_PROTOCOL;
      if (this.#sawOutdated) throw outdated();
      const taken = [...this.routes].filter((other) => other !== route).map((other) => other.name);
      let unique = name;
      for (let suffix = 2; taken.includes(unique); suffix++) unique = `${name}-${suffix}`;
      this.routes.add(Object.assign(route, { name: unique, profile, instance }));
    });
    route.closed.then(() => {
      if (this.routes.delete(route) || route.knocked) this.#lost = { at: Date.now(), pid: route.browserPid };
    });
  }

  /** Resolves once `found` is true, or no browser is about to come back. */
  async awaitReturn(found: () => boolean, deadline: Deadline): Promise<void> {
    for await (const _ of deadline.attempts()) {
      const patience = isRunning(this.#lost.pid) ? WAKE_MS : RECONNECT_MS;
      if (found() || Date.now() - this.#lost.at > patience || !existsSync(this.home.extension)) return;
    }
  }

  whyNone(): TabwireError {
    if (this.#sawOutdated) return outdated();
    if (isRunning(this.#lost.pid)) {
      return new TabwireError(
        "no_browser",
        "The browser is running, but its tabwire extension has stopped.",
        "Open the tabwire popup to wake it, or check that it is enabled.",
      );
    }
    const first = existsSync(this.home.extension)
      ? "Start your browser with the tabwire extension loaded (`tabwire setup` shows how)"
      : "Run `tabwire setup` to use your own";
    return new TabwireError(
      "no_browser",
      "No browser is connected.",
      `${first}, or add --launch chromium for a throw-away one.`,
    );
  }
}
