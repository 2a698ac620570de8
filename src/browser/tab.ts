// One tab as the hub holds it: a BiDi connection made on demand, what it has told, and a queue for commands.

import type { Protocol as Cdp } from "devtools-protocol";
import type { Deadline } from "../base/deadline.ts";
import { ignore, TabwireError } from "../base/errors.ts";
import { quote } from "../base/text.ts";
import type { Transport } from "../base/transport.ts";
import { Connection } from "../bidi/connection.ts";
import type { Event, Method, ParamsOf, Plain, ResultOf } from "../bidi/protocol.ts";
import type { Gate } from "../routes/gate.ts";
import type { Route } from "../routes/route.ts";
import { FrameSites } from "./frame_sites.ts";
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

export function handedOver(tab: string): TabwireError {
  return new TabwireError(
    "not_granted",
    `The person has taken over tab ${tab}.`,
    "Wait until `tabwire handoff` returns.",
  );
}

export class Tab {
  readonly log: TabLog;
  readonly records = new Records();
  readonly frames = new FrameSites();
  /** They get each event that is kept, after the log has. */
  readonly observers = new Set<(event: Plain<Event>) => void>();
  readonly interception = new Interception();
  /** Where the pointer is, and the keys and buttons that commands have left down. */
  readonly input = { x: 0, y: 0, held: new Set<string>(), sent: 0, approvedPress: "" };
  /** The commands that are running or queued. */
  users = 0;
  #connecting?: Promise<Connection>;
  /** Set again on each new connection, since it ends with the old one. */
  #viewport?: Viewport;
  #queue: Promise<unknown> = Promise.resolve();
  #alongside = new Set<Deadline>();
  /** A dialog stops the page, and every call into it. */
  #blockedCalls = new Set<(error: Error) => void>();

  /** When the person had the tab. A browser tells of old console messages again at each attachment. */
  #privateSpans: { from: number; to: number }[] = [];

  constructor(readonly route: Route, readonly gate: Gate, readonly id: string) {
    this.log = new TabLog(route.mapped);
  }

  /** The URL of the top document, or at least its origin, while the tab is attached. */
  get url(): string {
    return this.frames.urlOf(this.log.top);
  }

  get handedOver(): boolean {
    return this.gate.handedOver.has(this.id);
  }

  /** Nothing that the tab tells meanwhile is kept. */
  async handOver<T>(wait: () => Promise<T>): Promise<T> {
    const span = { from: Date.now(), to: Infinity };
    this.#privateSpans = [...this.#privateSpans.slice(-20), span];
    this.gate.handedOver.add(this.id);
    for (const deadline of this.#alongside) deadline.cancel(handedOver(this.id));
    // Some login pages refuse a browser that is being debugged.
    await this.#disconnect();
    try {
      return await wait();
    } finally {
      await this.#disconnect();
      span.to = Date.now();
      this.log.takeNews();
      this.gate.handedOver.delete(this.id);
    }
  }

  /** Runs commands one at a time. One that times out in the queue never starts. */
  queued<T>(deadline: Deadline, run: () => Promise<T>): Promise<T> {
    deadline.step = `waiting for another command on tab ${this.id}`;
    const turn = this.#queue;
    const result = deadline.race(turn).then(run);
    this.#queue = Promise.allSettled([turn, result]).then(ignore);
    return result;
  }

  /** Runs a command that takes no turn. A hand-off ends it, because it would go on looking. */
  alongside<T>(deadline: Deadline, run: () => Promise<T>): Promise<T> {
    this.#alongside.add(deadline);
    return run().finally(() => this.#alongside.delete(deadline));
  }

  connect(deadline: Deadline): Promise<Connection> {
    this.#connecting ??= this.#attach(deadline).catch((error) => {
      this.#connecting = undefined;
      throw error;
    });
    return deadline.race(this.#connecting);
  }

  /** `lateMs` is how long an answer that the page gave just before a dialog may take longer than the news of it. */
  async send<M extends Method>(
    method: M,
    params: Plain<ParamsOf<M>>,
    deadline: Deadline,
    lateMs = 0,
  ): Promise<Plain<ResultOf<M>>> {
    const connection = await this.connect(deadline);
    if (method === "browsingContext.handleUserPrompt") return connection.send(method, params, deadline.signal);
    if (this.log.dialog) throw dialogIsOpen(this.log.dialog);
    return new Promise((resolve, reject) => {
      const block = lateMs ? (error: Error) => void setTimeout(reject, lateMs, error) : reject;
      this.#blockedCalls.add(block);
      connection.send(method, params, deadline.signal).then(resolve, reject).finally(() =>
        this.#blockedCalls.delete(block)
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
    void this.#disconnect();
  }

  async #disconnect(): Promise<void> {
    await this.#connecting?.then((connection) => connection.close(), ignore);
  }

  async #attach(deadline: Deadline): Promise<Connection> {
    const { step } = deadline;
    const silent = `tab ${this.id}, which does not answer; a dialog or an endless script can cause this`;
    deadline.step = `attaching to ${silent}`;
    const patience = AbortSignal.timeout(ATTACH_MS);
    const signal = AbortSignal.any([deadline.signal, patience]);
    let connection: Connection | undefined;
    try {
      const { url, grant } = await this.gate.describeTab(this.id, signal);
      const { transport, context } = await this.route.attach(this.id, signal, (url) => this.#mayShow(url));
      connection = this.#listen(transport, context);
      this.frames.note(context, url);
      await connection.send("session.subscribe", { events: eventsFor(this.route.mapped) as [string] }, signal);
      if (this.#viewport) await connection.send("browsingContext.setViewport", { context, ...this.#viewport }, signal);
      await this.interception.apply(connection, deadline);
      // Chromium keeps bodies by itself. Elsewhere they must be asked for beforehand, which only Full allows.
      if (!this.route.mapped && grant === "full") {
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
      this.frames.clear();
      this.records.detached(navigation?.stage === "started" ? navigation.id : undefined);
      this.log.disconnected();
    };
    return connection;
  }

  #mayShow(url: string): boolean {
    return this.gate.grantFor(url, this.id) !== undefined;
  }

  #receive(connection: Connection, event: Plain<Event>): void {
    this.frames.receive(event);
    if (event.method === "browsingContext.navigationCommitted" && event.params.context === this.log.top) {
      if (!this.#mayShow(event.params.url)) return connection.close();
    }
    if (event.method === "network.beforeRequestSent" && event.params.isBlocked) {
      const { request: { request, url, headers }, navigation, context } = event.params;
      const origin = headers.find(({ name }) => name.toLowerCase() === "origin")?.value.value;
      // An answer of ours can run as a script of the site that gets it.
      const receiver = navigation || !context ? url : this.frames.urlOf(context);
      this.interception.answer(connection, { request, url, origin }, this.gate.grantFor(receiver, this.id) === "full");
      if (url.endsWith(STUB_PATH)) return;
    }
    if (this.#isPrivate(event)) return;
    this.records.receive(event);
    this.log.receive(event);
    for (const observer of this.observers) observer(event);
    if (this.log.dialog) { for (const reject of this.#blockedCalls) reject(dialogIsOpen(this.log.dialog)); }
  }

  /** Messages and requests from a hand-off, or from a frame of a denied site. */
  #isPrivate({ method, params }: Plain<Event>): boolean {
    if (method === "log.entryAdded") {
      const { timestamp, source } = params;
      return this.#privateSpans.some(({ from, to }) => timestamp >= from && timestamp <= to) ||
        this.#isDenied(source.context);
    }
    if (method === "network.beforeRequestSent") {
      return this.handedOver || this.#isDenied(params.context, params.request.url);
    }
    if (method !== "goog:cdp.Network.requestWillBeSent") return false;
    const { frameId, request } = params.params as Cdp.Network.RequestWillBeSentEvent;
    return this.handedOver || this.#isDenied(frameId, request.url);
  }

  #isDenied(context?: string | null, ...urls: string[]): boolean {
    return this.route.personal &&
      [...urls, ...this.frames.lineage(context)].some((url) => this.gate.denies(url, this.id));
  }
}
