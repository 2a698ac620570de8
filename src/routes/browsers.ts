// Every browser that the hub can reach: through the extension, by a connection of its own, or launched.

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Deadline } from "../base/deadline.ts";
import { ignore, TabwireError } from "../base/errors.ts";
import { quote } from "../base/text.ts";
import { type Family, findBrowser } from "../host/find_browser.ts";
import type { Home } from "../host/home.ts";
import type { Origin } from "../link/protocol.ts";
import { connectTo } from "./connect.ts";
import { type Endpoint, findEndpoint, nameEndpoint } from "./endpoint.ts";
import { Extensions } from "./extensions.ts";
import { launchChromium } from "./launch_chromium.ts";
import { launchFirefox } from "./launch_firefox.ts";
import { type OwnRoute, type Route, THROW_AWAY, type Traits } from "./route.ts";

export interface LaunchChoice {
  headed: boolean;
  profile?: string;
  executablePath?: string;
}

export class Browsers {
  readonly extensions: Extensions;
  #own = new Set<OwnRoute>();
  /** By host and port. An attempt outlives its command, so that a browser that asks for approval asks once. */
  #connections = new Map<string, Promise<OwnRoute>>();

  constructor(private readonly home: Home) {
    this.extensions = new Extensions(home);
  }

  all(): Route[] {
    return [...this.extensions.routes, ...this.#own];
  }

  any(): boolean {
    return this.all().length > 0 || this.#connections.size > 0 || this.extensions.listener.wanted;
  }

  /** Whether a browser would end with the hub. */
  hasLaunched(): boolean {
    return [...this.#own].some(({ kind, personal }) => kind === "launch" || !personal);
  }

  awaitPersonal(deadline: Deadline): Promise<void> {
    return this.extensions.awaitReturn(() => this.extensions.routes.size > 0, deadline);
  }

  /** The person's browser, by name, by profile, or because only one has the extension. Never a substitute. */
  async personal({ name, profile }: { name?: string; profile?: string }, deadline: Deadline): Promise<Route> {
    const shared = (): Route[] => this.all().filter(({ personal, kind }) => personal && kind !== "launch");
    const matches = (): Route[] =>
      shared().filter((route) =>
        name ? route.name === name.toLowerCase() : profile ? route.profile === profile : route.kind === "extension"
      );
    await this.extensions.awaitReturn(() => matches().length > 0, deadline);
    if (matches().length === 1) return matches()[0];
    if (shared().length === 0) throw this.extensions.whyNone();
    const which = name
      ? `The browser ${quote(name)}`
      : profile
      ? "This session's browser"
      : "A browser with the extension";
    const cause = matches().length > 1 ? "Several browsers are connected." : `${which} is not connected.`;
    throw new TabwireError(
      "no_browser",
      cause,
      `Choose with --browser: ${shared().map((route) => route.name).join(", ")}.`,
    );
  }

  async connect(given: string, { env }: Origin, deadline: Deadline): Promise<OwnRoute> {
    deadline.step = "looking for the browser";
    const endpoint = await deadline.race(findEndpoint(given, env, deadline.signal));
    deadline.step = `connecting to ${nameEndpoint(endpoint.url)}${
      endpoint.kind === "cdp" ? ", which may be waiting for the person to allow it" : ""
    }`;
    if (endpoint.kind !== "webdriver") return deadline.race(this.#sharedConnection(endpoint));
    const connecting = connectTo(endpoint, this.home).then((route) => this.#hold(route));
    // A browser that comes too late belongs to nobody.
    return deadline.race(connecting).catch((error) => {
      connecting.then((route) => route.stop(), ignore);
      throw error;
    });
  }

  async launch(
    family: Family,
    { headed, profile, executablePath }: LaunchChoice,
    { cwd, env }: Origin,
    deadline: Deadline,
  ): Promise<OwnRoute> {
    const executable = executablePath ? resolve(cwd, executablePath) : findBrowser(family, env);
    if (!executable || !existsSync(executable)) {
      const missing = family === "firefox" ? "No Firefox was found." : "No Chrome, Chromium, Edge or Brave was found.";
      throw new TabwireError(
        "no_browser",
        executable ? `There is no program at ${executable}.` : missing,
        "Install one, or give its path with --executable-path.",
      );
    }
    deadline.step = "launching the browser";
    const traits: Traits = {
      kind: "launch",
      name: `launched-${family}`,
      profile: THROW_AWAY,
      personal: profile !== undefined,
    };
    const settings = { executable, headed, env, profile: profile && resolve(cwd, profile) };
    const route = await (family === "firefox" ? launchFirefox : launchChromium)(
      settings,
      this.home.scratch,
      traits,
      deadline.signal,
    );
    return this.#hold(route);
  }

  /** Ends a route of the hub's own. */
  async release(route: Route): Promise<void> {
    if (!this.#own.has(route as OwnRoute)) return;
    await (route as OwnRoute).stop();
    await route.closed;
  }

  async close(): Promise<void> {
    await Promise.all([...this.#own].map((route) => route.stop()));
  }

  #sharedConnection(endpoint: Endpoint): Promise<OwnRoute> {
    const key = `${endpoint.url.host.replace("localhost", "127.0.0.1")} ${endpoint.relay ? "Windows" : "here"}`;
    if (!this.#connections.has(key)) {
      const connecting = connectTo(endpoint, this.home).then((route) => this.#hold(route));
      this.#connections.set(key, connecting);
      connecting.then((route) => route.closed, ignore).then(() => this.#connections.delete(key));
    }
    return this.#connections.get(key)!;
  }

  #hold(route: OwnRoute): OwnRoute {
    this.#own.add(route);
    route.closed.then(() => this.#own.delete(route));
    return route;
  }
}
