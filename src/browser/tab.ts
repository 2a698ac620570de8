// One tab as the hub holds it: a BiDi connection made on demand, what it has told, and a queue for commands.

import type { Deadline } from "../base/deadline.ts";
import { ignore, TabwireError } from "../base/errors.ts";
import { quote } from "../base/text.ts";
import type { Transport } from "../base/transport.ts";
import { Connection } from "../bidi/connection.ts";
import type { Event, Method, ParamsOf, Plain, ResultOf } from "../bidi/protocol.ts";
import type { Route } from "../routes/route.ts";
import { Interception, STUB_PATH } from "./interception.ts";
import { Records } from "./records.ts";
import { type Dialog, eventsFor, TabLog } from "./tab_log.ts";

type Viewport = Pick<ParamsOf<"browsingContext.setViewport">, "viewport" | "devicePixelRatio">;

/** Attaching takes milliseconds, unless the page never answers. */
const ATTACH_MS = 10_000;
const MAX_BODY_BYTES = 2 * 1024 * 1024;

export function dialogIsOpen({ type, message }: Dialog): TabwireError {
  return new TabwireError(
    "dialog_open",
    `A dialog is open (${type}: ${quote(message, 200)}).`,
    "Run `tabwire dialog accept` or `tabwire dialog dismiss`.",
  );
}

export class Tab {
  readonly log: TabLog;
  readonly records = new Records();
  readonly interception = new Interception();
  /** Where the pointer is, and the keys and buttons that commands have left down. */
  readonly input = { x: 0, y: 0, held: new Set<string>(), sent: 0 };
  /** The commands that are running or queued. */
  users = 0;
  #connecting?: Promise<Connection>;
  /** Set again on each new connection, since it ends with the old one. */
  #viewport?: Viewport;
  #queue: Promise<unknown> = Promise.resolve();
  /** A dialog stops the page, and every call into it. */
  #blockedCalls = new Set<(error: Error) => void>();

  constructor(readonly route: Route, readonly id: string) {
    this.log = new TabLog(route.mapped);
  }

  /** Runs commands one at a time. One that times out in the queue never starts. */
  queued<T>(deadline: Deadline, run: () => Promise<T>): Promise<T> {
    deadline.step = `waiting for another command on tab ${this.id}`;
    const turn = this.#queue;
    const result = deadline.race(turn).then(run);
    this.#queue = Promise.allSettled([turn, result]).then(ignore);
    return result;
  }

  connect(deadline: Deadline): Promise<Connection> {
    this.#connecting ??= this.#attach(deadline).catch((error) => {
      this.#connecting = undefined;
      throw error;
    });
    return deadline.race(this.#connecting);
  }

  async send<M extends Method>(method: M, params: Plain<ParamsOf<M>>, deadline: Deadline): Promise<Plain<ResultOf<M>>> {
    const connection = await this.connect(deadline);
    if (method === "browsingContext.handleUserPrompt") return connection.send(method, params, deadline.signal);
    if (this.log.dialog) throw dialogIsOpen(this.log.dialog);
    return new Promise((resolve, reject) => {
      this.#blockedCalls.add(reject);
      connection.send(method, params, deadline.signal).then(resolve, reject).finally(() =>
        this.#blockedCalls.delete(reject)
      );
    });
  }

  async setViewport(viewport: Viewport, deadline: Deadline): Promise<void> {
    await this.connect(deadline);
    await this.send("browsingContext.setViewport", { context: this.log.top, ...viewport }, deadline);
    this.#viewport = viewport;
  }

  /** Leaves the tab as it was found, without a viewport or rules of ours. */
  detach(): void {
    this.#viewport = undefined;
    this.interception.rules = [];
    this.#connecting?.then((connection) => connection.close(), ignore);
  }

  async #attach(deadline: Deadline): Promise<Connection> {
    const { step } = deadline;
    const silent = `tab ${this.id}, which does not answer; a dialog or an endless script can cause this`;
    deadline.step = `attaching to ${silent}`;
    const patience = AbortSignal.timeout(ATTACH_MS);
    const signal = AbortSignal.any([deadline.signal, patience]);
    let connection: Connection | undefined;
    try {
      const { transport, context } = await this.route.attach(this.id, signal);
      connection = this.#listen(transport, context);
      await connection.send("session.subscribe", { events: eventsFor(this.route.mapped) as [string] }, signal);
      if (this.#viewport) await connection.send("browsingContext.setViewport", { context, ...this.#viewport }, signal);
      await this.interception.apply(connection, deadline);
      // Chromium keeps bodies by itself. Elsewhere they must be asked for beforehand, which only Full allows.
      if (!this.route.mapped && (await this.route.describeTab(this.id, signal)).grant === "full") {
        await connection.send("network.addDataCollector", {
          dataTypes: ["request", "response"],
          maxEncodedDataSize: MAX_BODY_BYTES,
        }, signal).catch(ignore);
      }
    } catch (error) {
      connection?.close();
      if (!patience.aborted) throw error;
      throw new TabwireError(
        "no_tab",
        `Cannot attach to ${silent}.`,
        "Ask the person to answer any dialog there, or to close the tab.",
      );
    }
    deadline.step = step;
    return connection;
  }

  #listen(transport: Transport, context: string): Connection {
    const connection = new Connection(transport);
    this.log.top = context;
    this.records.attached();
    connection.onEvent = (event) => this.#receive(connection, event);
    connection.onClose = () => {
      const navigation = this.log.navigations.get(context);
      this.#connecting = undefined;
      this.input.held.clear();
      this.records.detached(navigation?.stage === "started" ? navigation.id : undefined);
      this.log.disconnected();
    };
    return connection;
  }

  #receive(connection: Connection, event: Plain<Event>): void {
    if (event.method === "network.beforeRequestSent" && event.params.isBlocked) {
      const { request, url, headers } = event.params.request;
      this.interception.answer(connection, {
        request,
        url,
        origin: headers.find(({ name }) => name.toLowerCase() === "origin")?.value.value,
      });
      if (url.endsWith(STUB_PATH)) return;
    }
    this.records.receive(event);
    this.log.receive(event);
    if (this.log.dialog) { for (const reject of this.#blockedCalls) reject(dialogIsOpen(this.log.dialog)); }
  }
}
