// What the popup and the consent page say to the service worker.

import type { SiteRule } from "../src/access/grants.ts";
import type { Answer } from "../src/access/questions.ts";
import type { KnownTab, Reach } from "./access.ts";
import type { Action } from "./activity.ts";
import type { OpenQuestion } from "./consents.ts";
import type { KeptRule } from "./site_grants.ts";

export interface PanelState {
  name: string;
  connected: boolean;
  problem: string;
  sites: Record<string, KeptRule>;
  paused: boolean;
  tabs: (KnownTab & { session?: string; recorded: boolean })[];
  questions: OpenQuestion[];
  /** The newest first. */
  actions: Action[];
}

export type PanelRequest =
  | { type: "share"; tabId: number; site: string; rule: SiteRule; reach: Reach }
  | { type: "set"; site: string; rule: KeptRule }
  | { type: "revoke"; site: string }
  | { type: "stop" | "resume" }
  | { type: "record"; tab: string; on: boolean }
  | { type: "rename"; name: string }
  | { type: "answer"; id: string; answer: Answer; always?: boolean };

export type Send = (request: PanelRequest) => void;

/** `render` gets the state now and after every change. Returns the way to send a request. */
export function watchState(render: (state: PanelState) => void): Send {
  let port: chrome.runtime.Port;
  const connect = (): void => {
    port = chrome.runtime.connect();
    port.onMessage.addListener(render);
    // The worker stops when it is idle and has no hub.
    port.onDisconnect.addListener(() => setTimeout(connect, 200));
  };
  connect();
  return (request) => port.postMessage(request);
}
