// Fields whose values must not leave the page.

import { isSecretName } from "../access/secret_names.ts";
import { allElements, referenced } from "./flat_tree.ts";
import { announceAllFrames } from "./frames.ts";
import { labelsOf } from "./names.ts";
import { styleOf } from "./visibility.ts";

const SECRET_AUTOCOMPLETE = /password|one-time-code|cc-(number|csc)/;
const TEXT_TYPES = /^(text|password|tel|number|search|hidden|textarea)$/;

/** Once a password, always a password: "show password" only changes the type. */
const known = new WeakSet<Element>();

export function rememberSecretField(element: Element): void {
  known.add(element);
}

export function isSecretField(element: Element): element is HTMLInputElement | HTMLTextAreaElement {
  if (known.has(element)) return true;
  if (
    !(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) || !TEXT_TYPES.test(element.type)
  ) return false;
  const labels = [...labelsOf(element), ...referenced(element, "aria-labelledby")].map((label) => label.textContent);
  const secret = element.type === "password" || SECRET_AUTOCOMPLETE.test(element.getAttribute("autocomplete") ?? "") ||
    styleOf(element).getPropertyValue("-webkit-text-security") !== "none" || codeBoxes(element).length > 0 ||
    [element.name, element.id, element.placeholder, element.ariaLabel, ...labels].some((name) =>
      name && isSecretName(name.trim())
    );
  if (secret) known.add(element);
  return secret;
}

/** The row of one-character boxes, as for a one-time code, that this field is part of. */
export function codeBoxes(field: HTMLInputElement | HTMLTextAreaElement): HTMLInputElement[] {
  if (field.maxLength !== 1) return [];
  for (let outer = field.parentElement, depth = 0; outer && depth < 3; outer = outer.parentElement, depth++) {
    const boxes = [...outer.querySelectorAll<HTMLInputElement>('input[maxlength="1"]')];
    if (boxes.length >= 4) return boxes;
  }
  return [];
}

let covers: Animation[] = [];

/** Hides secret fields from a screenshot or a PDF. An animation does so without touching the DOM, and ends by itself. */
export function coverSecrets({ on }: { on: boolean }): void {
  for (const cover of covers) cover.cancel();
  const hidden = { clipPath: "inset(0)", contentVisibility: "hidden", backgroundColor: "#444", color: "transparent" };
  if (on) announceAllFrames();
  const fields = on ? allElements().filter((element) => isSecretField(element) && element.value) : [];
  covers = fields.map((field) => field.animate([hidden, hidden], 30_000));
}
