// The route to a throw-away Chromium. It holds nothing of the person's, so everything is granted.

import { randomUUID } from "node:crypto";
import { abortable } from "../base/deadline.ts";
import { ignore } from "../base/errors.ts";
import type { CdpEvent } from "../bidi/cdp.ts";
import { Mapper } from "../bidi/mapper.ts";
import { CdpConnection } from "./cdp_connection.ts";
import type { ChromiumProcess } from "./chromium_process.ts";
import { type Attachment, type Route, tabClosed, type TabInfo } from "./route.ts";

export const LAUNCHED_PROFILE = "launched";

export class LaunchedRoute implements Route {
  readonly personal = false;
  readonly name = "launched Chromium";
  readonly instance: string = randomUUID();
  readonly profile = LAUNCHED_PROFILE;
  readonly closed: Promise<void>;
  onPopup?: (tab: string, opener: string) => void;
  #cdp: CdpConnection;
  /** Open tabs by target id. */
  #tabs = new Map<string, TabInfo>();
  #nextTab = 1;
  /** A tab from a middle click names no opener. */
  #lastInput?: string;
  /** Each debugging session, a tab's or a frame's, with the mapper that it feeds. */
  #sessions = new Map<string, { mapper: Mapper; root: string }>();

  constructor(private readonly browser: ChromiumProcess) {
    this.#cdp = new CdpConnection(browser.transport);
    this.#cdp.onEvent = (event) => this.#receive(event);
    this.closed = this.#cdp.closed.then((reason) => {
      for (const { mapper } of this.#sessions.values()) mapper.close(reason);
    });
  }

  async start(): Promise<void> {
    await Promise.all([
      this.#cdp.send("Target.setDiscoverTargets", { discover: true, filter: [{ type: "page" }] }),
      this.#cdp.send("Browser.setDownloadBehavior", {
        behavior: "allowAndName",
        downloadPath: this.browser.downloads,
        eventsEnabled: true,
      }),
    ]);
  }

  stop(): Promise<void> {
    return this.browser.stop();
  }

  async listTabs(signal: AbortSignal): Promise<TabInfo[]> {
    // Titles change without an event.
    const { targetInfos } = await abortable(this.#cdp.send("Target.getTargets"), signal);
    for (const { targetId, title, url } of targetInfos) Object.assign(this.#tabs.get(targetId) ?? {}, { title, url });
    return [...this.#tabs.values()];
  }

  // deno-lint-ignore require-await
  async describeTab(tab: string): Promise<TabInfo> {
    return this.#tabs.get(this.#target(tab))!;
  }

  async openTab(signal: AbortSignal): Promise<string> {
    this.#lastInput = undefined;
    const { targetId } = await abortable(this.#cdp.send("Target.createTarget", { url: "about:blank" }), signal);
    return this.#tabs.get(targetId)!.id;
  }

  async closeTab(tab: string, signal: AbortSignal): Promise<void> {
    const targetId = this.#target(tab);
    await abortable(this.#cdp.send("Target.closeTarget", { targetId }), signal);
    this.#tabs.delete(targetId);
  }

  isGranted(): Promise<boolean> {
    return Promise.resolve(true);
  }

  requestGrant(): Promise<void> {
    return Promise.resolve();
  }

  async attach(tab: string, signal: AbortSignal): Promise<Attachment> {
    const attaching = this.#cdp.send("Target.attachToTarget", { targetId: this.#target(tab), flatten: true });
    const { sessionId: root } = await abortable(attaching.catch(() => Promise.reject(tabClosed(tab))), signal);
    const mapper = new Mapper({
      send: (method, params, sessionId) => {
        if (method.startsWith("Input.")) this.#lastInput = tab;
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

  #target(tab: string): string {
    for (const [targetId, { id }] of this.#tabs) if (id === tab) return targetId;
    throw tabClosed(tab);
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
      const id = `t${this.#nextTab++}`;
      this.#tabs.set(targetId, { id, title, url, grant: "full" });
      const opener = this.#tabs.get(openerId ?? "")?.id ?? this.#lastInput;
      if (opener) this.onPopup?.(id, opener);
    } else if (event.method === "Target.targetDestroyed") {
      this.#tabs.delete(event.params.targetId);
    } else if (event.method === "Target.detachedFromTarget") {
      this.#sessions.get(event.params.sessionId)?.mapper.close();
    } else if (event.method.startsWith("Browser.download")) {
      for (const [id, { mapper, root }] of this.#sessions) if (id === root) mapper.receiveFromBrowser(event);
    }
  }
}
