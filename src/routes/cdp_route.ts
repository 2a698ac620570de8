// A Chromium that the hub reaches over its browser-wide debugging connection: a pipe or a port.

import { randomUUID } from "node:crypto";
import { abortable } from "../base/deadline.ts";
import { ignore } from "../base/errors.ts";
import type { Transport } from "../base/transport.ts";
import type { CdpEvent } from "../bidi/cdp.ts";
import { Mapper } from "../bidi/mapper.ts";
import { CdpConnection } from "./cdp_connection.ts";
import { type Attachment, type OwnRoute, tabClosed, type TabFacts, type Traits } from "./route.ts";
import { TabTable } from "./tab_table.ts";

export interface BrowserLink {
  transport: Transport;
  /** Where a launched browser puts its downloads. A running one keeps its own settings. */
  downloads?: string;
  stop(): Promise<void>;
}

export class CdpRoute implements OwnRoute {
  declare readonly kind: Traits["kind"];
  declare name: string;
  declare readonly profile: string;
  declare readonly personal: boolean;
  readonly mapped = true;
  readonly instance: string = randomUUID();
  readonly closed: Promise<void>;
  onPopup?: (tab: string, opener: string) => void;
  #cdp: CdpConnection;
  #tabs: TabTable;
  /** Each debugging session, a tab's or a frame's, with the mapper that it feeds. */
  #sessions = new Map<string, { mapper: Mapper; root: string }>();

  constructor(private readonly link: BrowserLink, traits: Traits) {
    Object.assign(this, traits);
    this.#tabs = new TabTable(traits.kind === "launch");
    this.#cdp = new CdpConnection(link.transport);
    this.#cdp.onEvent = (event) => this.#receive(event);
    this.closed = this.#cdp.closed.then((reason) => {
      for (const { mapper } of this.#sessions.values()) mapper.close(reason);
    });
  }

  async start(): Promise<void> {
    const { downloads } = this.link;
    await Promise.all([
      this.#cdp.send("Target.setDiscoverTargets", { discover: true, filter: [{ type: "page" }] }),
      this.#cdp.send("Browser.setDownloadBehavior", {
        behavior: downloads ? "allowAndName" : "default",
        downloadPath: downloads,
        eventsEnabled: true,
      }),
    ]);
  }

  async stop(): Promise<void> {
    // A profile that is kept gets the chance to save its cookies.
    if (this.kind === "launch" && this.personal) {
      this.#cdp.send("Browser.close").catch(ignore);
      await abortable(this.closed, AbortSignal.timeout(5000)).catch(ignore);
    }
    await this.link.stop();
  }

  async peekTabs(signal: AbortSignal): Promise<TabFacts[]> {
    // Titles change without an event.
    const { targetInfos } = await abortable(this.#cdp.send("Target.getTargets"), signal);
    for (const { targetId, title, url } of targetInfos) Object.assign(this.#tabs.get(targetId) ?? {}, { title, url });
    return this.#tabs.entries().map(([, tab]) => tab);
  }

  async peekTab(tab: string, signal: AbortSignal): Promise<TabFacts> {
    const targetId = this.#tabs.keyOf(tab);
    if (!this.personal) return this.#tabs.get(targetId)!;
    const asking = this.#cdp.send("Target.getTargetInfo", { targetId }).catch(() => Promise.reject(tabClosed(tab)));
    const { targetInfo: { title, url } } = await abortable(asking, signal);
    return { ...this.#tabs.get(targetId)!, title, url };
  }

  async openTab(_session: string, signal: AbortSignal): Promise<string> {
    this.#tabs.noteInput(undefined);
    const creating = this.#cdp.send("Target.createTarget", { url: "about:blank", background: this.kind === "connect" });
    return this.#tabs.claim((await abortable(creating, signal)).targetId);
  }

  async closeTab(tab: string, signal: AbortSignal): Promise<void> {
    const targetId = this.#tabs.keyOf(tab);
    await abortable(this.#cdp.send("Target.closeTarget", { targetId }), signal);
    this.#tabs.remove(targetId);
  }

  async raiseTab(tab: string, signal: AbortSignal): Promise<void> {
    await abortable(this.#cdp.send("Target.activateTarget", { targetId: this.#tabs.keyOf(tab) }), signal);
  }

  async reviveTab(tab: string, signal: AbortSignal): Promise<void> {
    const sessionId = await this.#attachSession(tab, signal);
    await abortable(this.#cdp.send("Page.reload", {}, sessionId), signal)
      .finally(() => this.#cdp.send("Target.detachFromTarget", { sessionId }).catch(ignore));
  }

  async attach(tab: string, signal: AbortSignal, mayShow?: (url: string) => boolean): Promise<Attachment> {
    const root = await this.#attachSession(tab, signal);
    const mapper = new Mapper({
      mayShow,
      personal: this.personal,
      send: (method, params, sessionId) => {
        if (method.startsWith("Input.")) this.#tabs.noteInput(tab);
        return this.#cdp.send(method, params, sessionId ?? root);
      },
      detach: () => {
        for (const [id, session] of this.#sessions) if (session.root === root) this.#sessions.delete(id);
        this.#cdp.send("Target.detachFromTarget", { sessionId: root }).catch(ignore);
      },
    });
    this.#sessions.set(root, { mapper, root });
    await mapper.start(signal);
    return { transport: mapper, context: mapper.context };
  }

  async #attachSession(tab: string, signal: AbortSignal): Promise<string> {
    const attaching = this.#cdp.send("Target.attachToTarget", { targetId: this.#tabs.keyOf(tab), flatten: true });
    return (await abortable(attaching.catch(() => Promise.reject(tabClosed(tab))), signal)).sessionId;
  }

  #receive(event: CdpEvent): void {
    if (event.sessionId === undefined) return this.#receiveFromBrowser(event);
    const session = this.#sessions.get(event.sessionId);
    if (!session) return;
    if (event.method === "Target.attachedToTarget") this.#sessions.set(event.params.sessionId, session);
    if (event.method === "Target.detachedFromTarget") this.#sessions.delete(event.params.sessionId);
    session.mapper.receive({ ...event, sessionId: event.sessionId === session.root ? undefined : event.sessionId });
  }

  #receiveFromBrowser(event: CdpEvent): void {
    if (event.method === "Target.targetCreated" && !event.params.targetInfo.subtype) {
      const { targetId, title, url, openerId } = event.params.targetInfo;
      this.#tabs.add(targetId, url, title);
      const opener = this.#tabs.openerOf(openerId);
      if (opener) this.onPopup?.(this.#tabs.claim(targetId), opener);
    } else if (event.method === "Target.targetDestroyed") {
      this.#tabs.remove(event.params.targetId);
    } else if (event.method === "Target.detachedFromTarget") {
      this.#sessions.get(event.params.sessionId)?.mapper.close();
    } else if (event.method.startsWith("Browser.download")) {
      for (const [id, { mapper, root }] of this.#sessions) if (id === root) mapper.receiveFromBrowser(event);
    }
  }
}
