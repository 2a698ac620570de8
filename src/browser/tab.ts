// One tab as the hub holds it: a BiDi connection made on demand, its log, and a queue for commands.

import type { Deadline } from "../base/deadline.ts";
import { ignore, TabwireError } from "../base/errors.ts";
import { quote } from "../base/text.ts";
import { Connection } from "../bidi/connection.ts";
import type { Method, ParamsOf, Plain, ResultOf } from "../bidi/protocol.ts";
import type { Route } from "../routes/route.ts";
import { type Dialog, EVENTS, TabLog } from "./tab_log.ts";

type Viewport = Pick<ParamsOf<"browsingContext.setViewport">, "viewport" | "devicePixelRatio">;

export function dialogIsOpen({ type, message }: Dialog): TabwireError {
  return new TabwireError(
    "dialog_open",
    `A dialog is open (${type}: ${quote(message, 200)}).`,
    "Run `tabwire dialog accept` or `tabwire dialog dismiss`.",
  );
}

export class Tab {
  readonly log = new TabLog();
  /** Where the pointer is, and the keys and buttons that commands have left down. */
  readonly input = { x: 0, y: 0, held: new Set<string>(), sent: 0 };
  #connecting?: Promise<Connection>;
  /** Set again on each new connection, since it ends with the old one. */
  #viewport?: Viewport;
  #queue: Promise<unknown> = Promise.resolve();
  /** A dialog stops the page, and every call into it. */
  #blockedCalls = new Set<(error: Error) => void>();

  constructor(readonly route: Route, readonly id: string) {}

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
    await this.send("browsingContext.setViewport", { context: this.log.top, ...viewport }, deadline);
    this.#viewport = viewport;
  }

  detach(): void {
    this.#viewport = undefined;
    this.#connecting?.then((connection) => connection.close(), ignore);
  }

  async #attach(deadline: Deadline): Promise<Connection> {
    const { step } = deadline;
    deadline.step =
      `attaching to tab ${this.id}, which does not answer (a dialog, an endless script or a discarded tab can cause this)`;
    const { transport, context } = await this.route.attach(this.id, deadline.signal);
    const connection = new Connection(transport);
    this.log.top = context;
    connection.onEvent = (event) => {
      this.log.receive(event);
      if (this.log.dialog) { for (const reject of this.#blockedCalls) reject(dialogIsOpen(this.log.dialog)); }
    };
    connection.onClose = () => {
      this.#connecting = undefined;
      this.input.held.clear();
      this.log.disconnected();
    };
    await connection.send("session.subscribe", { events: EVENTS as [string] }, deadline.signal).catch((error) => {
      connection.close();
      throw error;
    });
    if (this.#viewport) {
      await connection.send("browsingContext.setViewport", { context, ...this.#viewport }, deadline.signal);
    }
    deadline.step = step;
    return connection;
  }
}
