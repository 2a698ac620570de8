// A route lists, opens and closes the tabs of one browser, and gives a BiDi connection for one of them.

import type { Grant } from "../access/grants.ts";
import { TabwireError } from "../base/errors.ts";
import type { Transport } from "../base/transport.ts";

export interface TabInfo {
  /** Such as `t3`. It is never used again while the browser runs. */
  id: string;
  title: string;
  url: string;
  grant: Grant;
  /** When the person shared the tab. Tabs that tabwire opened have no such time. */
  sharedAt?: number;
}

export interface Attachment {
  transport: Transport;
  /** The tab's top-level browsing context. */
  context: string;
}

export interface Route {
  /** Changes when the browser restarts, and tab ids with it. */
  readonly instance: string;
  /** The profile that the route leads to; the same after a restart. */
  readonly profile: string;
  readonly name: string;
  /** The person's own browser, as opposed to a throw-away one. */
  readonly personal: boolean;
  readonly closed: Promise<void>;
  onPopup?: (tab: string, opener: string) => void;
  /** Only those that tabwire may see. */
  listTabs(signal: AbortSignal): Promise<TabInfo[]>;
  /** Fails with the reason when the tab is closed or out of sight. */
  describeTab(tab: string, signal: AbortSignal): Promise<TabInfo>;
  /** Opens a blank tab in the background. */
  openTab(signal: AbortSignal): Promise<string>;
  closeTab(tab: string, signal: AbortSignal): Promise<void>;
  attach(tab: string, signal: AbortSignal): Promise<Attachment>;
  /** Whether tabwire may open this URL without asking. */
  isGranted(url: string, signal: AbortSignal): Promise<boolean>;
  /** Asks the person, and fails unless they grant the URL's site. */
  requestGrant(url: string, session: string, signal: AbortSignal): Promise<void>;
}

export function tabClosed(tab: string): TabwireError {
  return new TabwireError(
    "no_tab",
    `Tab ${tab} is closed.`,
    "Run `tabwire tab` to choose another, or `tabwire open <url>`.",
  );
}
