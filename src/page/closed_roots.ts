// Closed shadow roots can be reached only through the protocol, at a cost for each element asked about.

import { watchRoot } from "./changes.ts";
import { addClosedRoot, shadowOf } from "./flat_tree.ts";
import { styleOf } from "./style.ts";

const BUILT_IN_HOSTS = /^(article|aside|blockquote|body|div|footer|h[1-6]|header|main|nav|p|section|span)$/;
/** Up to this many possible hosts are all asked about; beyond it, only the likely ones. */
const ASK_ALL_LIMIT = 150;
const ASK_LIMIT = 3000;

/** Whether each was defined when it was asked about: a custom element gets its root when it is upgraded. */
const asked = new WeakMap<Element, boolean>();
let possible: Element[] = [];

export function notePossibleHost(element: Element): void {
  const tag = element.localName;
  if (asked.get(element) || shadowOf(element) || !(tag.includes("-") || BUILT_IN_HOSTS.test(tag))) return;
  if (!asked.has(element) || element.matches(":defined")) possible.push(element);
}

function markAsked(element: Element): void {
  asked.set(element, !element.localName.includes("-") || element.matches(":defined"));
}

function isLikely(element: Element): boolean {
  if (element.localName.includes("-")) return true;
  // Something that takes room although it has no children, or whose children name a slot.
  const child = element.firstElementChild;
  return child
    ? child.hasAttribute("slot")
    : !element.textContent?.trim() && element.getBoundingClientRect().height > 0;
}

/** Narrows the noted elements to those worth asking about, and says whether there are any. */
export function hasHostsToAsk(): boolean {
  // An empty element without a box shows nothing, and is asked about once it does.
  possible = possible.filter((element) =>
    element.firstChild || element.getBoundingClientRect().height > 0 || styleOf(element).display === "contents"
  );
  if (possible.length > ASK_ALL_LIMIT) {
    const likely = possible.filter(isLikely);
    possible.forEach(markAsked);
    possible = likely.slice(0, ASK_LIMIT);
  }
  return possible.length > 0;
}

export function takeHostsToAsk(): Element[] {
  possible.forEach(markAsked);
  return possible.splice(0);
}

export function adoptClosedRoots(...roots: ShadowRoot[]): void {
  for (const root of roots) {
    addClosedRoot(root);
    watchRoot(root);
  }
}
