// Fields whose values must reach no output.

import { isSecretName } from "../access/secret_names.ts";
import { allElements, referenced } from "./flat_tree.ts";
import { announceAllFrames } from "./frames.ts";
import { labelsOf } from "./names.ts";
import { findElement } from "./registry.ts";
import { styleOf } from "./style.ts";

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
    styleOf(element).live.getPropertyValue("-webkit-text-security") !== "none" || codeBoxes(element).length > 0 ||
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

export function isCardField(element: Element): boolean {
  const { autocomplete, name, id } = element as HTMLInputElement;
  return isSecretField(element) &&
    /cc-|card|cv[vc]|カード/i.test(
      [autocomplete, name, id, ...labelsOf(element).map((label) => label.textContent)].join(),
    );
}

const met = new Set<string>();

/** Whether the element is a secret field that holds something. */
export function meetsSecret(element: Element): boolean {
  return isSecretField(element) && element.value !== "" && met.add(element.value).size > 0;
}

export function takeMetSecrets(): string[] {
  const secrets = [...met];
  met.clear();
  return secrets;
}

/** For output that comes from no look at the page, such as the console's. Returns the cookies, if asked. */
export function noteSecrets({ cookies }: { cookies: boolean }): string[] {
  announceAllFrames();
  allElements().forEach(meetsSecret);
  return cookies && origin !== "null" ? document.cookie.split("; ") : [];
}

let covers: Animation[] = [];

/** An animation hides without touching the DOM, and ends by itself. */
function cover(elements: Element[], look: Keyframe): void {
  covers.push(...elements.map((element) => element.animate([look, look], 30_000)));
}

/** Hides secret fields from a screenshot or a PDF, or takes all covers off again. */
export function coverSecrets({ on, reveal }: { on: boolean; reveal?: boolean }): void {
  for (const animation of covers) animation.cancel();
  covers = [];
  if (on) announceAllFrames();
  const hidden = { clipPath: "inset(0)", contentVisibility: "hidden", backgroundColor: "#444", color: "transparent" };
  if (on && !reveal) cover(allElements().filter(meetsSecret), hidden);
}

export function coverFrames({ ids }: { ids: number[] }): void {
  cover(ids.flatMap((id) => findElement(id) ?? []), { visibility: "hidden" });
}
