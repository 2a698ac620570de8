// What the popup and the consent page say to the service worker.

import type { Grant } from "../src/access/grants.ts";

export interface Question {
  id: string;
  site: string;
  session: string;
}

export interface PanelState {
  name: string;
  connected: boolean;
  problem: string;
  sites: Readonly<Record<string, Grant>>;
  /** The browser's ids of the tabs that tabwire may use. */
  tabIds: number[];
  questions: Question[];
}

export type PanelRequest =
  | { type: "share"; tabId: number; site: string; grant: Grant }
  | { type: "rename"; name: string }
  | { type: "revoke"; site: string }
  | { type: "answer"; id: string; grant?: Grant };

/** `render` gets the state now and after every change. Returns the way to send a request. */
export function watchState(render: (state: PanelState) => void): (request: PanelRequest) => void {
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
