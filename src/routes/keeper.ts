// A small process that holds a BiDi connection for the hub, and ends its session however the hub ends.
// Firefox refuses all clients until it restarts if one drops without `session.end`, and a grid would keep a browser.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { abortable } from "../base/deadline.ts";
import { type Failure, fromFailure, ignore, toFailure } from "../base/errors.ts";
import type { Transport } from "../base/transport.ts";
import { frameStreams } from "../host/node_streams.ts";
import { selfCommand } from "../host/runtime.ts";
import type { BrowserLink } from "./cdp_route.ts";
import { requestBelow } from "./endpoint.ts";
import type { Relay } from "./relay.ts";
import { browserDisconnected, openWebSocket } from "./web_socket.ts";

/** It goes over stdin, since a command line is public and a cloud's URL is not. */
interface Charge {
  url: string;
  relay?: Relay;
  /** The BiDi command that ends the session, unless it is someone else's. */
  farewell?: "session.end" | "browser.close";
  /** A WebDriver session to delete. */
  webDriver?: string;
  /** A launched browser, in case it does not close when asked. */
  pid?: number;
}

const FAREWELL_MS = 4000;

export async function keptLink(charge: Charge): Promise<BrowserLink> {
  const [program, ...args] = selfCommand();
  const keeper = spawn(program, [...args, "--keeper"], {
    detached: true,
    windowsHide: true,
    stdio: ["pipe", "pipe", "inherit"],
  });
  const exited = once(keeper, "exit").then(ignore);
  const stream = frameStreams(keeper.stdout, keeper.stdin);
  const transport: Transport = { send: (message) => stream.send(message), close: () => stream.close() };
  await new Promise<void>((resolve, reject) => {
    stream.onMessage = (failure) => failure ? reject(fromFailure(failure as Failure)) : resolve();
    stream.onClose = () => reject(browserDisconnected());
    stream.send(charge);
  });
  stream.onMessage = (message) => transport.onMessage?.(message);
  stream.onClose = () => transport.onClose?.(browserDisconnected());
  return { transport, stop: () => (stream.close(), exited) };
}

export async function runKeeper(): Promise<void> {
  const hub = frameStreams(process.stdin, process.stdout);
  const ended = new Promise<unknown>((resolve) => {
    hub.onClose = resolve;
    for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, resolve);
  });
  const charge = await Promise.race([new Promise<unknown>((resolve) => hub.onMessage = resolve), ended.then(ignore)]) as
    | Charge
    | undefined;
  if (!charge) process.exit(0);
  const { url, relay, farewell, webDriver, pid } = charge;
  const browser = await Promise.race([openWebSocket({ url: new URL(url), relay }), ended.then(ignore)]).catch((error) =>
    void hub.send(toFailure(error))
  );
  if (browser) {
    const dropped = new Promise((resolve) => browser.onClose = resolve);
    browser.onMessage = (message) => hub.send(message);
    hub.onMessage = (message) => browser.send(message);
    hub.send(null);
    if (await Promise.race([ended.then(() => true), dropped.then(() => false)]) && farewell) {
      const answered = new Promise((resolve) =>
        browser.onMessage = (message) => (message as { id: number }).id === 0 && resolve(null)
      );
      browser.send({ id: 0, method: farewell, params: {} });
      await abortable(pid ? dropped : Promise.race([answered, dropped]), AbortSignal.timeout(FAREWELL_MS)).catch(() =>
        pid && process.kill(pid, "SIGKILL")
      );
    }
  }
  if (webDriver) {
    await requestBelow({ url: new URL(webDriver), relay }, "", AbortSignal.timeout(30_000), "DELETE").catch(ignore);
  }
  process.exit(0);
}
