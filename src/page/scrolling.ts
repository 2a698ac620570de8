// Finding and moving the container that really scrolls.

import { allElements, closest } from "./flat_tree.ts";
import { announceAllFrames, announceFrame, isFrame } from "./frames.ts";
import { perCall } from "./memo.ts";
import { elementOf, idOf } from "./registry.ts";
import { styleOf } from "./style.ts";
import { isRendered } from "./visibility.ts";

export type Direction = "up" | "down" | "left" | "right";

/** Rounding and borders leave a few pixels that hide nothing. */
const SLACK_PX = 3;
const NOWHERE: readonly Direction[] = [];

export const pageScroller = perCall((_: void): Element => document.scrollingElement ?? document.documentElement);

/** The directions in which a container has more. */
export function scrollDirections(element: Element): readonly Direction[] {
  const { overflow } = styleOf(element);
  return element === pageScroller() || (overflow !== "visible" && /auto|scroll/.test(overflow))
    ? roomIn(element)
    : NOWHERE;
}

const roomIn = perCall((element: Element): Direction[] => {
  const page = element === pageScroller();
  const style = styleOf(element);
  // The body's overflow belongs to the page unless the root has its own.
  if (!page && element === document.body && styleOf(document.documentElement).overflow === "visible") return [];
  const { scrollTop, scrollHeight, clientHeight, scrollWidth, clientWidth } = element;
  const width = scrollWidth - clientWidth;
  const left = element.scrollLeft + (style.live.direction === "rtl" ? width : 0);
  const height = scrollHeight - clientHeight;
  const top = scrollTop + (style.live.flexDirection === "column-reverse" && style.display === "flex" ? height : 0);
  const scrolls = (overflow: string): boolean => page ? !/hidden|clip/.test(overflow) : /auto|scroll/.test(overflow);
  const room: Partial<Record<Direction, number>> = {
    ...scrolls(style.live.overflowY) && { up: top, down: height - top },
    ...scrolls(style.live.overflowX) && { left, right: width - left },
  };
  return (Object.keys(room) as Direction[]).filter((direction) => room[direction]! > SLACK_PX);
});

function scrollsAlong(element: Element, direction: Direction): boolean {
  const axis = direction === "up" || direction === "down" ? ["up", "down"] : ["left", "right"];
  return scrollDirections(element).some((way) => axis.includes(way));
}

/** The best container of this document, with a rank by which those of several frames compare. */
export function mainScroller(
  { direction, from }: { direction: Direction; from?: number },
): { id: number; rank: number } | undefined {
  if (from !== undefined) {
    const start = elementOf(from);
    if (isFrame(start)) announceFrame(start);
    const scroller = closest(start, (outer) => scrollsAlong(outer, direction));
    return scroller && { id: idOf(scroller), rank: 1 };
  }
  announceAllFrames();
  const ranked = allElements().filter((element) =>
    element.scrollHeight > element.clientHeight || element.scrollWidth > element.clientWidth
  )
    .filter((element) => scrollsAlong(element, direction) && isRendered(element)).map((element) => {
      const box = element === pageScroller()
        ? new DOMRect(0, 0, innerWidth, innerHeight)
        : element.getBoundingClientRect();
      const area = Math.max(0, Math.min(box.right, innerWidth) - Math.max(box.left, 0)) *
        Math.max(0, Math.min(box.bottom, innerHeight) - Math.max(box.top, 0));
      // What lies behind a modal is not what the caller is looking at.
      return { element, rank: element.closest(':modal, [aria-modal="true"]') ? area * 1000 : area };
    });
  const [best] = ranked.sort((a, b) => b.rank - a.rank);
  return best && { id: idOf(best.element), rank: best.rank };
}

export function scrollBy(
  { id, direction, pixels }: { id: number; direction: Direction; pixels?: number },
): { moved: number; position: number; end: number; page: boolean } {
  const element = elementOf(id);
  const vertical = direction === "up" || direction === "down";
  const position = (): number => Math.round(vertical ? element.scrollTop : element.scrollLeft);
  const size = vertical ? element.clientHeight : element.clientWidth;
  const before = position();
  const distance = (pixels ?? Math.round(size * 0.8)) * (direction === "up" || direction === "left" ? -1 : 1);
  element.scrollBy({ [vertical ? "top" : "left"]: distance, behavior: "instant" });
  return {
    page: element === pageScroller(),
    moved: Math.abs(position() - before),
    position: position(),
    end: (vertical ? element.scrollHeight : element.scrollWidth) - size,
  };
}
