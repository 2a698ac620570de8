// What the extension and the hub say to each other through the native host.

import type { Failure } from "../base/errors.ts";
import type { TabInfo } from "./route.ts";

/** Raised when a change here would confuse an extension that the browser has not reloaded yet. */
export const EXTENSION_PROTOCOL = 1;

export const BROWSER_NAME = /^[\p{L}\p{N}_.-]{1,32}$/u;

export interface Hello {
  protocol: number;
  name: string;
  profile: string;
  instance: string;
}

/** Served by the extension. A channel is one attachment to a tab, numbered by the hub. */
export interface ExtensionApi {
  listTabs(params: null): TabInfo[];
  describeTab(params: { tab: string }): TabInfo;
  openTab(params: { session: string }): string;
  raiseTab(params: { tab: string }): void;
  reviveTab(params: { tab: string }): void;
  rename(params: { name: string }): void;
  closeTab(params: { tab: string }): void;
  isGranted(params: { url: string }): boolean;
  requestGrant(params: { url: string; session: string }): void;
  attach(params: { tab: string; channel: number }): { context: string };
  detach(params: { channel: number }): void;
  bidi(params: { channel: number; message: unknown }): void;
}

/** Served by the hub. */
export interface BrowserHubApi {
  /** Said again when the person renames the browser. */
  hello(params: Hello): void;
  /** Said by the native host. */
  browserProcess(params: { pid: number }): void;
  bidi(params: { channel: number; message: unknown }): void;
  detached(params: { channel: number; failure?: Failure }): void;
  popup(params: { tab: string; opener: string }): void;
}
