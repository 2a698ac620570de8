// The pages' language, and the words that several of them use.

import type { Level } from "../src/access/grants.ts";
import type { Question } from "../src/access/questions.ts";

export const LANGUAGE = /^ja/.test(chrome.i18n.getUILanguage()) || /^ja/.test(navigator.language) ? "ja" : "en";

export function t(english: string, japanese: string): string {
  return LANGUAGE === "ja" ? japanese : english;
}

export const LEVEL_WORDS: Record<Level, { name: string; about: string }> = {
  read: { name: t("Read", "閲覧"), about: t("See its text and take screenshots", "文字を読み、画面を撮影する") },
  act: {
    name: t("Act", "操作"),
    about: t("Also click, type, upload and download", "クリック、入力、ファイルの送受信も"),
  },
  full: { name: t("Full", "すべて"), about: t("Also run scripts and see secrets", "スクリプト実行と秘密情報の表示も") },
  deny: { name: t("Deny", "拒否"), about: t("Keep the site closed", "このサイトは見せない") },
};

export function titleOf(question: Question): string {
  if (question.kind === "site") return t("Open this site with your login?", "ログイン状態でこのサイトを開きますか？");
  if (question.kind === "handoff") return t("Your turn", "あなたの操作が必要です");
  if (question.kind === "record") return t("Record what you do?", "あなたの操作を記録しますか？");
  return {
    pay: t("Approve a purchase or payment?", "購入・支払いを承認しますか？"),
    send: t("Approve sending this?", "送信を承認しますか？"),
    delete: t("Approve deleting this?", "削除を承認しますか？"),
    publish: t("Approve publishing this?", "公開を承認しますか？"),
    permissions: t("Approve a change of permissions?", "権限の変更を承認しますか？"),
    upload: t("Approve an upload?", "アップロードを承認しますか？"),
    other: t("Approve this step?", "この操作を承認しますか？"),
  }[question.consequence];
}
