// Which URL each frame of a tab shows, from the tab's events.

import { siteOf } from "../access/grants.ts";
import type { Event, Plain } from "../bidi/protocol.ts";

export class FrameSites {
  #frames = new Map<string, { url: string; parent?: string | null }>();

  receive({ method, params }: Plain<Event>): void {
    if (method === "browsingContext.contextCreated") this.#frames.set(params.context, params);
    else if (method === "browsingContext.navigationCommitted") this.note(params.context, params.url);
    else if (method === "browsingContext.contextDestroyed") this.#frames.delete(params.context);
  }

  note(context: string, url: string): void {
    this.#frames.set(context, { url, parent: this.#frames.get(context)?.parent });
  }

  /** The frame's URL, then those of the frames around it. */
  lineage(context: string | null | undefined): string[] {
    const frame = this.#frames.get(context ?? "");
    return frame ? [frame.url, ...this.lineage(frame.parent)] : [];
  }

  /** A frame without a site of its own belongs to the one around it. */
  urlOf(context: string): string {
    const urls = this.lineage(context);
    return urls.find(siteOf) ?? urls[0] ?? "";
  }

  clear(): void {
    this.#frames.clear();
  }
}
