// Works out what `--connect` names, without raising a browser's approval prompt.

import { once } from "node:events";
import { connect } from "node:net";
import { ignore, TabwireError } from "../base/errors.ts";
import { quote } from "../base/text.ts";
import { usualEndpoints } from "../host/profiles.ts";
import type { Origin } from "../link/protocol.ts";

export interface Endpoint {
  kind: "cdp" | "bidi" | "webdriver";
  url: URL;
}

/** For messages: a cloud's URL carries its password. */
export function nameEndpoint({ host }: URL): string {
  return host;
}

function ofSocket(url: URL): Endpoint {
  if (url.pathname === "/") url.pathname = "/session";
  return { kind: url.pathname.startsWith("/devtools/") ? "cdp" : "bidi", url };
}

async function listens({ hostname, port }: URL, signal: AbortSignal): Promise<boolean> {
  const socket = connect({ host: hostname.replace(/^\[|\]$/g, ""), port: Number(port) });
  return await once(socket, "connect", { signal }).then(() => true, () => false).finally(() => socket.destroy());
}

/** A request to a path below the URL. `fetch` takes no password in a URL, so that becomes a header. */
export function requestBelow(base: URL, path: string, init: RequestInit): Promise<Response> {
  const headers: Record<string, string> = { "content-type": "application/json" };
  if (base.username) headers.authorization = `Basic ${btoa(decodeURIComponent(`${base.username}:${base.password}`))}`;
  return fetch(`${base.origin}${base.pathname.replace(/\/$/, "")}${path}`, { headers, ...init });
}

export async function findEndpoint(given: string, env: Origin["env"], signal: AbortSignal): Promise<Endpoint> {
  if (given === "auto") return findUsual(env, signal);
  const text = /^\d+$/.test(given) ? `http://127.0.0.1:${given}` : given.includes("://") ? given : `http://${given}`;
  if (!URL.canParse(text) || !/^(http|ws)s?:/i.test(text)) {
    throw new TabwireError(
      "usage",
      `${quote(given, 40)} is no port and no http or ws URL.`,
      "Give a port such as 9222, a URL, or auto.",
    );
  }
  const url = new URL(text);
  if (url.protocol.startsWith("ws")) return ofSocket(url);

  const ask = (path: string): Promise<Response> => requestBelow(url, path, { signal });
  const [version, status] = await Promise.all([ask("/json/version"), ask("/status")]).catch(() => {
    signal.throwIfAborted();
    throw new TabwireError(
      "no_browser",
      `Nothing answers at ${nameEndpoint(url)}.`,
      "Start the browser with --remote-debugging-port, or check the port.",
    );
  });
  const socket = (path: string): Endpoint => ofSocket(new URL(path, url.origin.replace(/^http/, "ws")));
  const { webSocketDebuggerUrl } = await version.json().catch(ignore) ?? {};
  if (webSocketDebuggerUrl) return socket(new URL(webSocketDebuggerUrl).pathname);
  if (status.status === 401 || typeof (await status.json().catch(ignore))?.value?.ready === "boolean") {
    return { kind: "webdriver", url };
  }
  // Chrome answers no discovery request while it asks the person about each connection.
  return socket(status.headers.get("server") === "httpd.js" ? "/session" : "/devtools/browser");
}

async function findUsual(env: Origin["env"], signal: AbortSignal): Promise<Endpoint> {
  const announced = usualEndpoints(env).map((url) => new URL(url));
  const live = (await Promise.all(announced.map(async (url) => await listens(url, signal) ? [url] : []))).flat();
  if (live.length === 1) return ofSocket(live[0]);
  if (live.length > 1) {
    throw new TabwireError(
      "no_browser",
      "Several browsers have a debugging port.",
      `Choose with --connect: ${live.map(({ port }) => port).join(", ")}.`,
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
