// What the extension and the hub say to each other through the native host.

import type { SiteRules } from "../access/grants.ts";
import type { Answer, Question } from "../access/questions.ts";
import type { Failure } from "../base/errors.ts";
import type { Activity, TabFacts } from "./route.ts";

/** Raised when a change here would confuse an extension that the browser has not reloaded yet. */
export const EXTENSION_PROTOCOL = 1;

export const BROWSER_NAME = /^[\p{L}\p{N}_.-]{1,32}$/u;

/** The grants in force. The extension enforces them too; the hub needs them for frames and for its messages. */
export interface Granted {
  sites: SiteRules;
  /** Those that hold for one tab only, by tab. */
  tabs: Record<string, SiteRules>;
  /** Sites that the person has taken back and not granted since. */
  revoked: string[];
}

export interface Hello {
  protocol: number;
  name: string;
  profile: string;
  instance: string;
  granted: Granted;
}

export type Attaching = { context: string } | { lost: string };

/** Served by the extension. A channel is one attachment to a tab, numbered by the hub. */
export interface ExtensionApi {
  peekTabs(params: null): TabFacts[];
  peekTab(params: { tab: string }): TabFacts;
  openTab(params: { session: string }): string;
  raiseTab(params: { tab: string }): void;
  reviveTab(params: { tab: string }): void;
  rename(params: { name: string }): void;
  closeTab(params: { tab: string }): void;
  ask(params: { question: Question; session: string }): Answer | undefined;
  show(params: Activity): void;
  showRecording(params: { session: string; tabs: string[] }): void;
  /** `lost` says why the tab slipped away meanwhile. That is no failure: the hub looks at the tab again. */
  attach(params: { tab: string; channel: number }): Attaching;
  detach(params: { channel: number }): void;
  bidi(params: { channel: number; message: unknown }): void;
}

/** Served by the hub. */
export interface BrowserHubApi {
  /** Said first. By the answer the extension's files are up to date, and it may reload before it says hello. */
  knock(params: null): void;
  /** Said again when the person renames the browser. */
  hello(params: Hello): void;
  granted(params: Granted): void;
  /** Said by the native host. */
  browserProcess(params: { pid: number }): void;
  bidi(params: { channel: number; message: unknown }): void;
  detached(params: { channel: number; failure?: Failure }): void;
  record(params: { tab: string; on: boolean }): void;
  popup(params: { tab: string; opener: string }): void;
}
