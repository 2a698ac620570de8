// One typed `send` over a BiDi transport. It knows the protocol and nothing of the product.

import { abortable } from "../base/deadline.ts";
import type { Transport } from "../base/transport.ts";
import type { Event, Method, ParamsOf, Plain, ResultOf } from "./protocol.ts";

/** The browser refused a command. */
export class ProtocolError extends Error {
  constructor(readonly kind: string, message: string) {
    super(message);
  }
}

/** The connection ended for a reason that a new one may cure. */
export class Disconnected extends Error {}

type Incoming =
  | { type: "success"; id: number; result: unknown }
  | { type: "error"; id: number; error: string; message: string }
  | Plain<Event>;

export class Connection {
  onEvent?: (event: Plain<Event>) => void;
  onClose?: (reason: Error) => void;
  #nextId = 1;
  #pending = new Map<number, { resolve(result: never): void; reject(error: Error): void }>();
  #closedBy?: Error;

  constructor(private readonly transport: Transport) {
    transport.onMessage = (message) => this.#receive(message as Incoming);
    transport.onClose = (reason = new Disconnected("The connection to the tab closed.")) => {
      this.#closedBy = reason;
      for (const call of this.#pending.values()) call.reject(reason);
      this.onClose?.(reason);
    };
  }

  send<M extends Method>(method: M, params: Plain<ParamsOf<M>>, signal: AbortSignal): Promise<Plain<ResultOf<M>>> {
    const id = this.#nextId++;
    const reply = new Promise<never>((resolve, reject) => {
      if (this.#closedBy) throw this.#closedBy;
      signal.throwIfAborted();
      this.#pending.set(id, { resolve, reject });
      this.transport.send({ id, method, params });
    });
    return abortable(reply, signal).finally(() => this.#pending.delete(id));
  }

  close(): void {
    this.transport.close();
  }

  #receive(message: Incoming): void {
    if (message.type === "event") this.onEvent?.(message);
    else if (message.type === "success") this.#pending.get(message.id)?.resolve(message.result as never);
    else this.#pending.get(message.id)?.reject(new ProtocolError(message.error, message.message));
  }
}
