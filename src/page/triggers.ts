// Which controls an input would work, and how they are worded, for the hub to judge whether the person is asked.

import type { Wording } from "../access/consequences.ts";
import { isClickable, isControl } from "./clickable.ts";
import { allElements, closest, lineage, referenced } from "./flat_tree.ts";
import { hintOf, leadingText, nameOf } from "./labels.ts";
import { elementOf, idOf } from "./registry.ts";
import { roleOf } from "./roles.ts";
import { isCardField } from "./secrets.ts";
import { isEditable } from "./states.ts";
import { isVisible } from "./visibility.ts";

export interface Trigger {
  id: number;
  wording: Wording;
  /** It is only near the field that gets Enter, it is that field, or the Delete key is pressed on it. */
  by?: "neighbour" | "field" | "erasing";
}

export const DIALOG = 'dialog, [role$="dialog"], [aria-modal="true"], .modal';
const SUBMITS = 'button:not([type="button"], [type="reset"]), input[type="submit"], input[type="image"]';
const STYLE_MARKS = ["class", "variant", "data-variant", "kind"];
/** As in btn-danger, and not in a utility class that holds only in some state, such as aria-invalid:ring-destructive. */
const RED = /(^| )[\w-]*(danger|destructive)(ous)?( |$)/i;
const NEIGHBOUR_DEPTH = 6;

/** A click on a word or an icon works the control around it. */
function controlAround(element: Element): Element {
  const found = closest(element, (outer) => isControl(outer) || outer instanceof HTMLLabelElement) ??
    closest(element, isClickable) ?? element;
  return (found instanceof HTMLLabelElement && found.control) || found;
}

function listOf(option: Element): Element | undefined {
  const list = closest(option, (outer) => /^(listbox|combobox|radiogroup|menu)$/.test(roleOf(outer)));
  const opener = list?.id && document.querySelector(`[aria-controls="${CSS.escape(list.id)}"]`);
  return list && nameOf(list) ? list : opener || undefined;
}

function wordingOf(element: Element): Wording {
  const role = roleOf(element);
  const shown = [nameOf(element), leadingText(element).slice(0, 120)].filter(Boolean);
  const names = new Set(shown.some((name) => /\p{L}{2}/u.test(name)) ? shown : [hintOf(element), ...shown]);
  const dialog = closest(element, (outer) => outer.matches(DIALOG));
  const list = /option|radio/.test(role) ? listOf(element) : undefined;
  const { form } = element as HTMLButtonElement;
  const method = element.getAttribute("data-method") ?? element.getAttribute("data-turbo-method");
  if (method?.toLowerCase() === "delete") names.add("delete");
  return {
    role,
    names: [...names],
    dialog: dialog && leadingText(dialog),
    list: list && nameOf(list),
    pays: form && element.matches(SUBMITS) ? allElements(form).some(isCardField) : undefined,
    opens: element.hasAttribute("aria-expanded") || (element.ariaHasPopup ?? "false") !== "false",
    red: /^(button|menuitem)$/.test(role) && RED.test(STYLE_MARKS.map((name) => element.getAttribute(name)).join(" ")),
    leads: role === "link" && !method && /^(?!#?$|javascript:)/.test(element.getAttribute("href") ?? ""),
  };
}

function trigger(element: Element, by?: Trigger["by"]): Trigger {
  return { id: idOf(element), wording: wordingOf(element), by };
}

/** Enter presses a form's first submit button. Elsewhere a script decides, most often as a button nearby does. */
function enterIn(field: Element): Trigger[] {
  const { form } = field as HTMLInputElement;
  const submit = form &&
    allElements(field.getRootNode() as ParentNode).find((other) =>
      other.matches(SUBMITS) && (other as HTMLButtonElement).form === form
    );
  if (submit && field instanceof HTMLInputElement) return [trigger(submit)];
  if (!isEditable(field) || roleOf(field) === "searchbox") return [];
  const own = trigger(field, "field");
  own.wording.names.push(field.getAttribute("placeholder") ?? field.getAttribute("data-placeholder") ?? "");
  const buttonsIn = (outer: Element): Element[] =>
    allElements(outer).filter((other) => roleOf(other) === "button" && isVisible(other));
  // The search stops where it would take in another field's buttons.
  const around = [...lineage(field)].slice(1, NEIGHBOUR_DEPTH).filter((outer, depth) =>
    outer.getElementsByTagName("*").length < 300 &&
    (depth === 0 || outer === form ||
      outer.querySelectorAll("input:not([type=hidden], [type=file]), textarea").length <= 1)
  ).at(-1);
  return [...(around ? buttonsIn(around) : []).map((button) => trigger(button, "neighbour")), own];
}

/** `key` is Enter, Space, Delete, or the character of an access key. Without one, the input is the pointer's. */
export function triggers({ id, key, option }: { id: number; key?: string; option?: string }): Trigger[] {
  const element = elementOf(id);
  if (option !== undefined) return [{ id, wording: { role: "option", names: [option], list: nameOf(element) } }];
  if (key === undefined) return [trigger(controlAround(element))];
  if (key.length === 1) {
    return [...document.querySelectorAll(`[accesskey="${CSS.escape(key)}" i]`)].map((other) => trigger(other));
  }
  if (key === "Delete") return isEditable(element) ? [] : [trigger(element, "erasing")];
  const [active] = referenced(element, "aria-activedescendant");
  if (key === "Space" && isEditable(element)) return [];
  if (active) return [trigger(active)];
  const isField = isEditable(element) || element.matches("select, [type=checkbox], [type=radio]");
  return key === "Enter" && isField ? enterIn(element) : element === document.body ? [] : [trigger(element)];
}
