// JSON messages over a WebSocket.

import WebSocket from "ws";
import { TabwireError } from "../base/errors.ts";
import type { Transport } from "../base/transport.ts";
import { type Address, nameEndpoint } from "./endpoint.ts";
import { throughRelay } from "./relay.ts";

export function browserDisconnected(): TabwireError {
  return new TabwireError(
    "no_browser",
    "The browser disconnected.",
    "Check that it is running, then look at the page again.",
  );
}

/** It has no time limit, because the browser may be asking the person. */
export function openWebSocket({ url, relay }: Address): Promise<Transport> {
  if (!relay) return open(url, url.href);
  // Firefox takes no other Host than its own.
  return throughRelay(url, relay, (path) => open(url, `ws+unix://${path}:${url.pathname}`, { host: url.host }));
}

function open(url: URL, address: string, headers?: Record<string, string>): Promise<Transport> {
  const socket = new WebSocket(address, { headers, perMessageDeflate: false, maxPayload: 256 * 1024 * 1024 });
  const transport: Transport = { send: (message) => socket.send(JSON.stringify(message)), close: () => socket.close() };
  socket.on("message", (data) => {
    const message = JSON.parse(String(data));
    // Firefox holds a reply back for 40 ms until the message before it is acknowledged. Any frame does that.
    if (message.type) socket.pong();
    transport.onMessage?.(message);
  });
  socket.on("close", () => transport.onClose?.(browserDisconnected()));
  return new Promise((resolve, reject) => {
    socket.on("open", () => resolve(transport));
    socket.on("error", () => {
      const hint = "Check the address; if the browser asked for approval, the person must allow it.";
      reject(new TabwireError("no_browser", `${nameEndpoint(url)} refused a debugging connection.`, hint));
    });
  });
}
