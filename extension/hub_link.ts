// The link to the hub, kept up for as long as the browser runs: a native port, or once paired a WebSocket.

import { chunked } from "../src/base/chunks.ts";
import { toFailure } from "../src/base/errors.ts";
import { NATIVE_HOST } from "../src/base/native_host_name.ts";
import { type Handlers, Peer } from "../src/base/rpc.ts";
import type { Transport } from "../src/base/transport.ts";
import type { BrowserHubApi, ExtensionApi, Hello } from "../src/routes/extension_protocol.ts";
import { dialPaired, onPairingChange, readPairing } from "./paired_socket.ts";
import { reloadIfReplaced } from "./upgrade.ts";

export type HubPeer = Peer<ExtensionApi, BrowserHubApi>;

const FIRST_RETRY_MS = 100;
/** Beyond this the worker may be stopped, and the alarm takes over. */
const LAST_RETRY_MS = 15_000;
/** A WebSocket cannot start the hub, so it keeps asking. Reading the pairing each time keeps the worker alive. */
const REDIAL_MS = 2000;

function nativePort(): Transport {
  const port = chrome.runtime.connectNative(NATIVE_HOST);
  const closed = (): void =>
    transport.onClose?.(new Error(chrome.runtime.lastError?.message ?? "The native host closed."));
  const transport: Transport = {
    send: (message) => port.postMessage(message),
    close: () => (port.disconnect(), closed()),
  };
  port.onMessage.addListener((message) => transport.onMessage?.(message));
  port.onDisconnect.addListener(closed);
  return transport;
}

export class HubLink {
  peer?: HubPeer;
  connected = false;
  problem = "";
  #retryMs = FIRST_RETRY_MS;
  #retry?: ReturnType<typeof setTimeout>;
  /** Attempts and changes of the pairing take turns. */
  #turn = Promise.resolve();

  constructor(
    readonly hello: Hello,
    private readonly handlers: Handlers<ExtensionApi>,
    private readonly onChange: () => void,
  ) {
    onPairingChange(() => {
      this.#turn = this.#turn.then(() => this.peer?.close());
      this.connect();
    });
  }

  connect(): void {
    this.#turn = this.#turn.then(async () => {
      if (this.peer) return;
      const pairing = await readPairing();
      const lost = (reason?: unknown): void => {
        this.peer = undefined;
        this.#set(false, toFailure(reason ?? "The hub closed the connection.").message);
        clearTimeout(this.#retry);
        const wait = pairing ? Math.min(this.#retryMs, REDIAL_MS) : this.#retryMs;
        if (wait <= LAST_RETRY_MS) this.#retry = setTimeout(() => this.connect(), wait);
        this.#retryMs *= 2;
      };
      const transport = pairing ? await dialPaired(pairing).catch(lost) : nativePort();
      if (transport) this.#greet(transport, lost);
    });
  }

  async rename(name: string): Promise<void> {
    await chrome.storage.local.set({ name: this.hello.name = name.toLowerCase() });
    await this.peer?.call("hello", this.hello);
    this.onChange();
  }

  #greet(transport: Transport, lost: (reason?: Error) => void): void {
    const peer: HubPeer = this.peer = new Peer(chunked(transport), this.handlers, () => new Error(this.problem));
    const endCalls = transport.onClose!;
    transport.onClose = (reason) => {
      // First, because sending on a closed port throws.
      endCalls();
      lost(reason);
    };
    peer.call("knock", null).then(reloadIfReplaced).then(() => peer.call("hello", this.hello)).then(() => {
      this.#retryMs = FIRST_RETRY_MS;
      this.#set(true, "");
    }, (error) => this.peer === peer && this.#set(false, toFailure(error).message));
  }

  #set(connected: boolean, problem: string): void {
    this.connected = connected;
    this.problem = problem;
    this.onChange();
  }
}
