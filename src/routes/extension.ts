// The route to the person's own browser. Grants live in the extension, which answers only for what they cover.

import { fromFailure } from "../base/errors.ts";
import { chunked } from "../base/chunks.ts";
import { Peer } from "../base/rpc.ts";
import type { Transport } from "../base/transport.ts";
import type { BrowserHubApi, ExtensionApi, Hello } from "./extension_protocol.ts";
import type { Attachment, Route, TabInfo } from "./route.ts";
import { browserDisconnected } from "./web_socket.ts";

export class ExtensionRoute implements Route {
  readonly kind = "extension";
  readonly personal = true;
  readonly mapped = true;
  readonly closed: Promise<void>;
  instance = "";
  profile = "";
  name = "";
  browserPid?: number;
  onPopup?: (tab: string, opener: string) => void;
  #peer: Peer<BrowserHubApi, ExtensionApi>;
  #channels = new Map<number, Transport>();
  #nextChannel = 1;

  constructor(transport: Transport, onHello: (hello: Hello) => void) {
    this.#peer = new Peer<BrowserHubApi, ExtensionApi>(chunked(transport), {
      hello: onHello,
      browserProcess: ({ pid }) => void (this.browserPid = pid),
      bidi: ({ channel, message }) => this.#channels.get(channel)?.onMessage?.(message),
      detached: ({ channel, failure }) => this.#endChannel(channel, failure && fromFailure(failure)),
      popup: ({ tab, opener }) => this.onPopup?.(tab, opener),
    }, browserDisconnected);
    this.closed = this.#peer.closed.then(() => {
      for (const channel of this.#channels.keys()) this.#endChannel(channel, browserDisconnected());
    });
  }

  listTabs(signal: AbortSignal): Promise<TabInfo[]> {
    return this.#peer.call("listTabs", null, signal);
  }

  describeTab(tab: string, signal: AbortSignal): Promise<TabInfo> {
    return this.#peer.call("describeTab", { tab }, signal);
  }

  openTab(session: string, signal: AbortSignal): Promise<string> {
    return this.#peer.call("openTab", { session }, signal);
  }

  raiseTab(tab: string, signal: AbortSignal): Promise<void> {
    return this.#peer.call("raiseTab", { tab }, signal);
  }

  reviveTab(tab: string, signal: AbortSignal): Promise<void> {
    return this.#peer.call("reviveTab", { tab }, signal);
  }

  rename(name: string, signal: AbortSignal): Promise<void> {
    return this.#peer.call("rename", { name }, signal);
  }

  closeTab(tab: string, signal: AbortSignal): Promise<void> {
    return this.#peer.call("closeTab", { tab }, signal);
  }

  isGranted(url: string, signal: AbortSignal): Promise<boolean> {
    return this.#peer.call("isGranted", { url }, signal);
  }

  requestGrant(url: string, session: string, signal: AbortSignal): Promise<void> {
    return this.#peer.call("requestGrant", { url, session }, signal);
  }

  async attach(tab: string, signal: AbortSignal): Promise<Attachment> {
    const channel = this.#nextChannel++;
    const transport: Transport = {
      send: (message) => this.#peer.notify("bidi", { channel, message }),
      close: () => {
        this.#peer.notify("detach", { channel });
        this.#endChannel(channel);
      },
    };
    const { context } = await this.#peer.call("attach", { tab, channel }, signal);
    this.#channels.set(channel, transport);
    return { transport, context };
  }

  #endChannel(channel: number, reason?: Error): void {
    const transport = this.#channels.get(channel);
    this.#channels.delete(channel);
    transport?.onClose?.(reason);
  }
}
