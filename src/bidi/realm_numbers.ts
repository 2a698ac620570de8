// Each process numbers its realms from 1. When a frame moves to a process of its own, the mapper goes on listening to
// the old one, and takes the end of any realm there for the end of the frame's realm with that number. The frame's
// console then falls silent. So such a realm is announced again.

import type { Protocol } from "devtools-protocol";
import type { CdpEvent } from "./cdp.ts";

type Created = Protocol.Runtime.ExecutionContextCreatedEvent;

export class RealmNumbers {
  /** The living realms of the frames' sessions. */
  #bySession = new Map<string, Map<number, Created>>();

  /** Returns the announcements to repeat after this event, by session. */
  receive(event: CdpEvent): [string, Created][] {
    const { sessionId = "" } = event;
    if (event.method === "Runtime.executionContextCreated" && sessionId) {
      const realms = this.#bySession.get(sessionId) ?? new Map();
      this.#bySession.set(sessionId, realms.set(event.params.context.id, event.params));
    } else if (event.method === "Runtime.executionContextsCleared") this.#bySession.delete(sessionId);
    else if (event.method === "Target.detachedFromTarget") this.#bySession.delete(event.params.sessionId);
    if (event.method !== "Runtime.executionContextDestroyed") return [];
    const { executionContextId: id } = event.params;
    this.#bySession.get(sessionId)?.delete(id);
    return [...this.#bySession].flatMap(([session, realms]) => realms.has(id) ? [[session, realms.get(id)!]] : []);
  }
}
