// Whether a point of the viewport belongs to an element.

import { isClickable, isControl } from "./clickable.ts";
import { closest, contains, lineage } from "./flat_tree.ts";
import { isFrame } from "./frames.ts";
import { leadingText } from "./labels.ts";
import { labelsOf } from "./names.ts";
import { elementOf } from "./registry.ts";
import { isRelay, surfaceOf } from "./relays.ts";
import { styleOf } from "./style.ts";
import { boxesOf } from "./visibility.ts";

export interface Point {
  x: number;
  y: number;
}

/** The middle first, then outwards, to get past nested controls and partial covers. */
const FRACTIONS = [0.5, 0.25, 0.75, 0.06, 0.94];
const MAX_FIELD_PX = 80;

/**
 * Where a person would click to work the element: on itself, on a checkbox's label, or on the box that a
 * library draws around the small or hidden input of a combobox.
 */
export function partsOf(element: Element): Element[] {
  if (element.matches("[type=checkbox], [type=radio], [type=file]")) return [element, ...labelsOf(element)];
  if (isRelay(element)) return [element, surfaceOf(element) ?? element];
  if (!element.matches("input[role=combobox]")) return [element];
  const isBox = (outer: Element): boolean =>
    outer.getBoundingClientRect().height <= MAX_FIELD_PX && !outer.querySelector("label") && outer !== document.body;
  return [element, ...[...lineage(element)].slice(1, 4).filter(isBox)];
}

/** Whether input that lands on `hit` goes to `target`, and not to a control nested in it. */
export function belongsTo(target: Element, hit: Element): boolean {
  const parts = partsOf(target);
  for (const element of lineage(hit)) {
    if (parts.includes(element)) return true;
    if (element instanceof HTMLLabelElement && element.control === target) return false;
    if (isFrame(element)) return false;
    const nested = isControl(element) ||
      (!isControl(target) && isClickable(element) && leadingText(element) !== leadingText(target) &&
        !(element as HTMLLabelElement).control);
    // A link that is all there is to a menu item is that item.
    if (
      nested &&
      !(contains(target, element) && leadingText(target) !== "" && leadingText(element) === leadingText(target))
    ) return false;
  }
  return false;
}

/** Points of the element, and of its other parts, that lie in the viewport. */
export function* pointsOf(element: Element): Generator<Point> {
  const boxes = partsOf(element).flatMap((part) =>
    part.checkVisibility() || part === element ? boxesOf(part).slice(0, 8) : []
  );
  for (const box of boxes) {
    const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
    if (width < 1 || height < 1) continue;
    for (const down of FRACTIONS) {
      for (const across of FRACTIONS) {
        yield { x: Math.floor(left + width * across), y: Math.floor(top + height * down) };
      }
    }
  }
}

/** The element to blame for a cover: the outermost one that is not also around the target. */
export function coverOf(target: Element, hit: Element): Element {
  if (contains(target, hit)) return closest(hit, (outer) => isControl(outer) || isClickable(outer)) ?? hit;
  const outside = [...lineage(hit)].filter((outer) => !contains(outer, target));
  return outside.findLast((outer) => outer.matches('dialog, [role$="dialog"]')) ??
    outside.findLast((outer) => styleOf(outer).live.position !== "static") ?? outside.at(-1) ?? hit;
}

/** Where a point of a frame's document lies in this one, through the frame's border, padding and scale. */
export function liftPoint({ frame: id, point }: { frame: number; point: Point }): Point {
  const frame = elementOf(id) as HTMLElement;
  const box = frame.getBoundingClientRect();
  const style = styleOf(frame);
  return {
    x: box.left + (frame.clientLeft + parseFloat(style.live.paddingLeft) + point.x) * box.width / frame.offsetWidth,
    y: box.top + (frame.clientTop + parseFloat(style.live.paddingTop) + point.y) * box.height / frame.offsetHeight,
  };
}

/** The reverse of `liftPoint`. */
export function lowerPoint(frame: number, { x, y }: Point): Point {
  const [start, unit] = [0, 1].map((at) => liftPoint({ frame, point: { x: at, y: at } }));
  return { x: (x - start.x) / (unit.x - start.x), y: (y - start.y) / (unit.y - start.y) };
}
