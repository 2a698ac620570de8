// The popup's part that shares the current tab.

import { GRANTS, patternsFor, siteOf, type SiteRule } from "../src/access/grants.ts";
import type { Reach } from "./access.ts";
import { button, checkbox, h, part, section, select } from "./elements.ts";
import type { PanelState, Send } from "./messages.ts";
import { LEVEL_WORDS, t } from "./words.ts";

interface Sharing extends SiteRule {
  reach: Reach;
  /** The site or pattern whose rule shares the tab now. */
  by?: string;
}

const REACHES: Record<Reach, string> = {
  tab: t("This tab only", "このタブだけ"),
  site: t("This site, until the browser closes", "このサイト（ブラウザーを閉じるまで）"),
  always: t("This site, always", "このサイト（常に）"),
};

function sharingOf({ tabs, sites, paused }: PanelState, tabId: number, site: string): Sharing {
  const known = tabs.find((tab) => tab.tabId === tabId);
  if (known?.own[site]) return { ...known.own[site], reach: "tab", by: site };
  const by = patternsFor(site).find((pattern) => pattern in sites);
  const { always, ...rule } = sites[by ?? ""] ?? { level: "deny" };
  if (rule.level === "deny") return { level: "read", reach: "site" };
  return { ...rule, reach: always ? "always" : "site", by: known && !(paused && always) ? by : undefined };
}

export function sharePanel(
  tab: chrome.tabs.Tab | undefined,
  send: Send,
): { element: HTMLElement; update(state: PanelState): void } {
  const site = siteOf(tab?.url ?? "");
  const title = t("This tab", "このタブ");
  if (!tab || !site) {
    const note = t(
      "Open this popup on a web page to share it.",
      "共有したいウェブページでこのポップアップを開いてください。",
    );
    return { element: section(title, h("p", { className: "quiet" }, note)), update() {} };
  }
  const { element, update } = part(({ level, unasked, reach, by }: Sharing) => {
    const share = (): void => {
      const data = new FormData(form);
      const rule = { level: data.get("level"), unasked: !data.has("ask") } as SiteRule;
      send({ type: "share", tabId: tab.id!, site, rule, reach: data.get("reach") as Reach });
    };
    const levels = GRANTS.map((value) =>
      h(
        "label",
        {},
        h("input", { type: "radio", name: "level", value, checked: value === level }),
        h("b", {}, LEVEL_WORDS[value].name),
        h("span", { className: "quiet" }, LEVEL_WORDS[value].about),
      )
    );
    const form = h(
      "form",
      { onsubmit: () => (share(), false), onchange: () => by && share() },
      h("p", { className: "site" }, site),
      h("fieldset", { ariaLabel: t("What tabwire may do", "tabwire に許可すること") }, ...levels),
      select(t("For how long", "範囲と期間"), REACHES, { name: "reach", value: reach }),
      checkbox(
        t("Ask before paying, sending, deleting or uploading", "支払い・送信・削除・アップロードの前に確認する"),
        {
          name: "ask",
          checked: !unasked,
        },
      ),
      by
        ? button(t("Stop sharing", "共有をやめる"), () => send({ type: "revoke", site: by }))
        : h("button", { id: "start", className: "primary" }, t("Share this tab", "このタブを共有")),
    );
    return section(title, form);
  });
  return { element, update: (state) => update(sharingOf(state, tab.id!, site)) };
}
