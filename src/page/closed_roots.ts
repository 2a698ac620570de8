// Closed shadow roots can be reached only through the protocol, at a cost for each element asked about.

import { watchRoot } from "./changes.ts";
import { addClosedRoot, shadowOf } from "./flat_tree.ts";

const BUILT_IN_HOSTS = /^(article|aside|blockquote|body|div|footer|h[1-6]|header|main|nav|p|section|span)$/;
/** Up to this many possible hosts are all asked about; beyond it, only the likely ones. */
const ASK_ALL_LIMIT = 150;
const ASK_LIMIT = 3000;

const asked = new WeakSet<Element>();
let possible: Element[] = [];

export function notePossibleHost(element: Element): void {
  if (asked.has(element) || shadowOf(element)) return;
  const tag = element.localName;
  if (tag.includes("-") ? element.matches(":defined") : BUILT_IN_HOSTS.test(tag)) possible.push(element);
}

function isLikely(element: Element): boolean {
  if (element.localName.includes("-")) return true;
  // Something that takes room although it has no children, or whose children name a slot.
  const child = element.firstElementChild;
  return child ? child.hasAttribute("slot") : !element.textContent?.trim() && element.getBoundingClientRect().height > 0;
}

/** Narrows the noted elements to those worth asking about, and says whether there are any. */
export function hasHostsToAsk(): boolean {
  if (possible.length > ASK_ALL_LIMIT) {
    const likely = possible.filter(isLikely);
    for (const element of possible) if (element.firstChild) asked.add(element);
    possible = likely.slice(0, ASK_LIMIT);
  }
  return possible.length > 0;
}

export function takeHostsToAsk(): Element[] {
  // An empty element without a box may be waiting for its root.
  for (const element of possible) if (element.firstChild || element.getBoundingClientRect().height > 0) asked.add(element);
  return possible.splice(0);
}

export function adoptClosedRoots(...roots: ShadowRoot[]): void {
  for (const root of roots) {
    addClosedRoot(root);
    watchRoot(root);
  }
}
