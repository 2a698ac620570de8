// The service worker: wires grants, tabs, consent and the link to the hub together.

import { ignore, TabwireError } from "../src/base/errors.ts";
import type { Command } from "../src/bidi/protocol.ts";
import { EXTENSION_PROTOCOL } from "../src/routes/extension_protocol.ts";
import { Access } from "./access.ts";
import { Attachments } from "./attachments.ts";
import { Consents } from "./consents.ts";
import { HubLink } from "./hub_link.ts";
import type { PanelRequest, PanelState } from "./messages.ts";
import { Tabs } from "./tabs.ts";

const panels = new Set<chrome.runtime.Port>();

function browserName(): string {
  const { brands } = (navigator as unknown as { userAgentData: { brands: { brand: string }[] } }).userAgentData;
  const names = brands.map(({ brand }) => brand.toLowerCase()).join();
  return ["edge", "brave", "chrome"].find((name) => names.includes(name)) ?? "chromium";
}

async function identity(): Promise<{ profile: string; name: string }> {
  const { profile = crypto.randomUUID(), name = browserName() } = await chrome.storage.local.get<
    Record<string, string | undefined>
  >();
  await chrome.storage.local.set({ profile });
  return { profile, name };
}

async function start(): Promise<
  { access: Access; tabs: Tabs; attachments: Attachments; consents: Consents; link: HubLink; publish(): void }
> {
  const [access, { name, profile }] = await Promise.all([Access.load(), identity()]);
  const tabs = new Tabs(access);
  const attachments = new Attachments(access);
  const consents = new Consents(access, publish);
  const link: HubLink = new HubLink({
    protocol: EXTENSION_PROTOCOL,
    name,
    profile,
    instance: access.instance,
  }, {
    listTabs: () => tabs.list(),
    describeTab: ({ tab }) => tabs.describe(tab),
    openTab: ({ session }) => tabs.open(session),
    raiseTab: ({ tab }) => tabs.raise(tab),
    reviveTab: ({ tab }) => tabs.revive(tab),
    rename: ({ name }) => link.rename(name),
    closeTab: ({ tab }) => tabs.close(tab),
    isGranted: ({ url }) => url === "about:blank" || access.siteGrant(url) !== undefined,
    requestGrant: ({ url, session }, signal) => consents.ask(url, session, signal),
    attach: async ({ tab, channel }, signal) => {
      if ((await tabs.describe(tab)).discarded) {
        throw new TabwireError(
          "no_tab",
          `The browser discarded tab ${tab} to save memory.`,
          "Run `tabwire reload` to bring it back.",
        );
      }
      return { context: await attachments.attach(tabs.find(tab).tabId, channel, link.peer!, signal) };
    },
    detach: ({ channel }) => attachments.detach(channel),
    bidi: ({ channel, message }) => attachments.forward(channel, message as Command, link.peer!),
  }, () => {
    if (!link.connected) attachments.detachAll();
    publish();
  });

  function publish(): void {
    const { connected, problem } = link;
    const { questions } = consents;
    const state: PanelState = {
      name: link.hello.name,
      connected,
      problem,
      questions,
      sites: access.sites,
      tabIds: access.tabs.map(({ tabId }) => tabId),
    };
    for (const panel of panels) panel.postMessage(state);
    const granted = Object.keys(access.sites).length;
    void chrome.action.setBadgeText({ text: questions.length > 0 ? "?" : granted > 0 ? String(granted) : "" });
  }

  access.onChange = () => {
    attachments.detachUngranted();
    publish();
  };
  link.connect();
  return { access, tabs, attachments, consents, link, publish };
}

// Listeners that must wake the worker are added in its first turn.
const started = start();
const reconnect = async (): Promise<void> => (await started).link.connect();

chrome.runtime.onStartup.addListener(reconnect);
chrome.alarms.onAlarm.addListener(reconnect);
void chrome.alarms.create("reconnect", { periodInMinutes: 0.5 });

chrome.tabs.onRemoved.addListener(async (tabId) => (await started).access.forget(tabId));

chrome.tabs.onReplaced.addListener(async (added, removed) => (await started).access.renumber(removed, added));

chrome.webNavigation.onCreatedNavigationTarget.addListener(async ({ sourceTabId, tabId }) => {
  const { access, tabs, link, attachments } = await started;
  const opener = access.known(sourceTabId);
  // A tab that the person opens from a shared one is theirs.
  if (!opener || !attachments.gotInputLately(sourceTabId)) return;
  link.peer?.notify("popup", { tab: access.adopt(tabId).id, opener: opener.id });
  await tabs.lower(tabId).catch(ignore);
});

// Only this extension's own pages can connect: it has no content script and is not externally connectable.
chrome.runtime.onConnect.addListener(async (panel) => {
  panels.add(panel);
  panel.onDisconnect.addListener(() => panels.delete(panel));
  const { access, consents, link, publish } = await started;
  panel.onMessage.addListener((request: PanelRequest) => {
    if (request.type === "share") access.share(request.tabId, request.site, request.grant);
    else if (request.type === "revoke") access.revokeSite(request.site);
    else if (request.type === "rename") void link.rename(request.name);
    else consents.answer(request.id, request.grant);
  });
  link.connect();
  publish();
});
