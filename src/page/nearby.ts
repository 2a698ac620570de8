// On a large page, the stretch around the viewport that is worth walking.

import { recentlyChanged } from "./changes.ts";
import { elementAt, focusedElement, lineage, shadowOf } from "./flat_tree.ts";

/** A smaller page is walked whole in a few milliseconds. */
const LARGE_PAGE_ELEMENTS = 2500;
const SCREENS_ABOVE = 1;
const SCREENS_BELOW = 5;
const RUN = 48;
const ALWAYS_WANTED = 'dialog[open], [role$="dialog"], [role="alert"], [role="status"], :popover-open';

const everything = document.getElementsByTagName("*");

export function isLargePage(): boolean {
  return everything.length > LARGE_PAGE_ELEMENTS;
}

export class Nearby {
  readonly skipped = { above: 0, below: 0 };
  /** What must be seen wherever its ancestors are: dialogs, alerts, fixed bars, and what an action just changed. */
  #wanted = new Set<Element | null>([...document.querySelectorAll(ALWAYS_WANTED), ...recentlyChanged()]);
  #height = innerHeight;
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
    const side = this.#onTheWay.has(element) ? undefined : this.#sideOf(box);
    if (side) this.skipped[side]++;
    return side !== undefined;
  }

  /** A long list's children, less each run whose first and last are far off on the same side. */
  childrenOfList(list: Element): Node[] | undefined {
    if (
      list.childElementCount < 3 * RUN || list.localName === "select" || list.localName === "details" || shadowOf(list)
    ) return undefined;
    const { childNodes } = list;
    const needed = [...this.#onTheWay].filter((element) => element.parentNode === list);
    const kept: Node[] = [];
    const total = childNodes.length;
    for (let start = 0; start < total; start += RUN) {
      const end = Math.min(total, start + RUN);
      const [first, last] = [childNodes[start], childNodes[end - 1]].map((node, index) =>
        node instanceof Element ? node : (node as Text)[index ? "previousElementSibling" : "nextElementSibling"]
      );
      const side = first && this.#sideOf(first.getBoundingClientRect());
      const isFar = side && last && side === this.#sideOf(last.getBoundingClientRect());
      const run = isFar && needed.length === 0
        ? []
        : Array.from({ length: end - start }, (_, index) => childNodes[start + index]);
      if (isFar) this.skipped[side] += end - start;
      kept.push(...isFar ? run.filter((node) => needed.includes(node as Element)) : run);
    }
    return kept;
  }

  #sideOf({ top, bottom, height }: DOMRect): "above" | "below" | undefined {
    if (height === 0) return undefined;
    return bottom < -SCREENS_ABOVE * this.#height
      ? "above"
      : top > (1 + SCREENS_BELOW) * this.#height
      ? "below"
      : undefined;
  }
}
