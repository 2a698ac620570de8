// Recorded requests as an HTTP Archive (HAR 1.2), without bodies.

import { VERSION } from "../base/build.ts";
import type { Exchange } from "./records.ts";

function pairs(entries: Iterable<[string, string]>): { name: string; value: string }[] {
  return Array.from(entries, ([name, value]) => ({ name, value }));
}

/** The exchanges must be masked already: the query is read from their URLs. */
export function toHar(exchanges: Exchange[], comment?: string): object {
  const unknown = { httpVersion: "", cookies: [], headersSize: -1, bodySize: -1 };
  const entries = exchanges.map((
    { method, url, startedAt, ms = 0, status = 0, statusText = "", mimeType = "", size = 0, error, ...exchange },
  ) => ({
    startedDateTime: new Date(startedAt).toISOString(),
    time: ms,
    request: {
      ...unknown,
      method,
      url,
      headers: pairs(Object.entries(exchange.requestHeaders)),
      queryString: pairs(new URLSearchParams(/\?([^#]*)/.exec(url)?.[1])),
    },
    response: {
      ...unknown,
      status,
      statusText,
      headers: pairs(Object.entries(exchange.responseHeaders)),
      content: { size, mimeType },
      redirectURL: exchange.responseHeaders.location ?? "",
      _error: error,
    },
    cache: {},
    timings: { send: 0, wait: ms, receive: 0 },
  }));
  return { log: { version: "1.2", creator: { name: "tabwire", version: VERSION }, entries, comment } };
}
