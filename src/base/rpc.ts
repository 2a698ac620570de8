// Typed calls in both directions over a transport, with cancellation.

import { type Failure, fromFailure, ignore, toFailure } from "./errors.ts";
import type { Transport } from "./transport.ts";

/** An interface whose methods each take one parameter object. */
type Api<T> = { [Method in keyof T]: (params: never) => unknown };

export type Handlers<T extends Api<T>> = {
  [Method in keyof T]: (
    params: Parameters<T[Method]>[0],
    signal: AbortSignal,
  ) => ReturnType<T[Method]> | Promise<ReturnType<T[Method]>>;
};

interface Message {
  /** Absent on a notification. */
  id?: number;
  method?: string;
  params?: unknown;
  result?: unknown;
  failure?: Failure;
  cancel?: true;
}

export class Peer<Local extends Api<Local>, Remote extends Api<Remote>> {
  readonly closed: Promise<void>;
  #nextId = 1;
  #open = true;
  #awaited = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
  #serving = new Map<number, AbortController>();
  #lifetime = new AbortController();

  /** `lost` makes the error that calls get once the transport has closed. */
  constructor(
    private readonly transport: Transport,
    private readonly handlers: Handlers<Local>,
    private readonly lost: () => Error,
  ) {
    transport.onMessage = (message) => this.#receive(message as Message);
    this.closed = new Promise((resolve) => {
      transport.onClose = () => {
        this.#open = false;
        for (const call of this.#awaited.values()) call.reject(lost());
        for (const work of [this.#lifetime, ...this.#serving.values()]) work.abort(lost());
        resolve();
      };
    });
  }

  call<Method extends keyof Remote & string>(
    method: Method,
    params: Parameters<Remote[Method]>[0],
    signal?: AbortSignal,
  ): Promise<ReturnType<Remote[Method]>> {
    const id = this.#nextId++;
    const cancel = (): void => {
      this.transport.send({ id, cancel: true });
      this.#awaited.get(id)?.reject(signal?.reason);
    };
    return new Promise<ReturnType<Remote[Method]>>((resolve, reject) => {
      if (!this.#open) throw this.lost();
      signal?.throwIfAborted();
      signal?.addEventListener("abort", cancel);
      this.#awaited.set(id, { resolve, reject });
      this.transport.send({ id, method, params });
    }).finally(() => {
      this.#awaited.delete(id);
      signal?.removeEventListener("abort", cancel);
    });
  }

  notify<Method extends keyof Remote & string>(method: Method, params: Parameters<Remote[Method]>[0]): void {
    if (this.#open) this.transport.send({ method, params });
  }

  close(): void {
    this.transport.close();
  }

  #receive({ id, method, params, result, failure, cancel }: Message): void {
    if (id === undefined) this.#dispatch(method, params, this.#lifetime.signal).catch(ignore);
    else if (method !== undefined) void this.#answer(id, method, params);
    else if (cancel) this.#serving.get(id)?.abort(new Error("The caller cancelled the command."));
    else if (failure) this.#awaited.get(id)?.reject(fromFailure(failure));
    else this.#awaited.get(id)?.resolve(result);
  }

  async #answer(id: number, method: string, params: unknown): Promise<void> {
    const work = new AbortController();
    this.#serving.set(id, work);
    const reply = await this.#dispatch(method, params, work.signal).then(
      (result): Message => ({ id, result }),
      (error): Message => ({ id, failure: toFailure(error) }),
    );
    this.#serving.delete(id);
    if (this.#open) this.transport.send(reply);
  }

  async #dispatch(method: string | undefined, params: unknown, signal: AbortSignal): Promise<unknown> {
    if (method === undefined || !Object.hasOwn(this.handlers, method)) throw new Error(`Unknown call ${method}.`);
    return await this.handlers[method as keyof Local](params as never, signal);
  }
}
