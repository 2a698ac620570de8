// The browsers that the hub can reach: those that connected through the extension, and those that it launched.

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Deadline } from "../base/deadline.ts";
import { TabwireError } from "../base/errors.ts";
import { quote } from "../base/text.ts";
import type { Transport } from "../base/transport.ts";
import { findChromium } from "../host/find_chromium.ts";
import type { Home } from "../host/home.ts";
import type { Origin } from "../link/protocol.ts";
import { launchChromium } from "./chromium_process.ts";
import { ExtensionRoute } from "./extension.ts";
import { EXTENSION_PROTOCOL } from "./extension_protocol.ts";
import { LaunchedRoute } from "./launched.ts";
import type { Route } from "./route.ts";

/** After a hub restart, a running browser needs a moment to come back. */
const RECONNECT_MS = 2000;
const RELOAD_HINT = "Run `tabwire setup`, then reload the extension on the browser's extensions page.";

export class Browsers {
  #connected = new Set<ExtensionRoute>();
  #launched = new Set<LaunchedRoute>();
  #expectedUntil = Date.now() + RECONNECT_MS;
  #sawOutdated = false;

  constructor(private readonly home: Home) {}

  any(): boolean {
    return this.#connected.size > 0 || this.hasLaunched();
  }

  hasLaunched(): boolean {
    return this.#launched.size > 0;
  }

  accept(transport: Transport): void {
    const route: ExtensionRoute = new ExtensionRoute(transport, ({ protocol, name, profile, instance }) => {
      this.#sawOutdated = protocol !== EXTENSION_PROTOCOL;
      if (this.#sawOutdated) {
        throw new TabwireError("no_browser", "The extension is from another version.", RELOAD_HINT);
      }
      const taken = [...this.#connected].map((other) => other.name);
      let unique = name;
      for (let suffix = 2; taken.includes(unique); suffix++) unique = `${name}-${suffix}`;
      this.#connected.add(Object.assign(route, { name: unique, profile, instance }));
    });
    route.closed.then(() => {
      if (this.#connected.delete(route)) this.#expectedUntil = Date.now() + RECONNECT_MS;
    });
  }

  /** The person's browser, by name, by profile, or because there is only one. Never a substitute. */
  async personal(wanted: { name?: string; profile?: string }, deadline: Deadline): Promise<Route> {
    const patience = existsSync(this.home.extension) ? this.#expectedUntil - Date.now() : 0;
    let matches: Route[] = [];
    for await (const _ of deadline.attempts(patience)) {
      matches = [...this.#connected].filter(({ name, profile }) =>
        wanted.name ? name === wanted.name.toLowerCase() : profile === (wanted.profile ?? profile)
      );
      if (matches.length > 0) break;
    }
    if (matches.length === 1) return matches[0];
    const choose = `Choose with --browser: ${[...this.#connected].map(({ name }) => name).join(", ")}.`;
    if (matches.length > 1) throw new TabwireError("no_browser", "Several browsers are connected.", choose);
    if (this.#connected.size > 0) {
      const which = wanted.name ? `The browser ${quote(wanted.name)}` : "This session's browser";
      throw new TabwireError("no_browser", `${which} is not connected.`, choose);
    }
    if (this.#sawOutdated) throw new TabwireError("no_browser", "The extension is from another version.", RELOAD_HINT);
    const first = existsSync(this.home.extension)
      ? "Start your browser with the tabwire extension loaded (`tabwire setup` shows how)"
      : "Run `tabwire setup` to use your own";
    throw new TabwireError(
      "no_browser",
      "No browser is connected.",
      `${first}, or add --launch chromium for a throw-away one.`,
    );
  }

  async launch(
    wanted: { executablePath?: string; headed: boolean },
    { cwd, env }: Origin,
    deadline: Deadline,
  ): Promise<LaunchedRoute> {
    const executable = wanted.executablePath ? resolve(cwd, wanted.executablePath) : findChromium(env);
    if (!executable || !existsSync(executable)) {
      const cause = executable
        ? `There is no program at ${executable}.`
        : "No Chrome, Chromium, Edge or Brave was found.";
      throw new TabwireError("no_browser", cause, "Install one, or give its path with --executable-path.");
    }
    deadline.step = "launching the browser";
    const route = new LaunchedRoute(launchChromium({ executable, headed: wanted.headed, env }, this.home.scratch));
    this.#launched.add(route);
    route.closed.then(() => this.#launched.delete(route));
    try {
      await deadline.race(route.start());
      return route;
    } catch (error) {
      await route.stop();
      throw error;
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.#launched].map((route) => route.stop()));
  }
}
