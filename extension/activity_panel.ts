// The popup's view of the agents: questions that wait, who holds which tab, and what they did last.

import type { Action } from "./activity.ts";
import type { OpenQuestion } from "./consents.ts";
import { button, h, part, section } from "./elements.ts";
import type { PanelState } from "./messages.ts";
import { LANGUAGE, t, titleOf } from "./words.ts";

const SHOWN_ACTIONS = 6;

export const questionsPanel = part((questions: OpenQuestion[]) => {
  const items = questions.map((question) =>
    h(
      "li",
      {},
      h("span", {}, titleOf(question), h("small", {}, `${question.session} · ${question.site}`)),
      button(t("Review", "確認"), () => location.assign(`consent.html?id=${question.id}`), "primary"),
    )
  );
  return items.length > 0 && section(t("Waiting for you", "回答待ち"), h("ul", { className: "waiting" }, ...items));
});

const holders = part((tabs: { id: string; title: string; session?: string }[]) => {
  const items = tabs.map(({ id, title, session }) =>
    h(
      "li",
      {},
      h("span", { className: "clipped" }, h("code", {}, id), ` ${title}`),
      h("span", { className: session ? "pill" : "quiet" }, session ?? t("not in use", "未使用")),
    )
  );
  return items.length > 0 && section(t("Tabs and sessions", "タブとセッション"), h("ul", {}, ...items));
});

export const tabsPanel = {
  element: holders.element,
  async update({ tabs }: PanelState): Promise<void> {
    const open = await chrome.tabs.query({});
    holders.update(
      tabs.map(({ id, tabId, session }) => ({ id, session, title: open.find((tab) => tab.id === tabId)?.title ?? "" })),
    );
  },
};

export const actionsPanel = part((actions: Action[]) => {
  const items = actions.slice(0, SHOWN_ACTIONS).map(({ at, session, text, ok }) =>
    h(
      "li",
      { title: `${session}: ${text}` },
      h("span", { className: ok ? "clipped" : "clipped bad" }, ok ? text : `${text} ${t("(failed)", "（失敗）")}`),
      h("time", { className: "quiet" }, new Date(at).toLocaleTimeString(LANGUAGE, { hour12: false })),
    )
  );
  return items.length > 0 && section(t("Recent actions", "最近の操作"), h("ul", { className: "log" }, ...items));
});
