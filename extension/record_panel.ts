// The popup's Record button, which is the person's consent. While anything is recorded, it stops that.

import { button, h, part, section } from "./elements.ts";
import type { PanelState, Send } from "./messages.ts";
import { t } from "./words.ts";

export function recordPanel(
  current: chrome.tabs.Tab | undefined,
  send: Send,
): { element: HTMLElement; update(state: PanelState): void } {
  const { element, update } = part(({ tab, on }: { tab?: string; on: boolean }) => {
    if (tab === undefined) return undefined;
    const about = on
      ? t("Recording what you do.", "あなたの操作を記録しています。")
      : t("Keep what you do here in a journal.", "このタブでの操作を記録に残します。");
    const name = on ? t("Stop recording", "記録を止める") : t("Record", "記録する");
    const row = h(
      "p",
      { className: "row" },
      h("span", { className: on ? "bad" : "quiet" }, about),
      button(name, () => send({ type: "record", tab, on: !on }), on ? "danger" : ""),
    );
    return section(t("Journal", "記録"), row);
  });
  return {
    element,
    update({ tabs, connected }) {
      const own = tabs.find(({ tabId }) => tabId === current?.id);
      const tab = own?.recorded ? own : tabs.find(({ recorded }) => recorded) ?? own;
      update({ tab: connected ? tab?.id : undefined, on: tab?.recorded ?? false });
    },
  };
}
