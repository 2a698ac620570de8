// On a large page, the stretch around the viewport that is worth walking.

import { recentlyChanged } from "./changes.ts";
import { elementAt, focusedElement, lineage } from "./flat_tree.ts";

/** A smaller page is walked whole in a few milliseconds. */
const LARGE_PAGE_ELEMENTS = 2500;
const SCREENS_ABOVE = 1;
const SCREENS_BELOW = 5;
const ALWAYS_WANTED = 'dialog[open], [role$="dialog"], [role="alert"], [role="status"], :popover-open';

const everything = document.getElementsByTagName("*");

export function isLargePage(): boolean {
  return everything.length > LARGE_PAGE_ELEMENTS;
}

export class Nearby {
  readonly skipped = { above: 0, below: 0 };
  /** What must be seen wherever its ancestors are: dialogs, alerts, fixed bars, and what an action just changed. */
  #wanted = new Set<Element | null>([...document.querySelectorAll(ALWAYS_WANTED), ...recentlyChanged()]);
  #onTheWay = new Set<Element>();

  constructor() {
    const points = [0.02, 0.5, 0.98].flatMap((x) =>
      [0.02, 0.5, 0.98].map((y) => elementAt(x * innerWidth, y * innerHeight))
    );
    for (const element of [...this.#wanted, ...points, focusedElement()]) {
      for (const outer of lineage(element)) this.#onTheWay.add(outer);
    }
  }

  isWanted(element: Element): boolean {
    return this.#wanted.has(element);
  }

  skips(element: Element, box: DOMRect): boolean {
    if (box.height === 0 || this.#onTheWay.has(element)) return false;
    const side = box.bottom < -SCREENS_ABOVE * innerHeight
      ? "above"
      : box.top > (1 + SCREENS_BELOW) * innerHeight
      ? "below"
      : undefined;
    if (side) this.skipped[side]++;
    return side !== undefined;
  }
}
