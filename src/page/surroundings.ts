// What the person is shown of a step that they are asked to approve, and what their approval is tied to.

import { shorten } from "../base/text.ts";
import { allElements, closest, lineage, parentOf } from "./flat_tree.ts";
import { identify, ROW, TIMES } from "./identity.ts";
import { hintOf, nameOf } from "./labels.ts";
import { elementOf } from "./registry.ts";
import { checkedState, isEditable, rawValue, shownValue } from "./states.ts";
import { visibleText } from "./text.ts";
import { DIALOG } from "./triggers.ts";
import { isRendered } from "./visibility.ts";

const MAX_FIELDS = 30;
const AMOUNT = /\p{Sc}\s?\d[\d,.]*|\d[\d,.]*\s?(\p{Sc}|円|[A-Z]{3}\b)/gu;
const COUNTDOWN = /\b\d{1,2}:\d\d\b|\d+ ?(s|secs?|seconds?)\b|\d+ ?秒/g;

function fieldsIn(scope: Element): Element[] {
  const { elements } = scope instanceof HTMLFormElement ? scope : { elements: [] };
  return [...new Set([...allElements(scope), ...elements])].filter((element) =>
    element.matches("input, select, textarea") || (isEditable(element) && element.hasAttribute("contenteditable"))
  );
}

function scopeOf(element: Element): Element {
  const { form } = element as HTMLButtonElement;
  const declared = closest(element, (outer) => outer === form || outer.matches(`${DIALOG}, ${ROW}`));
  return declared ?? [...lineage(element)].slice(1, 7).find((outer) => fieldsIn(outer).length > 0) ??
    parentOf(element) ?? element;
}

/** It leaves the page in place of the values, some of which are secret. */
function checksum(text: string): string {
  let [low, high] = [17, 29];
  for (const char of text) {
    low = Math.imul(low ^ char.codePointAt(0)!, 16777619);
    high = Math.imul(high, 31) + (low >>> 7) | 0;
  }
  return `${low} ${high}`;
}

/** With `amounts`, every price on the page counts, since a total often stands outside the form. */
export function surroundings(
  { id, amounts }: { id: number; amounts: boolean },
): { place: string; fields: [string, string][]; state: string } {
  const element = elementOf(id);
  const scope = scopeOf(element);
  const { form } = element as HTMLButtonElement;
  const all = [...new Set([scope, form ?? scope].flatMap(fieldsIn))];
  const fields = all.flatMap((field): [string, string][] => {
    const checked = checkedState(field);
    const value = checked === undefined ? isRendered(field) && shownValue(field) : checked && "✓";
    const name = nameOf(field) || hintOf(field);
    return value && (name || !checked) ? [[shorten(name, 60), shorten(value, 600)]] : [];
  });
  const state = [
    location.href,
    visibleText(scope).replace(TIMES, "").replace(COUNTDOWN, ""),
    all.map((field) => [rawValue(field), (field as HTMLInputElement).value, checkedState(field)]),
    amounts ? visibleText(document.body).match(AMOUNT) : [],
  ];
  return {
    place: shorten(identify(element).where, 300),
    fields: fields.length > MAX_FIELDS
      ? [...fields.slice(0, MAX_FIELDS), ["…", `+${fields.length - MAX_FIELDS}`]]
      : fields,
    state: checksum(JSON.stringify(state)),
  };
}
