// Judges by its wording whether a control buys, pays, sends, deletes, publishes or changes permissions.

import { fold } from "../base/text.ts";
import { ENGLISH, JAPANESE, type Vocabulary } from "./consequence_words.ts";

export type Consequence = "pay" | "send" | "delete" | "publish" | "permissions" | "upload" | "other";

export interface Wording {
  role: string;
  /** What it is called and what it shows; for a nameless one, its icon. */
  names: string[];
  /** The text of the dialog that it stands in. */
  dialog?: string;
  /** For a choice: the name of its list. */
  list?: string;
  /** It sends a form that holds a card. */
  pays?: boolean;
  /** It unfolds a section, a menu or a dialog. */
  opens?: boolean;
  /** Its style says that it destroys something. */
  red?: boolean;
  /** It is a link that only leads to a page. */
  leads?: boolean;
}

const LANGUAGES = [ENGLISH, JAPANESE];
/** These hold a state or show a view; their wording is about what something else will do. */
const PASSIVE_ROLES = /^(checkbox|radio|switch|menuitemcheckbox|menuitemradio|tab|treeitem|combobox|listbox)$/;
const FIELD_ROLES = /^(textbox|searchbox|spinbutton|slider|heading)$/;

function any(list: "harmless" | "agrees" | "access" | "grave" | "messageField", text: string): boolean {
  return LANGUAGES.some((language) => language[list].test(text));
}

function firstMatch(pick: (language: Vocabulary) => Vocabulary["orders"], text: string): Consequence | undefined {
  const patterns = LANGUAGES.flatMap((language) => Object.entries(pick(language)));
  return patterns.find(([, pattern]) => pattern.test(text))?.[0] as Consequence | undefined;
}

/** Icons, counts and ellipses around the words say nothing. */
function plain(name: string): string {
  const words = fold(name.replace(/([a-z])([A-Z])/g, "$1 $2")).replace(/[_-]+/g, " ");
  return words.replace(/\([^)]*\)$/, "").replace(/^[^\p{L}]+|[^\p{L}\p{N}]+$/gu, "");
}

function isConfigured(text: string, ownWords: readonly string[]): boolean {
  return ownWords.some((word) => fold(text).includes(fold(word)));
}

/** What agreeing to a question would do. */
export function consequenceOfQuestion(text: string, ownWords: readonly string[] = []): Consequence | undefined {
  if (isConfigured(text, ownWords)) return "other";
  return firstMatch(({ questions }) => questions, fold(text)) ?? (any("grave", fold(text)) ? "other" : undefined);
}

export function consequenceOf(
  { role, names, dialog, list, pays, red, opens, leads }: Wording,
  ownWords: readonly string[] = [],
): Consequence | undefined {
  if (FIELD_ROLES.test(role)) return undefined;
  if (names.some((name) => isConfigured(name, ownWords))) return "other";
  if (opens) return undefined;
  if (list !== undefined && any("access", plain(list))) return "permissions";
  for (const name of names.map(plain)) {
    if (any("harmless", name)) continue;
    const found = firstMatch(({ orders }) => orders, name);
    if (PASSIVE_ROLES.test(role)) {
      if (/checkbox|switch|radio/.test(role) && (found === "permissions" || any("access", name))) return "permissions";
    } else if (found && !(leads && LANGUAGES.some(({ places }) => places.test(name)))) return found;
    // A button may also just repeat the verb of its question.
    else if (dialog && (any("agrees", name) || (any("grave", fold(dialog)) && fold(dialog).includes(name)))) {
      return consequenceOfQuestion(dialog, ownWords) ?? (pays ? "pay" : undefined);
    }
  }
  if (names.map(plain).some((name) => any("harmless", name))) return undefined;
  return pays ? "pay" : red ? "other" : undefined;
}

/** Whether a field's name or placeholder says that Enter sends what it holds. */
export function isMessageField(names: string[]): boolean {
  return names.some((name) => any("messageField", plain(name)));
}
