// A route lists, opens and closes the tabs of one browser, and gives a BiDi connection for one of them.

import type { Grant, SiteRules } from "../access/grants.ts";
import type { Answer, Question } from "../access/questions.ts";
import { TabwireError } from "../base/errors.ts";
import type { Transport } from "../base/transport.ts";

export interface TabFacts {
  /** Such as `t3`. It is never used again while the browser runs. */
  id: string;
  title: string;
  url: string;
  /** When the person shared the tab. Tabs that tabwire opened have no such time. */
  sharedAt?: number;
}

/** A tab that the gate has let through. */
export interface TabInfo extends TabFacts {
  grant: Grant;
}

/** What the person's control panel shows. */
export interface Activity {
  /** Sessions by the tabs that they hold. */
  holders: Record<string, string>;
  action?: { session: string; text: string; ok: boolean };
}

export interface Attachment {
  transport: Transport;
  /** The tab's top-level browsing context. */
  context: string;
}

/** What a route needs to know of itself from whoever made it. */
export interface Traits {
  readonly kind: "extension" | "connect" | "launch";
  name: string;
  /** Names the profile that the route leads to; the same after a restart. */
  readonly profile: string;
  /** The profile is someone's own, so it needs grants and its windows must be left alone. */
  readonly personal: boolean;
}

export interface Route extends Traits {
  /** Changes when tab ids start afresh. */
  readonly instance: string;
  /** tabwire's own mapper serves its tabs, so Chromium's debugger can fill BiDi's gaps. */
  readonly mapped: boolean;
  readonly closed: Promise<void>;
  onPopup?: (tab: string, opener: string) => void;
  /** The person has taken a grant back. */
  onRevoke?: () => void;
  /** For the gate alone: granted or not. Where a title costs a script, only `wanted` tabs get theirs. */
  peekTabs(signal: AbortSignal, wanted: (tab: TabFacts) => boolean): Promise<TabFacts[]>;
  /** For the gate alone. Fails when the tab is closed. */
  peekTab(tab: string, signal: AbortSignal): Promise<TabFacts>;
  /** Opens a blank tab, in the background where someone is watching. */
  openTab(session: string, signal: AbortSignal): Promise<string>;
  closeTab(tab: string, signal: AbortSignal): Promise<void>;
  raiseTab(tab: string, signal: AbortSignal): Promise<void>;
  /** Reloads a tab that cannot be attached to, because it has crashed or is discarded. */
  reviveTab(tab: string, signal: AbortSignal): Promise<void>;
  /** Called before each command on a tab. */
  prepareTab?(tab: string, signal: AbortSignal): Promise<void>;
  /** Keeps the name in the browser, for later runs. */
  rename?(name: string, signal: AbortSignal): Promise<void>;
  /** A route that can, asks `mayShow` about each top-level document before it passes anything of it on. */
  attach(tab: string, signal: AbortSignal, mayShow?: (url: string) => boolean): Promise<Attachment>;
  /** Where the browser holds the grants itself: those in force, for one tab or for any. */
  rules?(tab?: string): SiteRules;
  /** Resolves to nothing when the person closes the question. */
  ask?(question: Question, session: string, signal: AbortSignal): Promise<Answer | undefined>;
  show?(activity: Activity): void;
  /** Says which tabs a session is recording now. */
  showRecording?(session: string, tabs: string[]): void;
  /** The person has pressed Record for a tab, or stopped it. */
  onRecord?: (tab: string, on: boolean) => void;
}

/** A route that the hub made itself, and must end. */
export interface OwnRoute extends Route {
  stop(): Promise<void>;
}

/** The profile of browsers that end with their session. */
export const THROW_AWAY = "throw-away";

/** How long a browser lets a page open a window after input. A later one is not of our making. */
export const ACTIVATION_MS = 5000;

export function tabClosed(tab: string): TabwireError {
  return new TabwireError(
    "no_tab",
    `Tab ${tab} is closed.`,
    "Run `tabwire tab` to choose another, or `tabwire open <url>`.",
  );
}

/** Not even the site is named: the person may have taken the tab there. */
export function tabOffLimits(tab: string, hint: string): TabwireError {
  return new TabwireError(
    "not_granted",
    `Tab ${tab} is on a site that is not granted.`,
    `${hint}, \`tabwire handoff\` it for a login, or \`tabwire open\` a granted site.`,
  );
}
