// Works out what `--connect` names and the way there, without raising a browser's approval prompt.

import { once } from "node:events";
import { request } from "node:http";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { hasCode, ignore, TabwireError } from "../base/errors.ts";
import { quote } from "../base/text.ts";
import { isForwarder, windowsHolders } from "../host/processes.ts";
import { type Announcement, usualAnnouncements } from "../host/profiles.ts";
import { type Environment, Windows } from "../host/windows.ts";
import { inWsl, networkingMode, sharesLoopback } from "../host/wsl.ts";
import { type Relay, relayThrough, throughRelay } from "./relay.ts";

export interface Address {
  url: URL;
  /** The URL's loopback is that of Windows, which this WSL does not share. */
  relay?: Relay;
}

export interface Endpoint extends Address {
  kind: "cdp" | "bidi" | "webdriver";
}

/** Loopback answers at once, except that mirrored networking may drop what goes to a closed port. */
const LOOPBACK_MS = 2000;

/** For messages: a cloud's URL carries its password. */
export function nameEndpoint({ host }: URL): string {
  return host;
}

export function isLoopback({ hostname }: URL): boolean {
  return ["127.0.0.1", "localhost", "[::1]"].includes(hostname);
}

export function portOf({ port, protocol }: URL): number {
  return Number(port || (protocol.endsWith("s:") ? 443 : 80));
}

function ofSocket({ url, relay }: Address): Endpoint {
  if (url.pathname === "/") url.pathname = "/session";
  return { kind: url.pathname.startsWith("/devtools/") ? "cdp" : "bidi", url, relay };
}

/** What a bare connection meets. No browser asks the person about one. */
export async function knock(url: URL, ms = LOOPBACK_MS): Promise<"open" | "refused" | "silent" | "unknown host"> {
  const socket = connect({ host: url.hostname.replace(/^\[|\]$/g, ""), port: portOf(url) });
  try {
    await once(socket, "connect", { signal: AbortSignal.timeout(ms) });
    return "open";
  } catch (error) {
    const { code = "" } = error as NodeJS.ErrnoException;
    return code === "ECONNREFUSED" ? "refused" : /NOTFOUND|EAI_/.test(code) ? "unknown host" : "silent";
  } finally {
    socket.on("error", ignore).destroy();
  }
}

/** The way to whoever listens at a loopback URL: on this side, or else on Windows. Nothing if nobody does. */
export async function wayTo(url: URL, env: Environment, onWindows = false): Promise<Address | undefined> {
  if ((!onWindows || sharesLoopback(networkingMode())) && await knock(url) === "open") return { url };
  const windows = Windows.beyondWsl(env);
  const listens = windows && windowsHolders(portOf(url), windows).some((holder) => !isForwarder(holder));
  return listens ? { url, relay: relayThrough(windows) } : undefined;
}

/** A request to a path below the URL. `fetch` takes no password in a URL, so that becomes a header. */
export function requestBelow(
  { url: base, relay }: Address,
  path: string,
  signal: AbortSignal,
  method = "GET",
  content?: object,
): Promise<Response> {
  const headers: Record<string, string> = { "content-type": "application/json" };
  if (base.username) headers.authorization = `Basic ${btoa(decodeURIComponent(`${base.username}:${base.password}`))}`;
  const url = `${base.origin}${base.pathname.replace(/\/$/, "")}${path}`;
  const body = content && JSON.stringify(content);
  if (!relay) return fetch(url, { method, headers, body, signal });
  return throughRelay(base, relay, async (socketPath) => {
    const [reply] = await once(
      request(url, { socketPath, method, headers, signal, agent: false }).end(body),
      "response",
    );
    const { statusCode: status, statusMessage: statusText, headers: { server = "" } } = reply;
    return new Response(await text(reply) || null, { status, statusText, headers: { server } });
  });
}

export function parseEndpoint(given: string): URL {
  const text = /^\d+$/.test(given) ? `http://127.0.0.1:${given}` : given.includes("://") ? given : `http://${given}`;
  if (URL.canParse(text) && /^(http|ws)s?:/i.test(text)) return new URL(text);
  throw new TabwireError(
    "usage",
    `${quote(given, 40)} is no port and no http or ws URL.`,
    "Give a port such as 9222, a URL, or auto.",
  );
}

export async function findEndpoint(given: string, env: Environment, signal: AbortSignal): Promise<Endpoint> {
  if (given === "auto") return findUsual(env);
  const url = parseEndpoint(given);
  const address = inWsl() && isLoopback(url) ? await wayTo(url, env) : { url };
  if (!address) throw nothingAnswers(url);
  if (url.protocol.startsWith("ws")) return ofSocket(address);

  const ask = (path: string): Promise<Response> => requestBelow(address, path, signal);
  const [version, status] = await Promise.all([ask("/json/version"), ask("/status")]).catch((error) => {
    signal.throwIfAborted();
    throw hasCode(error, "no_browser") ? error : nothingAnswers(url);
  });
  const socket = (path: string): Endpoint =>
    ofSocket({ ...address, url: new URL(path, url.origin.replace(/^http/, "ws")) });
  const { webSocketDebuggerUrl } = await version.json().catch(ignore) ?? {};
  if (webSocketDebuggerUrl) return socket(new URL(webSocketDebuggerUrl).pathname);
  if (status.status === 401 || typeof (await status.json().catch(ignore))?.value?.ready === "boolean") {
    return { kind: "webdriver", ...address };
  }
  // Chrome answers no discovery request while it asks the person about each connection.
  return socket(status.headers.get("server") === "httpd.js" ? "/session" : "/devtools/browser");
}

function nothingAnswers(url: URL): TabwireError {
  return new TabwireError(
    "no_browser",
    `Nothing answers at ${nameEndpoint(url)}.`,
    "Start the browser with --remote-debugging-port, or run `tabwire doctor` with the same --connect.",
  );
}

/** Those announcements that somebody listens behind. */
export async function liveAddresses(announced: Announcement[], env: Environment): Promise<Address[]> {
  return (await Promise.all(announced.map(async ({ url, onWindows }) => await wayTo(url, env, onWindows) ?? [])))
    .flat();
}

async function findUsual(env: Environment): Promise<Endpoint> {
  const announced = usualAnnouncements(env);
  const live = await liveAddresses(announced, env);
  if (live.length === 1) return ofSocket(live[0]);
  if (live.length > 1) {
    throw new TabwireError(
      "no_browser",
      "Several browsers have a debugging port.",
      `Choose with --connect: ${live.map(({ url }) => url.port).join(", ")}.`,
    );
  }
  const cause = announced.length > 0
    ? "The browser that announced a debugging port no longer listens there."
    : "No browser has announced a debugging port.";
  throw new TabwireError(
    "no_browser",
    cause,
    "Turn it on at chrome://inspect/#remote-debugging, or run `tabwire setup firefox`.",
  );
}
