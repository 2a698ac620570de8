// The native port to the hub, kept up for as long as the browser runs.

import { chunked } from "../src/base/chunks.ts";
import { toFailure } from "../src/base/errors.ts";
import { NATIVE_HOST } from "../src/base/native_host_name.ts";
import { type Handlers, Peer } from "../src/base/rpc.ts";
import type { Transport } from "../src/base/transport.ts";
import type { BrowserHubApi, ExtensionApi, Hello } from "../src/routes/extension_protocol.ts";
import { reloadIfReplaced } from "./upgrade.ts";

export type HubPeer = Peer<ExtensionApi, BrowserHubApi>;

const FIRST_RETRY_MS = 100;
/** Beyond this the worker may be stopped, and the alarm takes over. */
const LAST_RETRY_MS = 15_000;

export class HubLink {
  peer?: HubPeer;
  connected = false;
  problem = "";
  #retryMs = FIRST_RETRY_MS;

  constructor(
    readonly hello: Hello,
    private readonly handlers: Handlers<ExtensionApi>,
    private readonly onChange: () => void,
  ) {}

  connect(): void {
    if (this.peer) return;
    const port = chrome.runtime.connectNative(NATIVE_HOST);
    const transport: Transport = { send: (message) => port.postMessage(message), close: () => port.disconnect() };
    const peer: HubPeer = this.peer = new Peer(chunked(transport), this.handlers, () => new Error(this.problem));
    port.onMessage.addListener((message) => transport.onMessage?.(message));
    port.onDisconnect.addListener(() => {
      this.peer = undefined;
      this.problem = chrome.runtime.lastError?.message ?? "The native host closed.";
      // First, because sending on a closed port throws.
      transport.onClose?.();
      this.#set(false, this.problem);
      if (this.#retryMs <= LAST_RETRY_MS) setTimeout(() => this.connect(), this.#retryMs);
      this.#retryMs *= 2;
    });
    peer.call("knock", null).then(reloadIfReplaced).then(() => peer.call("hello", this.hello)).then(() => {
      this.#retryMs = FIRST_RETRY_MS;
      this.#set(true, "");
    }, (error) => this.#set(false, toFailure(error).message));
  }

  async rename(name: string): Promise<void> {
    await chrome.storage.local.set({ name: this.hello.name = name.toLowerCase() });
    await this.peer?.call("hello", this.hello);
    this.onChange();
  }

  #set(connected: boolean, problem: string): void {
    this.connected = connected;
    this.problem = problem;
    this.onChange();
  }
}
