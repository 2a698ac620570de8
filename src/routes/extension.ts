// The route to the person's own browser. Grants live in the extension, which answers only for what they cover.

import type { SiteRules } from "../access/grants.ts";
import type { Answer, Question } from "../access/questions.ts";
import { fromFailure } from "../base/errors.ts";
import { chunked } from "../base/chunks.ts";
import { Peer } from "../base/rpc.ts";
import type { Transport } from "../base/transport.ts";
import { Disconnected } from "../bidi/connection.ts";
import type { Home } from "../host/home.ts";
import { saveRevoked } from "../host/revocations.ts";
import type { BrowserHubApi, ExtensionApi, Granted, Hello } from "./extension_protocol.ts";
import type { Activity, Attachment, Route, TabFacts } from "./route.ts";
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
  knocked = false;
  onPopup?: (tab: string, opener: string) => void;
  onRevoke?: () => void;
  onRecord?: (tab: string, on: boolean) => void;
  #granted: Granted = { sites: {}, tabs: {}, revoked: [] };
  #peer: Peer<BrowserHubApi, ExtensionApi>;
  #channels = new Map<number, Transport>();
  #nextChannel = 1;

  constructor(transport: Transport, private readonly home: Home, onHello: (hello: Hello) => void) {
    this.#peer = new Peer<BrowserHubApi, ExtensionApi>(chunked(transport), {
      knock: () => void (this.knocked = true),
      hello: (hello) => {
        onHello(hello);
        this.#take(hello.granted);
      },
      granted: (granted) => this.#take(granted),
      browserProcess: ({ pid }) => void (this.browserPid = pid),
      bidi: ({ channel, message }) => this.#channels.get(channel)?.onMessage?.(message),
      detached: ({ channel, failure }) => this.#endChannel(channel, failure && fromFailure(failure)),
      record: ({ tab, on }) => this.onRecord?.(tab, on),
      popup: ({ tab, opener }) => this.onPopup?.(tab, opener),
    }, browserDisconnected);
    this.closed = this.#peer.closed.then(() => {
      for (const channel of this.#channels.keys()) this.#endChannel(channel, browserDisconnected());
    });
  }

  peekTabs(signal: AbortSignal): Promise<TabFacts[]> {
    return this.#peer.call("peekTabs", null, signal);
  }

  peekTab(tab: string, signal: AbortSignal): Promise<TabFacts> {
    return this.#peer.call("peekTab", { tab }, signal);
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

  rules(tab = ""): SiteRules {
    const { sites, tabs } = this.#granted;
    return tabs[tab] ? { ...sites, ...tabs[tab] } : sites;
  }

  ask(question: Question, session: string, signal: AbortSignal): Promise<Answer | undefined> {
    return this.#peer.call("ask", { question, session }, signal);
  }

  show(activity: Activity): void {
    this.#peer.notify("show", activity);
  }

  showRecording(session: string, tabs: string[]): void {
    this.#peer.notify("showRecording", { session, tabs });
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
    const reply = await this.#peer.call("attach", { tab, channel }, signal);
    if ("lost" in reply) throw new Disconnected(reply.lost);
    this.#channels.set(channel, transport);
    return { transport, context: reply.context };
  }

  #take(granted: Granted): void {
    if (granted.revoked.some((site) => !this.#granted.revoked.includes(site))) this.onRevoke?.();
    this.#granted = granted;
    if (this.profile) saveRevoked(this.home, this.profile, granted.revoked);
  }

  #endChannel(channel: number, reason?: Error): void {
    const transport = this.#channels.get(channel);
    this.#channels.delete(channel);
    transport?.onClose?.(reason);
  }
}
