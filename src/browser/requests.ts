// A tab's requests: which of them an action caused, which it should wait for, and which failed.

import type { Protocol } from "chromium-bidi";
import type { Protocol as Cdp } from "devtools-protocol";
import { Rhythm, strongest, type Verdict } from "../base/rhythm.ts";
import type { Plain } from "../bidi/protocol.ts";

export interface Request {
  method: string;
  url: string;
  type: string;
  frame?: string;
  /** Its address and the code that sent it, which a poll repeats. */
  source: string;
  at: number;
  wallTime: number;
  /** How much later than the page's own call `wallTime` may be. */
  lagMs: number;
  answeredAt?: number;
  done: boolean;
}

export interface FailedRequest {
  method: string;
  url: string;
  status?: number;
  error?: string;
}

/** Wall-clock spans in which the page was handling an input. */
export type Spans = readonly [number, number][];

/** BiDi hears of a request in the browser's main process, some time after the page has made it. */
export const BIDI_LAG_MS = 50;
const MAX_REMEMBERED = 500;
const AWAITED_TYPES = /^(Fetch|XHR|Script)$/;
/** A body that the page never reads is never reported as complete. */
const BODY_MS = 400;

type Sent = Omit<Request, "source" | "at"> & { id: string; caller?: string };

export function fromCdp(
  { requestId, request: { method, url }, type = "Other", frameId, loaderId, wallTime, initiator }:
    Cdp.Network.RequestWillBeSentEvent,
): Sent {
  const caller = initiator.stack?.callFrames.slice(0, 4).map(({ lineNumber, columnNumber }) =>
    `${lineNumber}:${columnNumber}`
  ).join();
  // A worker's script has no loader, and its end is told to the worker.
  return {
    id: requestId,
    method,
    url,
    type,
    frame: frameId,
    wallTime: wallTime * 1000,
    lagMs: 2,
    caller,
    done: loaderId === "",
  };
}

export function fromBidi(
  { request: { request: id, method, url, destination }, navigation, context, timestamp }: Plain<
    Protocol.Network.BeforeRequestSentParameters
  >,
): Sent {
  const type = navigation ? "Document" : { "": "Fetch", script: "Script", style: "Stylesheet" }[destination] ?? "Other";
  return { id, method, url, type, frame: context ?? undefined, wallTime: timestamp, lagMs: BIDI_LAG_MS, done: false };
}

export class Requests {
  #requests = new Map<string, Request>();
  #rhythms = new Map<string, Rhythm>();
  #watchedSince = performance.now();

  start({ id, caller, ...sent }: Sent): void {
    // The icon is the browser's own request.
    if (!/^https?:/.test(sent.url) || sent.url.endsWith("/favicon.ico")) return;
    const source = `${sent.method} ${sent.url.split("?")[0]} ${caller}`;
    const earlier = this.#requests.get(id);
    const at = performance.now();
    // A redirect is the same request going on.
    this.#requests.set(id, {
      source,
      at,
      ...sent,
      ...earlier,
      method: sent.method,
      url: sent.url,
      answeredAt: undefined,
      done: sent.done,
    });
    if (!earlier) {
      const rhythm = this.#rhythms.get(source) ?? new Rhythm();
      this.#rhythms.delete(source);
      this.#rhythms.set(source, rhythm);
      rhythm.beat(at);
    }
    for (const known of [this.#requests, this.#rhythms]) {
      if (known.size > MAX_REMEMBERED) known.delete(known.keys().next().value!);
    }
  }

  get(id: string): Request | undefined {
    return this.#requests.get(id);
  }

  /** A new document ends the old one's requests without a word. Without a frame, it is the whole tab's. */
  abandon(frame?: string): void {
    for (const request of this.#requests.values()) {
      if (frame === undefined || request.frame === frame) request.done = true;
    }
    if (frame !== undefined) return;
    this.#rhythms.clear();
    this.#watchedSince = performance.now();
  }

  judge(since: number, spans: Spans): Verdict {
    return strongest(this.#since(since).map((request) => this.#judge(request, spans)));
  }

  #judge(request: Request, spans: Spans): Verdict | undefined {
    // Where the lag is long, a poll falls within it too often.
    if (this.isDirect(request, spans) && (request.lagMs < BIDI_LAG_MS || request.method !== "GET")) return "effect";
    // Pictures and fonts load lazily, as a result of scrolling to the target.
    if (/^(Image|Font|Media|Other)$/.test(request.type)) return "noise";
    return this.#rhythms.get(request.source)?.judge(request.at, this.#watchedSince, performance.now());
  }

  isDirect(request: Request, spans: Spans): boolean {
    return !this.#isPolling(request) &&
      spans.some(([start, end]) => request.wallTime >= start - 1 && request.wallTime <= end + request.lagMs);
  }

  /** Requests since then whose answer the page may be about to show. */
  open(since: number): Request[] {
    const now = performance.now();
    return this.#since(since).filter((request) =>
      !request.done && AWAITED_TYPES.test(request.type) && now - (request.answeredAt ?? now) < BODY_MS &&
      !this.#isPolling(request)
    );
  }

  hasDocumentSince(since: number): boolean {
    return this.#since(since).some(({ type }) => type === "Document");
  }

  anySince(since: number): boolean {
    return this.#since(since).some((request) => AWAITED_TYPES.test(request.type) && !this.#isPolling(request));
  }

  /** The same click, repeated, must not come to look like polling. */
  explain(since: number, spans: Spans): void {
    for (const request of this.#since(since)) {
      const verdict = this.#judge(request, spans);
      if (verdict === "effect") this.#rhythms.delete(request.source);
      else if (verdict === "doubtful") this.#rhythms.get(request.source)!.breakPace();
    }
  }

  #since(since: number): Request[] {
    return [...this.#requests.values()].filter(({ at }) => at >= since);
  }

  #isPolling({ source }: Request): boolean {
    return this.#rhythms.get(source)?.isTicking(performance.now()) ?? false;
  }
}
