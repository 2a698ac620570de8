// A tab's console, page errors and requests, in bounded buffers, for the commands that list them.

import type { Protocol } from "chromium-bidi";
import type { Event, Plain } from "../bidi/protocol.ts";

const MAX_ENTRIES = 1000;
const MAX_TEXT_CHARS = 4000;

export interface Exchange {
  /** Such as `r12`. */
  id: string;
  method: string;
  url: string;
  status?: number;
  statusText?: string;
  error?: string;
  mimeType?: string;
  startedAt: number;
  ms?: number;
  size?: number;
  requestHeaders: Record<string, string>;
  responseHeaders: Record<string, string>;
  /** The browser's own names for it, for fetching its body. */
  handle: { request: string; context: string | null; navigation: string | null };
}

export class Bounded<T> {
  items: T[] = [];
  dropped = 0;

  add(item: T): void {
    if (this.items.push(item) <= MAX_ENTRIES) return;
    this.items.shift();
    this.dropped++;
  }

  clear(): void {
    this.items = [];
    this.dropped = 0;
  }
}

function headersOf(headers: Plain<Protocol.Network.Header>[]): Record<string, string> {
  const joined = new Map<string, string>();
  for (const { name, value } of headers) {
    const key = name.toLowerCase();
    joined.set(key, [joined.get(key) ?? [], value.value.slice(0, MAX_TEXT_CHARS)].flat().join(", "));
  }
  return Object.fromEntries(joined);
}

export class Records {
  readonly messages = new Bounded<{ type: string; text: string }>();
  readonly errors = new Bounded<{ text: string; url?: string; line?: number; column?: number }>();
  readonly exchanges = new Bounded<Exchange>();
  /** The last few stretches in which the tab was not attached, so that nothing was recorded. */
  readonly gaps: { from: string; to?: string }[] = [];
  /** When `network har start` was run. */
  harSince?: number;
  #next = 1;

  attached(): void {
    const gap = this.gaps.at(-1);
    if (gap) gap.to ??= new Date().toISOString();
  }

  /** `navigation` is the one under way: it may be to a site that is not granted. */
  detached(navigation?: string | null): void {
    if (navigation) {
      this.exchanges.items = this.exchanges.items.filter(({ handle }) => handle.navigation !== navigation);
    }
    if (this.gaps.push({ from: new Date().toISOString() }) > 3) this.gaps.shift();
  }

  receive(event: Plain<Event>): void {
    if (event.method === "log.entryAdded") {
      const { type, level, stackTrace } = event.params;
      const text = (event.params.text ?? "").slice(0, MAX_TEXT_CHARS);
      const { url, lineNumber, columnNumber } = stackTrace?.callFrames[0] ?? {};
      if (type === "javascript") {
        this.errors.add({
          text,
          url,
          line: url ? lineNumber! + 1 : undefined,
          column: url ? columnNumber! + 1 : undefined,
        });
      } else this.messages.add({ type: "method" in event.params ? event.params.method : level, text });
    } else if (event.method === "network.beforeRequestSent") {
      const { request: { request, method, url, headers }, context, navigation, timestamp } = event.params;
      if (!/^https?:/.test(url)) return;
      const handle = { request, context, navigation };
      this.exchanges.add({
        id: `r${this.#next++}`,
        method,
        url,
        startedAt: timestamp,
        requestHeaders: headersOf(headers),
        responseHeaders: {},
        handle,
      });
    } else if (
      event.method === "network.responseStarted" || event.method === "network.responseCompleted" ||
      event.method === "network.fetchError"
    ) {
      const exchange = this.exchanges.items.findLast(({ handle }) => handle.request === event.params.request.request);
      if (!exchange) return;
      exchange.ms = Math.max(0, Date.now() - exchange.startedAt);
      if (event.method === "network.fetchError") {
        return void (exchange.error = exchange.status ? undefined : event.params.errorText);
      }
      const { status, statusText, mimeType, headers, content } = event.params.response;
      Object.assign(exchange, {
        status,
        statusText,
        mimeType,
        size: content.size,
        responseHeaders: headersOf(headers),
      });
    }
  }
}
