// Things that take clicks although their role does not say so.

import { parentOf } from "./flat_tree.ts";
import { CONTROL_ROLES, roleOf } from "./roles.ts";
import { styleOf } from "./style.ts";

/** Menus and lists whose one listener sits further out give their items the focus in turn. */
const TAKES_TURNS = "[aria-haspopup], li, li > span";

const listening = new WeakSet<Element>();

/** No script can see another's listeners, so the hub finds them through the protocol. */
export function addListening(...nodes: unknown[]): void {
  for (const node of nodes) if (node instanceof Element) listening.add(node);
}

export function isControl(element: Element): boolean {
  return CONTROL_ROLES.has(roleOf(element));
}

export function isClickable(element: Element): boolean {
  // Chart libraries listen on every bar and point.
  const isPlainShape = element instanceof SVGElement && element.ownerSVGElement !== null && !element.ariaLabel &&
    !element.textContent;
  const listens = (listening.has(element) && !isPlainShape) || element.hasAttribute("onclick") ||
    (element as HTMLElement).onclick || (element.hasAttribute("tabindex") && element.matches(TAKES_TURNS));
  return (listens && !isBackdrop(element)) || element.getAttribute("draggable") === "true" || looksClickable(element);
}

function looksClickable(element: Element): boolean {
  const { cursor } = styleOf(element);
  if (cursor !== "pointer" && cursor !== "grab" && cursor !== "move") return false;
  // The cursor is inherited; only the element that sets it is the target. A label stands for its control.
  const parent = parentOf(element);
  return (!parent || styleOf(parent).cursor !== cursor) && !(element as HTMLLabelElement).control;
}

/** An application's root listens for the clicks of everything inside it. */
function isBackdrop(element: Element): boolean {
  if (element === document.body || element === document.documentElement) return true;
  if (element.childElementCount === 0) return false;
  const { width, height } = element.getBoundingClientRect();
  return width * height > innerWidth * innerHeight / 2 || /^(ul|ol|table|tbody|form|nav)$/.test(element.localName) ||
    (element.parentElement === document.body &&
      element.querySelector("a[href], button, input, select, textarea") !== null);
}
