// What goes on in a tab, kept from its events: navigations, requests, dialogs, and news not yet reported.

import type { Event, Plain } from "../bidi/protocol.ts";
import { localPath } from "../host/wsl.ts";
import { type FailedRequest, fromBidi, fromCdp, Requests } from "./requests.ts";

const EVENTS = [
  "browsingContext",
  "network",
  "log.entryAdded",
  "input.fileDialogOpened",
];

/** BiDi tells of requests and windows too late to know, right after a click, whether there is something to wait for. */
export function eventsFor(mapped: boolean): string[] {
  return mapped ? [...EVENTS, "goog:cdp.Network.requestWillBeSent", "goog:cdp.Page.windowOpen"] : EVENTS;
}

export interface Dialog {
  type: string;
  message: string;
  defaultValue?: string;
  context: string;
}

export interface Navigation {
  id: string | null;
  url: string;
  startedAt: number;
  stage: "started" | "committed" | "parsed" | "ended";
  stageAt: number;
  /** The browser's reason, when the document could not be fetched. */
  error?: string;
}

export interface Download {
  name: string;
  url: string;
  state: "running" | "complete" | "canceled";
  path?: string;
}

export interface News {
  failures: FailedRequest[];
  errors: string[];
  tabs: string[];
  downloads: Download[];
}

const MAX_NEWS = 50;

function noNews(): News {
  return { failures: [], errors: [], tabs: [], downloads: [] };
}

export class TabLog {
  /** The tab's top-level context. */
  top = "";
  dialog?: Dialog;
  requests = new Requests();
  readonly navigations = new Map<string, Navigation>();
  /** The frames whose present document has had no call yet. */
  readonly fresh = new Set<string>();
  /** The last file picker that our input opened. */
  picker?: { at: number; context: string; element?: { sharedId: string } };
  /** When a window was asked for that has not turned up as a tab yet. */
  windowRequestedAt?: number;
  /** When a dialog, download, popup or page error last happened. */
  eventAt = -Infinity;
  /** When a frame last began a navigation or changed its URL. */
  movedAt = -Infinity;
  news = noNews();
  #downloads = new Map<string | null, Download>();
  #waiters = new Set<() => void>();

  constructor(private readonly mapped: boolean) {}

  /** Resolves at the next event, or after `ms`. */
  changed(ms: number): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        this.#waiters.delete(wake);
        resolve();
      };
      const timer = setTimeout(wake, ms);
      this.#waiters.add(wake);
    });
  }

  takeNews(): News {
    const { news } = this;
    // A download is reported again once it has ended.
    this.news = { ...noNews(), downloads: news.downloads.filter(({ state }) => state === "running") };
    return news;
  }

  /** What was under way will never be heard of again. */
  disconnected(): void {
    this.movedAt = performance.now();
    this.dialog = undefined;
    // They may be those of a site that is not granted.
    this.news.failures = [];
    this.requests = new Requests();
    for (const navigation of this.navigations.values()) navigation.stage = "ended";
    this.#wake();
  }

  popupOpened(tab: string): void {
    this.#addNews("tabs", tab);
    this.windowRequestedAt = undefined;
    this.eventAt = performance.now();
    this.#wake();
  }

  receive(event: Plain<Event>): void {
    const now = performance.now();
    if (/\.(navigationStarted|fragmentNavigated|historyUpdated)$/.test(event.method)) this.movedAt = now;
    switch (event.method) {
      case "network.beforeRequestSent":
        if (!this.mapped) this.requests.start(fromBidi(event.params));
        break;
      case "browsingContext.navigationStarted": {
        const { context, navigation: id, url } = event.params;
        this.navigations.set(context, { id, url, startedAt: now, stage: "started", stageAt: now });
        break;
      }
      case "browsingContext.navigationCommitted":
        this.requests.abandon(event.params.context === this.top ? undefined : event.params.context);
        this.#advance(event.params, "committed");
        this.fresh.add(event.params.context);
        break;
      case "browsingContext.domContentLoaded":
        this.#advance(event.params, "parsed");
        break;
      case "browsingContext.load":
      case "browsingContext.fragmentNavigated":
      case "browsingContext.navigationFailed":
      case "browsingContext.navigationAborted":
        this.#advance(event.params, "ended");
        break;
      case "browsingContext.contextDestroyed":
        this.navigations.delete(event.params.context);
        this.fresh.delete(event.params.context);
        this.requests.abandon(event.params.context);
        break;
      case "browsingContext.userPromptOpened": {
        const { type, message, defaultValue, context } = event.params;
        this.dialog = { type, message, defaultValue, context };
        this.eventAt = now;
        break;
      }
      case "browsingContext.userPromptClosed":
        this.dialog = undefined;
        break;
      case "browsingContext.downloadWillBegin": {
        const download: Download = { name: event.params.suggestedFilename, url: event.params.url, state: "running" };
        this.#downloads.set(event.params.navigation, download);
        this.#advance(event.params, "ended");
        this.#addNews("downloads", download);
        this.eventAt = now;
        break;
      }
      case "browsingContext.downloadEnd": {
        const { navigation, status } = event.params;
        Object.assign(this.#downloads.get(navigation) ?? {}, {
          state: status,
          path: "filepath" in event.params && event.params.filepath ? localPath(event.params.filepath) : undefined,
        });
        this.#downloads.delete(navigation);
        break;
      }
      case "network.responseStarted":
      case "network.responseCompleted":
        this.#answered(
          event.params.request.request,
          event.params.response,
          event.method === "network.responseCompleted",
        );
        break;
      case "network.fetchError":
        this.#failed(event.params.request.request, event.params.errorText);
        break;
      case "log.entryAdded":
        if (event.params.type !== "javascript") return;
        this.#addNews("errors", event.params.text ?? "");
        break;
      case "input.fileDialogOpened":
        this.picker = { at: this.eventAt = now, context: event.params.context, element: event.params.element };
        break;
      case "goog:cdp.Network.requestWillBeSent":
        this.requests.start(fromCdp(event.params.params as never));
        break;
      case "goog:cdp.Page.windowOpen":
        this.windowRequestedAt = now;
    }
    this.#wake();
  }

  #advance(
    { context, navigation: id }: { context: string; navigation: string | null },
    stage: Navigation["stage"],
  ): void {
    const navigation = this.navigations.get(context);
    if (navigation?.id === id) Object.assign(navigation, { stage, stageAt: performance.now() });
  }

  #answered(id: string, { status, mimeType }: { status: number; mimeType: string }, complete: boolean): void {
    const request = this.requests.get(id);
    if (!request || (status >= 300 && status < 400 && status !== 304)) return;
    if (status >= 400 && request.answeredAt === undefined) {
      this.#addNews("failures", { method: request.method, url: request.url, status });
    }
    const navigation = request.type === "Document" ? this.navigations.get(request.frame ?? "") : undefined;
    // Firefox does not say that these end a navigation.
    if (navigation && (status === 204 || status === 205)) navigation.stage = "ended";
    request.answeredAt ??= performance.now();
    request.done ||= complete || mimeType === "text/event-stream";
  }

  #failed(id: string, error: string): void {
    const request = this.requests.get(id);
    if (!request) return;
    request.done = true;
    // The page or a download cancelled it, or its status has been told already.
    if (/ABORTED|CANCELLED|PARSED_DATA_CACHED/.test(error) || request.answeredAt !== undefined) return;
    this.#addNews("failures", { method: request.method, url: request.url, error });
    const navigation = request.type === "Document" ? this.navigations.get(request.frame ?? "") : undefined;
    if (navigation) navigation.error = error;
  }

  #addNews<Kind extends keyof News>(kind: Kind, item: News[Kind][number]): void {
    const list: unknown[] = this.news[kind];
    if (list.push(item) > MAX_NEWS) list.shift();
  }

  #wake(): void {
    for (const wake of this.#waiters) wake();
  }
}
