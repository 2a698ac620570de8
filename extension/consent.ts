// The consent page: one question, and the person's answers to it.

import { LEVELS } from "../src/access/grants.ts";
import type { Answer, StepQuestion } from "../src/access/questions.ts";
import type { OpenQuestion } from "./consents.ts";
import { button, checkbox, type Child, h, part, startPage } from "./elements.ts";
import { watchState } from "./messages.ts";
import { LEVEL_WORDS, t, titleOf } from "./words.ts";

const id = new URLSearchParams(location.search).get("id") ?? "";

const HOW: Record<StepQuestion["how"], string> = {
  click: t("Click", "クリック"),
  "double-click": t("Double-click", "ダブルクリック"),
  key: t("Press by key", "キーで実行"),
  select: t("Choose", "選択"),
  drop: t("Drop on", "ドロップ先"),
  dialog: t("Answer OK to", "OK と答える"),
  upload: t("Give files to", "ファイルを渡す先"),
};

function choice(text: string, answer: Answer, className?: string, always = (): boolean => false): HTMLButtonElement {
  return button(text, () => send({ type: "answer", id, answer, always: always() }), className);
}

function siteChoices(): Child[] {
  const remember = checkbox(t("Remember after the browser closes", "ブラウザーを閉じた後も記憶する"), {});
  const always = (): boolean => remember.querySelector("input")!.checked;
  const rows = [...LEVELS.slice(1), LEVELS[0]].flatMap((level) => {
    const about = h("span", { className: "quiet" }, LEVEL_WORDS[level].about);
    return [
      Object.assign(choice(LEVEL_WORDS[level].name, level, "", always), { ariaDescribedByElements: [about] }),
      about,
    ];
  });
  return [
    h("div", { className: "choices" }, ...rows),
    remember,
    h(
      "p",
      { className: "quiet" },
      t("Your own tabs on this site stay private.", "このサイトのあなたのタブは共有されません。"),
    ),
  ];
}

function stepDetails({ how, control, place, fields, within }: StepQuestion): Child[] {
  const rows = fields.flatMap(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]);
  return [
    within && h("p", { className: "quiet" }, t(`In a frame on ${within}`, `${within} 内のフレーム`)),
    h(
      "div",
      { className: "card grows", tabIndex: 0 },
      h("p", { className: "quiet" }, HOW[how]),
      h("p", { className: "control" }, control),
      place && h("p", { className: "quiet" }, place),
      rows.length > 0 && h("dl", {}, ...rows),
    ),
  ];
}

function bodyOf(question: OpenQuestion, tabId: number | undefined): Child[] {
  const answers = (...buttons: Child[]): HTMLElement => h("div", { className: "answers" }, ...buttons);
  const deny = choice(t("Deny", "拒否"), "deny");
  const showTab = tabId !== undefined && button(t("Show the tab", "タブを表示"), async () => {
    const tab = await chrome.tabs.update(tabId, { active: true });
    await chrome.windows.update(tab!.windowId, { focused: true });
  }, "link");
  switch (question.kind) {
    case "site":
      return siteChoices();
    case "step":
      return [
        ...stepDetails(question),
        answers(choice(t("Approve", "承認"), "yes", "primary"), deny),
        answers(
          choice(t("Allow this control for the session", "このセッション中はこの操作を許可"), "session", "link"),
          showTab,
        ),
      ];
    case "handoff":
      return [
        h("div", { className: "card grows" }, h("p", { className: "control" }, question.message)),
        h(
          "p",
          { className: "quiet" },
          t(
            "These are the agent's words. It sees nothing of the tab until you are done.",
            "これはエージェントからのメッセージです。完了するまで、タブの内容はエージェントに見えません。",
          ),
        ),
        answers(choice(t("Done", "完了"), "yes", "primary"), choice(t("Cancel", "キャンセル"), "deny")),
        answers(showTab),
      ];
    case "record":
      return [
        h(
          "p",
          { className: "grows" },
          t(
            "Your clicks and entries in this tab go into a journal that the agent can read. Secrets are masked.",
            "このタブでのクリックと入力が、エージェントが読める記録に残ります。秘密情報は伏せられます。",
          ),
        ),
        answers(choice(t("Record", "記録する"), "yes", "primary"), deny),
      ];
  }
}

const page = part(({ question, tabId }: { question?: OpenQuestion; tabId?: number }) => {
  if (!question) {
    return h("p", { className: "quiet" }, t("Nothing is waiting for an answer.", "回答待ちの依頼はありません。"));
  }
  return h(
    "div",
    { className: "question" },
    h(
      "p",
      { className: "quiet" },
      t(`Session “${question.session}” asks`, `セッション「${question.session}」からの依頼`),
    ),
    h("h1", {}, titleOf(question)),
    h("p", { className: "site" }, question.site),
    ...bodyOf(question, tabId),
  );
});

startPage(page.element);

const send = watchState(({ questions, tabs }) => {
  const question = questions.find((candidate) => candidate.id === id);
  page.update({ question, tabId: tabs.find((tab) => tab.id === question?.tab)?.tabId });
});
