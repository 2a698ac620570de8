// The popup: the person's control panel.

import { BROWSER_NAME } from "../src/routes/extension_protocol.ts";
import { actionsPanel, questionsPanel, tabsPanel } from "./activity_panel.ts";
import { button, h, part, section, startPage } from "./elements.ts";
import { type PanelState, type Send, watchState } from "./messages.ts";
import { pairingPanel } from "./pairing_panel.ts";
import { recordPanel } from "./record_panel.ts";
import { sharePanel } from "./share_panel.ts";
import { addSiteForm, sitesPanel } from "./sites_panel.ts";
import { t } from "./words.ts";

/** Opened in a tab of its own, the page speaks for the tab that was used before it. */
async function currentTab(): Promise<chrome.tabs.Tab | undefined> {
  const self = await chrome.tabs.getCurrent();
  if (!self) return (await chrome.tabs.query({ active: true, currentWindow: true }))[0];
  const others = (await chrome.tabs.query({})).filter(({ id }) => id !== self.id);
  return others.sort((a, b) => (b.lastAccessed ?? 0) - (a.lastAccessed ?? 0))[0];
}

function drawHeader(
  { connected, problem, paused }: Pick<PanelState, "connected" | "problem" | "paused">,
  send: Send,
): HTMLElement {
  const state = connected
    ? t("Connected", "接続中")
    : problem
    ? t("Not connected", "未接続")
    : t("Connecting…", "接続しています…");
  const stop = Object.assign(button(t("Stop", "停止"), () => send({ type: "stop" }), "danger"), {
    id: "stop",
    title: t("End all sharing now", "すべての共有を今すぐ止める"),
  });
  const advice = t("Run “tabwire doctor” in a terminal.", "ターミナルで「tabwire doctor」を実行してください。");
  return h(
    "div",
    {},
    h(
      "header",
      {},
      h("h1", {}, "tabwire"),
      h("p", { id: "state", role: "status", className: connected ? "good" : "bad" }, state),
      stop,
    ),
    problem && h("p", { className: "warning" }, `${problem} ${advice}`),
    paused && h(
      "p",
      { className: "warning row" },
      t("Stopped. Your lasting grants are paused.", "停止しました。「常に」の許可は一時停止中です。"),
      button(t("Resume", "再開"), () => send({ type: "resume" })),
    ),
  );
}

function nameField(send: Send): HTMLInputElement {
  const name = h("input", {
    id: "name",
    ariaLabel: t("This browser's name", "このブラウザーの名前"),
    spellcheck: false,
  });
  name.onchange = () => {
    const rule = t(
      "Use one word of up to 32 letters, digits, dots and dashes.",
      "空白なしの 32 文字以内にしてください。",
    );
    name.setCustomValidity(BROWSER_NAME.test(name.value) ? "" : rule);
    if (name.reportValidity()) send({ type: "rename", name: name.value });
  };
  return name;
}

async function main(): Promise<void> {
  const tab = await currentTab();
  const send = watchState((state) => {
    const { connected, problem, paused } = state;
    header.update({ connected, problem, paused });
    questionsPanel.update(state.questions);
    actionsPanel.update(state.actions);
    for (const panel of [share, record, tabsPanel, sites]) panel.update(state);
    if (document.activeElement !== name) name.value = state.name;
  });
  const header = part((state: Parameters<typeof drawHeader>[0]) => drawHeader(state, send));
  const [share, sites, name] = [sharePanel(tab, send), sitesPanel(send), nameField(send)];
  const record = recordPanel(tab, send);
  startPage(
    ...[header, questionsPanel, share, record, tabsPanel, actionsPanel, sites].map(({ element }) => element),
    h("details", {}, h("summary", {}, t("Settings", "設定")), addSiteForm(send), section(name.ariaLabel!, name)),
    pairingPanel(),
  );
}

void main();
