// Code editors and terminals draw their text themselves, and take keys through a hidden field that does not hold it.

import { closest, parentOf } from "./flat_tree.ts";
import { styleOf } from "./style.ts";

const MAX_LINE_PX = 30;

export function isRelay(element: Element): boolean {
  if ((element as { editContext?: unknown }).editContext) return true;
  if (!(element instanceof HTMLTextAreaElement) || !element.checkVisibility()) return false;
  const { width, height } = element.getBoundingClientRect();
  const { opacity, zIndex } = styleOf(element).live;
  return height <= MAX_LINE_PX && (width <= 2 || opacity === "0" || Number(zIndex) < 0);
}

/** Where its text is drawn. */
export function surfaceOf(relay: Element): Element | undefined {
  return closest(parentOf(relay), (outer) => outer.clientHeight >= 12 && outer.clientWidth >= 40);
}
