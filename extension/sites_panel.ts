// The popup's list of granted and denied sites.

import { type Level, LEVELS, sitePattern } from "../src/access/grants.ts";
import { button, checkbox, h, part, section, select } from "./elements.ts";
import type { PanelState, Send } from "./messages.ts";
import type { KeptRule } from "./site_grants.ts";
import { LEVEL_WORDS, t } from "./words.ts";

type Row = KeptRule & { site: string; tab?: string; paused?: boolean };

function describe({ level, always, unasked, tab, paused }: Row): string {
  const reach = tab
    ? t(`tab ${tab} only`, `タブ ${tab} だけ`)
    : always
    ? t("always", "常に")
    : t("for now", "今回だけ");
  return [LEVEL_WORDS[level].name, reach, unasked && t("no questions", "確認なし"), paused && t("paused", "一時停止中")]
    .filter(Boolean).join(" · ");
}

export function sitesPanel(send: Send): { element: HTMLElement; update(state: PanelState): void } {
  const { element, update } = part((rows: Row[]) => {
    const items = rows.map((row) => {
      const word = row.level === "deny" ? t("Forget", "解除") : t("Revoke", "取り消す");
      const revoke = button(word, () => send({ type: "revoke", site: row.site }));
      const text = h("span", {}, row.site, h("small", {}, describe(row)));
      return h("li", {}, text, Object.assign(revoke, { ariaLabel: `${word} ${row.site}` }));
    });
    return items.length > 0 && section(t("Sites", "サイト"), h("ul", {}, ...items));
  });
  return {
    element,
    update: ({ sites, tabs, paused }) =>
      update([
        ...Object.entries(sites).map(([site, rule]) => ({
          site,
          ...rule,
          paused: paused && rule.always && rule.level !== "deny",
        })),
        ...tabs.flatMap(({ id, own }) => Object.entries(own).map(([site, rule]) => ({ site, ...rule, tab: id }))),
      ]),
  };
}

/** The one way to a subdomain wildcard, which is never guessed. */
export function addSiteForm(send: Send): HTMLElement {
  const title = t("Add a site", "サイトを追加");
  const address = h("input", {
    name: "site",
    ariaLabel: title,
    placeholder: "https://*.corp.example",
    spellcheck: false,
    oninput: () => address.setCustomValidity(""),
  });
  const names = Object.fromEntries(LEVELS.map((level) => [level, LEVEL_WORDS[level].name]));
  const level = select(t("Grant", "許可"), names, { value: "read" });
  const remember = checkbox(t("Always", "常に"), {});
  const add = (): boolean => {
    const site = sitePattern(address.value.includes("://") ? address.value : `https://${address.value.trim()}`);
    if (site) {
      send({
        type: "set",
        site,
        rule: { level: level.value as Level, always: remember.querySelector("input")!.checked },
      });
      address.value = "";
    } else {
      address.setCustomValidity(t("Write a site without a path.", "パスを含まないサイトを入力してください。"));
      address.reportValidity();
    }
    return false;
  };
  const choices = h("div", { className: "row" }, level, remember, h("button", {}, t("Add", "追加")));
  return section(title, h("form", { onsubmit: add }, address, choices));
}
