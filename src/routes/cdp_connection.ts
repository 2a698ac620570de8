// Calls and events over a browser-wide debugging connection.

import type { Transport } from "../base/transport.ts";
import { cdpError, type CdpEvent, type CdpSend } from "../bidi/cdp.ts";

interface Reply {
  id: number;
  result?: unknown;
  error?: { code: number; message: string };
}

export class CdpConnection {
  onEvent?: (event: CdpEvent) => void;
  readonly closed: Promise<Error | undefined>;
  #nextId = 1;
  #pending = new Map<number, { sessionId?: string; resolve(result: never): void; reject(error?: Error): void }>();
  #open = true;
  #closedBy?: Error;

  constructor(private readonly transport: Transport) {
    transport.onMessage = (message) => this.#receive(message as Reply | CdpEvent);
    this.closed = new Promise((resolve) => {
      transport.onClose = (reason) => {
        this.#open = false;
        this.#closedBy = reason;
        for (const call of this.#pending.values()) call.reject(reason);
        resolve(reason);
      };
    });
  }

  readonly send: CdpSend = (method, params, sessionId) =>
    new Promise<never>((resolve, reject) => {
      if (!this.#open) throw this.#closedBy;
      const id = this.#nextId++;
      this.#pending.set(id, { sessionId, resolve, reject });
      this.transport.send({ id, method, params, sessionId });
    });

  #receive(message: Reply | CdpEvent): void {
    if ("id" in message) return this.#settle(message);
    this.onEvent?.(message);
    if (message.method !== "Target.detachedFromTarget") return;
    // The browser never answers what a detached session left open.
    for (const [id, call] of this.#pending) {
      if (call.sessionId === message.params.sessionId) {
        this.#settle({ id, error: { code: -32001, message: "Target closed" } });
      }
    }
  }

  #settle({ id, result, error }: Reply): void {
    const call = this.#pending.get(id);
    this.#pending.delete(id);
    if (error) call?.reject(cdpError(error));
    else call?.resolve(result as never);
  }
}
