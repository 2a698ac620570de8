// Routes to browsers that are already running, or that a WebDriver server starts.

import { ignore, TabwireError } from "../base/errors.ts";
import { shorten, squeeze } from "../base/text.ts";
import { readConfig } from "../host/config.ts";
import type { Home } from "../host/home.ts";
import { bidiCapabilities, BidiRoute } from "./bidi_route.ts";
import { CdpRoute } from "./cdp_route.ts";
import { type Address, type Endpoint, nameEndpoint, requestBelow } from "./endpoint.ts";
import { keptLink } from "./keeper.ts";
import { type OwnRoute, THROW_AWAY, type Traits } from "./route.ts";
import { openWebSocket } from "./web_socket.ts";

const START_MS = 120_000;

/** Stops a route that fails to start. */
export async function started<T extends OwnRoute>(route: T, starting: Promise<void>): Promise<T> {
  try {
    await starting;
    return route;
  } catch (error) {
    await route.stop();
    throw error;
  }
}

export async function connectTo({ kind, url, relay }: Endpoint, home: Home): Promise<OwnRoute> {
  if (kind === "webdriver") return newWebDriverSession({ url, relay }, home);
  const traits: Traits = {
    kind: "connect",
    name: `${kind === "cdp" ? "chromium" : "bidi"}-${url.port || url.hostname}`,
    profile: `connect ${url.host}`,
    personal: true,
  };
  if (kind === "cdp") {
    const transport = await openWebSocket({ url, relay });
    const route = new CdpRoute({ transport, stop: () => Promise.resolve(transport.close()) }, traits);
    return started(route, route.start());
  }
  const hasSession = /\/session\/./.test(url.pathname);
  const route = new BidiRoute(
    await keptLink({ url: url.href, relay, farewell: hasSession ? undefined : "session.end" }),
    traits,
  );
  return started(route, route.start(hasSession, AbortSignal.timeout(START_MS)));
}

/** The server starts a new browser, which holds nothing of the person's. */
async function newWebDriverSession({ url, relay }: Address, home: Home): Promise<OwnRoute> {
  const signal = AbortSignal.timeout(START_MS);
  const alwaysMatch = { ...readConfig(home).capabilities, ...bidiCapabilities(false), webSocketUrl: true };
  const reply = await requestBelow({ url, relay }, "/session", signal, "POST", { capabilities: { alwaysMatch } });
  const { sessionId, capabilities, message = reply.statusText } = (await reply.json().catch(ignore))?.value ?? {};
  const hint = `Set "capabilities" in ${home.config} to what that server needs.`;
  if (!sessionId) {
    throw new TabwireError(
      "no_browser",
      `${nameEndpoint(url)} started no browser: ${shorten(squeeze(message), 300)}`,
      hint,
    );
  }
  const session = new URL(url);
  session.pathname = `${url.pathname.replace(/\/$/, "")}/session/${sessionId}`;
  if (typeof capabilities.webSocketUrl !== "string") {
    await requestBelow({ url: session, relay }, "", signal, "DELETE").catch(ignore);
    throw new TabwireError("no_browser", `The browser at ${nameEndpoint(url)} does not offer WebDriver BiDi.`, hint);
  }
  const link = await keptLink({ url: capabilities.webSocketUrl, relay, webDriver: session.href });
  const route = new BidiRoute(link, {
    kind: "connect",
    name: `${capabilities.browserName}-${url.port || url.hostname}`,
    profile: THROW_AWAY,
    personal: false,
  });
  return started(route, route.start(true, signal));
}
