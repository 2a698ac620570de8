// A browser that speaks BiDi itself, such as Firefox or one behind a WebDriver server. It has one connection for
// all tabs, which this route splits into one for each.

import { randomUUID } from "node:crypto";
import { sleep } from "../base/deadline.ts";
import { ignore, TabwireError } from "../base/errors.ts";
import type { Transport } from "../base/transport.ts";
import { Connection, ProtocolError } from "../bidi/connection.ts";
import { type Command, type Event, type Plain, SANDBOX } from "../bidi/protocol.ts";
import type { BrowserLink } from "./cdp_route.ts";
import { type Attachment, type OwnRoute, tabClosed, type TabFacts, type Traits } from "./route.ts";
import { TabTable } from "./tab_table.ts";

/** The keeper of a hub that has just died may still be ending its session. */
const SESSION_TAKEN_MS = 2000;
const TITLE_MS = 500;
const RAISE_MS = 1000;
const TREE_EVENTS = ["browsingContext.contextCreated", "browsingContext.contextDestroyed"] as [string, string];

/** Dialogs wait for an answer. File pickers stay the person's in their own browser, and become events elsewhere. */
export function bidiCapabilities(personal: boolean): object {
  return {
    unhandledPromptBehavior: { default: "ignore", beforeUnload: "ignore", file: personal ? "ignore" : "dismiss" },
  };
}

export class SessionTaken extends TabwireError {}

export class BidiRoute implements OwnRoute {
  declare readonly kind: Traits["kind"];
  declare name: string;
  declare readonly profile: string;
  declare readonly personal: boolean;
  readonly mapped = false;
  readonly instance: string = randomUUID();
  readonly closed: Promise<void>;
  onPopup?: (tab: string, opener: string) => void;
  #bidi: Connection;
  #tabs: TabTable;
  /** The top-level context of each frame. */
  #tops = new Map<string, string>();
  #channels = new Map<string, Transport>();
  #front?: string;

  constructor(private readonly link: BrowserLink, traits: Traits) {
    Object.assign(this, traits);
    this.#tabs = new TabTable(traits.kind === "launch" || !traits.personal);
    this.#bidi = new Connection(link.transport);
    this.#bidi.onEvent = (event) => this.#receive(event);
    this.closed = new Promise((resolve) => {
      this.#bidi.onClose = (reason) => {
        for (const channel of this.#channels.values()) channel.onClose?.(reason);
        resolve();
      };
    });
  }

  /** A WebDriver server has made the session already. */
  async start(hasSession: boolean, signal: AbortSignal): Promise<void> {
    if (!hasSession) await this.#newSession(signal);
    await this.#bidi.send("session.subscribe", { events: TREE_EVENTS }, signal);
    const { downloads } = this.link;
    if (downloads) {
      await this.#bidi.send("browser.setDownloadBehavior", {
        downloadBehavior: { type: "allowed", destinationFolder: downloads },
      }, signal);
    }
    const { contexts } = await this.#bidi.send("browsingContext.getTree", { maxDepth: 0 }, signal);
    for (const { context, url } of contexts) this.#tabs.add(context, url);
  }

  async #newSession(signal: AbortSignal): Promise<void> {
    for (const giveUp = Date.now() + SESSION_TAKEN_MS;; await sleep(100)) {
      try {
        return void await this.#bidi.send("session.new", {
          capabilities: { alwaysMatch: bidiCapabilities(this.kind === "connect") },
        }, signal);
      } catch (error) {
        if (!(error instanceof ProtocolError) || !error.message.includes("Maximum number")) throw error;
        if (Date.now() < giveUp) continue;
        const cause =
          "Firefox allows one automation session, and another program holds it or went away without ending it.";
        throw new SessionTaken("no_browser", cause, "End that program; if it is gone, restart Firefox.");
      }
    }
  }

  stop(): Promise<void> {
    return this.link.stop();
  }

  /** Titles take a script, so only the tabs that `wanted` picks are woken for theirs. */
  async peekTabs(signal: AbortSignal, wanted: (tab: TabFacts) => boolean): Promise<TabFacts[]> {
    const { contexts } = await this.#bidi.send("browsingContext.getTree", { maxDepth: 0 }, signal);
    return Promise.all(contexts.map(async ({ context, url }) => {
      const tab = Object.assign(this.#tabs.add(context, url), { url });
      const asking = { expression: "document.title", target: { context, sandbox: SANDBOX }, awaitPromise: false };
      const reply = wanted(tab)
        ? await this.#bidi.send("script.evaluate", asking, AbortSignal.timeout(TITLE_MS)).catch(ignore)
        : undefined;
      return Object.assign(
        tab,
        reply?.type === "success" && reply.result.type === "string" ? { title: reply.result.value } : {},
      );
    }));
  }

  async peekTab(tab: string, signal: AbortSignal): Promise<TabFacts> {
    const root = this.#tabs.keyOf(tab);
    if (!this.personal) return this.#tabs.get(root)!;
    const { contexts: [{ url }] } = await this.#bidi.send("browsingContext.getTree", { root, maxDepth: 0 }, signal)
      .catch((error) => Promise.reject(error instanceof ProtocolError ? tabClosed(tab) : error));
    return { ...this.#tabs.get(root)!, url };
  }

  async openTab(_session: string, signal: AbortSignal): Promise<string> {
    this.#tabs.noteInput(undefined);
    const { context } = await this.#bidi.send("browsingContext.create", { type: "tab", background: true }, signal);
    return this.#tabs.claim(context);
  }

  async closeTab(tab: string, signal: AbortSignal): Promise<void> {
    const context = this.#tabs.keyOf(tab);
    await this.#bidi.send("browsingContext.close", { context }, signal);
    this.#tabs.remove(context);
    this.#front = undefined;
  }

  async raiseTab(tab: string, signal: AbortSignal): Promise<void> {
    await this.#bidi.send("browsingContext.activate", { context: this.#front = this.#tabs.keyOf(tab) }, signal);
  }

  /** A tab behind another gets no focus events. Where nobody is watching, the tab in use comes to the front. */
  async prepareTab(tab: string, signal: AbortSignal): Promise<void> {
    if ((this.kind === "connect" && this.personal) || this.#front === this.#tabs.keyOf(tab)) return;
    // The browser waits for the tab that goes behind, which may be stuck.
    await this.raiseTab(tab, AbortSignal.any([signal, AbortSignal.timeout(RAISE_MS)])).catch(ignore);
  }

  async reviveTab(tab: string, signal: AbortSignal): Promise<void> {
    await this.#bidi.send("browsingContext.reload", { context: this.#tabs.keyOf(tab), wait: "none" }, signal);
  }

  async attach(tab: string, signal: AbortSignal): Promise<Attachment> {
    const top = this.#tabs.keyOf(tab);
    const { contexts } = await this.#bidi.send("browsingContext.getTree", { root: top }, signal);
    for (const frames = [...contexts]; frames.length > 0;) {
      const { context, children } = frames.pop()!;
      this.#tops.set(context, top);
      frames.push(...children ?? []);
    }
    const open = new AbortController();
    /** What the tab's connection set up ends with it, as it does with a mapper. */
    const undo: (() => Promise<unknown>)[] = [];
    const transport: Transport = {
      send: (message) => void this.#forward(tab, top, message as Command, transport, open.signal, undo),
      close: () => {
        if (!this.#channels.delete(top)) return;
        open.abort();
        for (const step of undo) step().catch(ignore);
        transport.onClose?.();
      },
    };
    this.#channels.set(top, transport);
    return { transport, context: top };
  }

  async #forward(
    tab: string,
    top: string,
    command: Command,
    channel: Transport,
    open: AbortSignal,
    undo: (() => Promise<unknown>)[],
  ): Promise<void> {
    const { id, method } = command;
    const later = (undoing: Command["method"], params: object): number =>
      undo.push(() => this.#bidi.send(undoing, params as never, AbortSignal.timeout(1000)));
    const scoped = /^(session\.subscribe|network\.add(Intercept|DataCollector))$/.test(method);
    if (method === "input.performActions") this.#tabs.noteInput(tab);
    try {
      const result = await this.#bidi.send(
        method,
        (scoped ? { ...command.params, contexts: [top] } : command.params) as never,
        open,
      );
      const { subscription, intercept, collector } = result as Record<string, string>;
      if (subscription) later("session.unsubscribe", { subscriptions: [subscription] });
      if (intercept) later("network.removeIntercept", { intercept });
      if (collector) later("network.removeDataCollector", { collector });
      if (method === "browsingContext.setViewport") {
        later(method, { context: top, viewport: null, devicePixelRatio: null });
      }
      channel.onMessage?.({ type: "success", id, result });
    } catch (error) {
      if (error instanceof ProtocolError) {
        channel.onMessage?.({ type: "error", id, error: error.kind, message: error.message });
      }
    }
  }

  #receive(event: Plain<Event>): void {
    const { context = "", source } = event.params as { context?: string; source?: { context?: string } };
    if (event.method === "browsingContext.contextCreated") {
      const { parent, url, originalOpener } = event.params;
      if (parent && this.#tops.has(parent)) this.#tops.set(context, this.#tops.get(parent)!);
      // A new subscription tells of existing tabs again.
      if (parent || this.#tabs.get(context)) return;
      this.#tabs.add(context, url);
      this.#front = undefined;
      const opener = this.#tabs.openerOf(this.#tops.get(originalOpener ?? "") ?? originalOpener);
      return void (opener && this.onPopup?.(this.#tabs.claim(context), opener));
    }
    this.#channels.get(this.#tops.get(source?.context ?? context) ?? "")?.onMessage?.(event);
    if (event.method !== "browsingContext.contextDestroyed") return;
    this.#tops.delete(context);
    this.#tabs.remove(context);
    this.#channels.get(context)?.close();
  }
}
