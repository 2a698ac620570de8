// The page's side of picking options.

import { fold } from "../base/text.ts";
import { announceChange } from "./editing.ts";
import { allElements, descendantsOf, referenced } from "./flat_tree.ts";
import { partsOf } from "./hit_test.ts";
import { leadingText, nameOf, tidy } from "./labels.ts";
import { elementOf, findElement, idOf } from "./registry.ts";
import { roleOf } from "./roles.ts";
import { rawValue, whyDisabled } from "./states.ts";
import { visibleText } from "./text.ts";
import { isVisible } from "./visibility.ts";

export interface Choices {
  native: boolean;
  multiple: boolean;
  /** A custom list that shows its options now, and one that says that a click would. */
  open: boolean;
  opens: boolean;
  options: { id: number; label: string; value?: string; selected: boolean; disabled: boolean }[];
}

function isShownOption(element: Element): boolean {
  return roleOf(element) === "option" && element.localName !== "option" && isVisible(element);
}

/** A virtual list may keep a hidden listbox for screen readers, and draw plain elements next to it. */
function optionsIn(listbox: Element): Element[] {
  if (isVisible(listbox) || !listbox.parentElement) return descendantsOf(listbox).filter(isShownOption);
  if (!listbox.checkVisibility()) return [];
  return descendantsOf(listbox.parentElement).filter((item) =>
    !listbox.contains(item) && item.childElementCount === 0 && leadingText(item) !== "" && isVisible(item)
  );
}

/** The options of a select, or those that a custom list shows now. */
export function choices({ id }: { id: number }): Choices {
  const list = elementOf(id);
  const native = list instanceof HTMLSelectElement;
  const scopes = roleOf(list) === "listbox"
    ? [list]
    : [...new Set(["aria-controls", "aria-owns"].flatMap((name) => referenced(list, name)))];
  const options = native
    ? [...list.options]
    : scopes.length > 0
    ? scopes.flatMap(optionsIn)
    : allElements().filter(isShownOption);
  return {
    native,
    open: options.length > 0 && (scopes.length > 0 || list.ariaExpanded === "true"),
    opens: list.ariaHasPopup === "listbox",
    multiple: native ? list.multiple : list.ariaMultiSelectable === "true",
    options: options.map((option) => ({
      id: idOf(option),
      label: option instanceof HTMLOptionElement ? tidy(option.label) : nameOf(option) || leadingText(option),
      value: option instanceof HTMLOptionElement ? option.value : undefined,
      selected: (option as HTMLOptionElement).selected ?? option.ariaSelected === "true",
      disabled: whyDisabled(option) !== undefined,
    })),
  };
}

/**
 * Moves a select, unnoticed, next to the wanted option, so that one real arrow key chooses it with trusted events.
 * Where a key would open the menu instead, or several options are wanted, they are set with scripted events.
 */
export function approachOptions(
  { id, options }: { id: number; options: number[] },
): "ArrowDown" | "ArrowUp" | undefined {
  const select = elementOf(id) as HTMLSelectElement;
  const wanted = options.map(elementOf);
  const usable = [...select.options].filter((option) =>
    !option.matches(":disabled") && getComputedStyle(option).display !== "none"
  );
  const place = usable.indexOf(wanted[0] as HTMLOptionElement);
  const keyWorks = !navigator.platform.startsWith("Mac") && !select.multiple &&
    getComputedStyle(select).appearance !== "base-select";
  if (keyWorks && place >= 0 && usable.length > 1 && select.matches(":focus")) {
    usable[place === 0 ? 1 : place - 1].selected = true;
    return place === 0 ? "ArrowUp" : "ArrowDown";
  }
  for (const option of select.options) option.selected = wanted.includes(option);
  announceChange(select);
}

/** Whether a custom list shows the option as chosen. */
export function showsChoice({ id, option, label }: { id: number; option: number; label: string }): boolean {
  if (findElement(option)?.ariaSelected === "true") return true;
  const list = elementOf(id);
  const around = partsOf(list).at(-1)!;
  return fold(`${rawValue(list) ?? ""} ${visibleText(around, (part) => roleOf(part) === "listbox")}`).includes(
    fold(label),
  );
}
