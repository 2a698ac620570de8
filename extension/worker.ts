// The service worker: wires grants, tabs, consent and the link to the hub together.

import type { Level } from "../src/access/grants.ts";
import { ignore, TabwireError } from "../src/base/errors.ts";
import type { Command } from "../src/bidi/protocol.ts";
import { EXTENSION_PROTOCOL } from "../src/routes/extension_protocol.ts";
import { Access } from "./access.ts";
import { ActivityLog } from "./activity.ts";
import { Attachments } from "./attachments.ts";
import { showBadge } from "./badge.ts";
import { Consents } from "./consents.ts";
import { HubLink } from "./hub_link.ts";
import type { PanelRequest, PanelState } from "./messages.ts";
import { Recordings } from "./recordings.ts";
import { Tabs } from "./tabs.ts";
import { resumeAfterReload } from "./upgrade.ts";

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

interface Parts {
  access: Access;
  tabs: Tabs;
  attachments: Attachments;
  link: HubLink;
  recordings: Recordings;
  publish(): void;
  obey(request: PanelRequest): void;
}

async function start(): Promise<Parts> {
  const [access, { name, profile }] = await Promise.all([Access.load(), identity()]);
  const tabs = new Tabs(access);
  const attachments = new Attachments(access, stop);
  const consents = new Consents(publish);
  const activity = new ActivityLog(publish);
  const recordings = new Recordings(access, publish);
  const link: HubLink = new HubLink({
    protocol: EXTENSION_PROTOCOL,
    name,
    profile,
    instance: access.instance,
    granted: access.granted,
  }, {
    peekTabs: () => tabs.list(),
    peekTab: ({ tab }) => tabs.describe(tab),
    openTab: ({ session }) => tabs.open(session),
    raiseTab: ({ tab }) => tabs.raise(tab),
    reviveTab: ({ tab }) => tabs.revive(tab),
    rename: ({ name }) => link.rename(name),
    closeTab: ({ tab }) => tabs.close(tab),
    ask: ({ question, session }, signal) =>
      question.kind === "site" && access.sites.isAlwaysDenied(question.site)
        ? "deny"
        : consents.ask(question, session, signal),
    show: (news) => activity.note(news),
    showRecording: ({ session, tabs }) => recordings.show(session, tabs),
    attach: async ({ tab, channel }, signal) => {
      if ((await tabs.describe(tab)).discarded) {
        throw new TabwireError(
          "no_tab",
          `The browser discarded tab ${tab} to save memory.`,
          "Run `tabwire reload` to bring it back.",
        );
      }
      return attachments.attach(tabs.find(tab).tabId, channel, link.peer!, signal);
    },
    detach: ({ channel }) => attachments.detach(channel),
    bidi: ({ channel, message }) => attachments.forward(channel, message as Command, link.peer!),
  }, () => {
    if (!link.connected) {
      attachments.detachAll();
      activity.holders = {};
      recordings.clear();
    }
    publish();
  });

  function stop(): void {
    access.stop();
    attachments.detachAll();
    for (const { id } of consents.questions) consents.answer(id);
  }

  function obey(request: PanelRequest): void {
    switch (request.type) {
      case "share":
        return access.share(request.tabId, request.site, request.rule, request.reach);
      case "set":
        return access.setSite(request.site, request.rule);
      case "revoke":
        return access.revoke(request.site);
      case "stop":
        return stop();
      case "resume":
        return access.sites.resume();
      case "record":
        return link.peer?.notify("record", request);
      case "rename":
        return void link.rename(request.name);
      case "answer": {
        const { id, answer, always } = request;
        const question = consents.questions.find((open) => open.id === id);
        if (question?.kind === "site") access.sites.set(question.site, { level: answer as Level, always });
        return consents.answer(id, answer);
      }
    }
  }

  function publish(): void {
    const { questions } = consents;
    const granted = [access.sites.inForce, ...access.tabs.map(({ own }) => own)].flatMap(Object.values);
    showBadge({
      asking: questions.length > 0,
      recording: recordings.any,
      busy: activity.busy,
      granted: granted.filter(({ level }) => level !== "deny").length,
    });
    for (const panel of panels) {
      panel.postMessage(
        {
          name: link.hello.name,
          connected: link.connected,
          problem: link.problem,
          questions,
          sites: access.sites.all,
          paused: access.sites.paused,
          tabs: access.tabs.map((tab) => ({
            ...tab,
            session: activity.holders[tab.id],
            recorded: recordings.has(tab.id),
          })),
          actions: activity.actions,
        } satisfies PanelState,
      );
    }
  }

  access.onChange = () => {
    link.hello.granted = access.granted;
    link.peer?.notify("granted", access.granted);
    attachments.detachUngranted();
    publish();
  };
  link.connect();
  return { access, tabs, attachments, link, recordings, publish, obey };
}

// Listeners that must wake the worker are added in its first turn.
const started = resumeAfterReload().then(start);
const reconnect = async (): Promise<void> => (await started).link.connect();

chrome.runtime.onStartup.addListener(reconnect);
chrome.alarms.onAlarm.addListener(reconnect);
void chrome.alarms.create("reconnect", { periodInMinutes: 0.5 });

chrome.tabs.onRemoved.addListener(async (tabId) => (await started).access.forget(tabId));

chrome.tabs.onReplaced.addListener(async (added, removed) => (await started).access.renumber(removed, added));

chrome.webNavigation.onCreatedNavigationTarget.addListener(async ({ sourceTabId, tabId }) => {
  const { access, tabs, link, attachments, recordings } = await started;
  const opener = access.known(sourceTabId);
  // A tab that the person opens from a shared one is theirs.
  if (!opener || !attachments.gotInputLately(sourceTabId)) return recordings.follow(tabId, opener);
  link.peer?.notify("popup", { tab: access.adopt(tabId, opener).id, opener: opener.id });
  await tabs.lower(tabId).catch(ignore);
});

// Only this extension's own pages can connect: it has no content script and is not externally connectable.
chrome.runtime.onConnect.addListener(async (panel) => {
  panels.add(panel);
  panel.onDisconnect.addListener(() => panels.delete(panel));
  const { link, publish, obey } = await started;
  panel.onMessage.addListener(obey);
  link.connect();
  publish();
});
