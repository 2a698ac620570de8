// States and values, as a snapshot prints them.

import { MASK } from "../access/mask.ts";
import { closest, focusedElement } from "./flat_tree.ts";
import { perCall } from "./memo.ts";
import { isRelay } from "./relays.ts";
import { CONTROL_ROLES, isEditingHost, RANGE_ROLES, roleOf } from "./roles.ts";
import { meetsSecret } from "./secrets.ts";
import { visibleText } from "./text.ts";
import { isInert } from "./visibility.ts";

/** Types whose value has a fixed format, and is picked rather than typed. */
export const PICKED_TYPES = /^(date|time|datetime-local|month|week|color|range)$/;
const NOT_TEXT_TYPES = /^(button|submit|reset|image|checkbox|radio|file|hidden)$/;

const VALUE_TAGS = new Set(["input", "meter", "progress", "select", "textarea"]);

const anyDisabling = perCall((root: Node) =>
  root !== document || document.querySelector('[aria-disabled="true"], [inert]') !== null
);

export function whyDisabled(element: Element): string | undefined {
  if (element.matches(":disabled")) {
    return element.hasAttribute("disabled") ? "is disabled" : "is in a disabled fieldset or group";
  }
  if (!anyDisabling(element.getRootNode())) return undefined;
  if (closest(element, (outer) => outer.hasAttribute("aria-disabled"))?.ariaDisabled === "true") {
    return "is disabled (aria-disabled)";
  }
  return isInert(element) ? "is inert" : undefined;
}

export function isReadOnly(element: Element): boolean {
  return (element as HTMLInputElement).readOnly === true || element.ariaReadOnly === "true";
}

export function checkedState(element: Element): boolean | "mixed" | undefined {
  if (element instanceof HTMLInputElement && (element.type === "checkbox" || element.type === "radio")) {
    return element.indeterminate ? "mixed" : element.checked;
  }
  const state = element.ariaChecked ?? (/checkbox|radio$|switch/.test(roleOf(element)) ? "false" : undefined);
  return state === undefined ? undefined : state === "mixed" ? state : state === "true";
}

/** Some libraries make a dialog modal by hiding the rest of the page from assistive technology. */
function hidesThePage(dialog: Element): boolean {
  return [...document.querySelectorAll('body > [aria-hidden="true"]:has(button, a[href], input)')].some((page) =>
    !page.contains(dialog)
  );
}

export function statesOf(element: Element, role: string): string[] {
  const states: string[] = [];
  const flag = (name: string, value: unknown): void => {
    if (value === true || value === "true") states.push(name);
    else if (value === "mixed") states.push(`${name}=mixed`);
  };
  if (role === "heading") states.push(`level=${Number(element.ariaLevel) || Number(element.localName[1]) || 2}`);
  if (role.endsWith("dialog")) flag("modal", element.matches(":modal") || (element.ariaModal ?? hidesThePage(element)));
  if (role === "columnheader" && /^(a|de)scending$/.test(element.ariaSort ?? "")) states.push(element.ariaSort!);
  if (!CONTROL_ROLES.has(role) && !element.hasAttribute("aria-selected") && !element.hasAttribute("aria-expanded")) {
    return states;
  }

  const input = element instanceof HTMLInputElement ? element : undefined;
  if (input && (input.type === "file" || (PICKED_TYPES.test(input.type) && role === "textbox"))) {
    states.push(input.type);
  }
  flag("checked", checkedState(element));
  flag("pressed", element.ariaPressed);
  flag("selected", element instanceof HTMLOptionElement ? element.selected : element.ariaSelected);
  const expanded = element.localName === "summary"
    ? String(element.parentElement?.hasAttribute("open"))
    : element.ariaExpanded;
  if (expanded === "true" || expanded === "false") states.push(expanded === "true" ? "expanded" : "collapsed");
  flag("current", (element.ariaCurrent ?? "false") !== "false");
  flag("required", (element as HTMLInputElement).required || element.ariaRequired);
  flag("invalid", element.ariaInvalid);
  flag("partial", drawsOnlyPart(element));
  flag("readonly", isReadOnly(element));
  flag("disabled", whyDisabled(element) !== undefined);
  return states;
}

/** An editor may draw only the lines in view, and keep room for the others with an empty block. */
export function drawsOnlyPart(element: Element): boolean {
  return isEditingHost(element) &&
    [...element.querySelectorAll(":scope > div:empty")].some((gap) => gap.clientHeight > 50);
}

/** What a field holds. Nothing for what is no field. */
export function rawValue(element: Element): string | undefined {
  if (!VALUE_TAGS.has(element.localName) && !element.hasAttribute("role") && !element.hasAttribute("contenteditable")) {
    return undefined;
  }
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map(({ label }) => label).join(", ");
  if (element instanceof HTMLInputElement && element.type === "file") {
    return [...element.files ?? []].map(({ name }) => name).join(", ");
  }
  if (element instanceof HTMLInputElement) return NOT_TEXT_TYPES.test(element.type) ? undefined : element.value;
  if (element instanceof HTMLTextAreaElement) return isRelay(element) ? undefined : element.value;
  // Editors draw their placeholders as parts that cannot be edited.
  if (isEditingHost(element)) return visibleText(element, (part) => part.ariaHidden === "true").replace(/\n$/, "");
  if (element instanceof HTMLProgressElement) return element.position < 0 ? undefined : String(element.value);
  if (element instanceof HTMLMeterElement) return String(element.value);
  return RANGE_ROLES.has(roleOf(element)) ? element.ariaValueText ?? element.ariaValueNow ?? undefined : undefined;
}

export function shownValue(element: Element, reveal = false): string | undefined {
  const value = rawValue(element);
  return !reveal && meetsSecret(element) ? MASK : value;
}

export function isEditable(element: Element | null): boolean {
  if (element instanceof HTMLInputElement) return !NOT_TEXT_TYPES.test(element.type);
  return element instanceof HTMLTextAreaElement ||
    (element instanceof HTMLElement && (element.isContentEditable || isRelay(element)));
}

export function hasFocusWithin(element: Element): boolean {
  return closest(focusedElement(), (outer) => outer === element) !== undefined;
}
