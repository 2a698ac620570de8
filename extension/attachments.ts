// Attaches the debugger to granted tabs, and carries BiDi between their mappers and the hub.

import { covers } from "../src/access/grants.ts";
import { abortable, sleep } from "../src/base/deadline.ts";
import { ignore, messageOf, TabwireError, toFailure } from "../src/base/errors.ts";
import { cdpError, type CdpEvent, type CdpSend } from "../src/bidi/cdp.ts";
import { Disconnected } from "../src/bidi/connection.ts";
import { Mapper } from "../src/bidi/mapper.ts";
import type { Command } from "../src/bidi/protocol.ts";
import type { Attaching } from "../src/routes/extension_protocol.ts";
import { ACTIVATION_MS } from "../src/routes/route.ts";
import type { Access } from "./access.ts";
import { Downloads } from "./downloads.ts";
import type { HubPeer } from "./hub_link.ts";
import { grantNeededFor } from "./needed_grant.ts";

interface Attached {
  channel: number;
  mapper: Mapper;
  downloads: Downloads;
  /** The top document's URL, from the debugger's own events: `chrome.tabs` lags behind them. */
  url: string;
  inputAt?: number;
}

const FOREIGN_FRAME = "URL of different extension";
/** A password manager's frame goes when its field loses the focus, often within this. */
const FOREIGN_FRAME_MS = 5000;

export class Attachments {
  #byTab = new Map<number, Attached>();
  #detaching: Promise<unknown> = Promise.resolve();

  constructor(private readonly access: Access, onStop: () => void) {
    chrome.debugger.onEvent.addListener(({ tabId, sessionId }, method, params) => {
      const attached = this.#byTab.get(tabId!);
      const event = { method, params, sessionId } as CdpEvent;
      attached?.downloads.observe(event);
      attached?.mapper.receive(event);
    });
    chrome.debugger.onDetach.addListener(({ tabId }, reason) => {
      // Closing the debugging bar is the person's stop button.
      if (reason === "canceled_by_user") onStop();
      this.#byTab.get(tabId!)?.mapper.close();
    });
  }

  async attach(tabId: number, channel: number, hub: HubPeer, signal: AbortSignal): Promise<Attaching> {
    this.#byTab.get(tabId)?.mapper.close();
    await this.#detaching;
    await attachDebugger(tabId, signal);
    const mapper: Mapper = new Mapper({
      personal: true,
      send: debuggerOf(tabId, () => mapper.close()),
      mayShow: (url) => this.access.tabGrant(tabId, attached.url = url) !== undefined,
      detach: () => {
        this.#byTab.delete(tabId);
        attached.downloads.dispose();
        this.#detaching = Promise.all([this.#detaching, chrome.debugger.detach({ tabId }).catch(ignore)]).then(ignore);
      },
    });
    const attached: Attached = { channel, mapper, downloads: new Downloads(mapper), url: "" };
    this.#byTab.set(tabId, attached);
    try {
      await mapper.start(signal);
    } catch (error) {
      if (error instanceof Disconnected) return { lost: error.message };
      throw error;
    }
    mapper.onMessage = (message) => hub.notify("bidi", { channel, message });
    mapper.onClose = (reason) => hub.notify("detached", { channel, failure: reason && toFailure(reason) });
    return { context: mapper.context };
  }

  /** The hub checks grants too, but a tab can change site between that check and the command. */
  forward(channel: number, command: Command, hub: HubPeer): void {
    const [tabId, attached] = this.#find(channel);
    if (!attached) return hub.notify("detached", { channel });
    try {
      if (!covers(this.access.tabGrant(tabId, attached.url), grantNeededFor(command))) {
        throw new TabwireError("not_granted", "The tab's grant does not cover this.", "Run `tabwire tab` to see it.");
      }
      if (command.method === "input.performActions") attached.inputAt = Date.now();
      attached.mapper.send(command);
    } catch (error) {
      attached.mapper.close(error as Error);
    }
  }

  gotInputLately(tabId: number): boolean {
    return Date.now() - (this.#byTab.get(tabId)?.inputAt ?? 0) < ACTIVATION_MS;
  }

  detach(channel: number): void {
    this.#find(channel)[1]?.mapper.close();
  }

  detachAll(): void {
    for (const { mapper } of this.#byTab.values()) mapper.close();
  }

  detachUngranted(): void {
    for (const [tabId, { mapper, url }] of this.#byTab) if (url && !this.access.tabGrant(tabId, url)) mapper.close();
  }

  #find(channel: number): [number, Attached?] {
    return [...this.#byTab].find(([, attached]) => attached.channel === channel) ?? [0];
  }
}

async function attachDebugger(tabId: number, signal: AbortSignal): Promise<void> {
  for (const giveUp = Date.now() + FOREIGN_FRAME_MS;; await abortable(sleep(50), signal)) {
    // An earlier run of this worker, or a refused detach, may have left the tab attached.
    await chrome.debugger.detach({ tabId }).catch(ignore);
    const refusal = await chrome.debugger.attach({ tabId }, "1.3").then(ignore, messageOf);
    if (refusal === undefined) return;
    if (!refusal.includes(FOREIGN_FRAME)) {
      throw new TabwireError(
        "no_tab",
        `The browser refused to attach to the tab: ${refusal}`,
        "Run `tabwire reload`, or use another tab.",
      );
    }
    if (Date.now() < giveUp) continue;
    const cause =
      "Another extension, such as a password manager, has a frame in this tab, and the browser allows no debugger meanwhile.";
    throw new TabwireError(
      "not_actionable",
      cause,
      "Ask the person to dismiss it or to turn it off for this site, then check the page.",
    );
  }
}

function debuggerOf(tabId: number, onThrownOut: () => void): CdpSend {
  return (method, params, sessionId) =>
    chrome.debugger.sendCommand({ tabId, sessionId }, method, params as Record<string, unknown>).catch((error) => {
      // A protocol error arrives as its JSON text; the extension API's own errors are plain.
      const message = messageOf(error);
      if (message.includes(FOREIGN_FRAME)) onThrownOut();
      throw cdpError(message.startsWith("{") ? JSON.parse(message) : { message });
    }) as Promise<never>;
}
