// Gets an element ready for input: scrolled into view, still, enabled and on top. "Not ready" is a value.

import type { Identity } from "../snapshot/tree.ts";
import { isMoving } from "./motion.ts";
import { isControl } from "./clickable.ts";
import { noteScroll } from "./events.ts";
import { allElements, closest, contains, elementAt, focusedElement, parentOf, shadowOf } from "./flat_tree.ts";
import { belongsTo, coverOf, liftPoint, partsOf, type Point, pointsOf } from "./hit_test.ts";
import { identify } from "./identity.ts";
import { elementOf } from "./registry.ts";
import { isRelay } from "./relays.ts";
import { isEditingHost, roleOf } from "./roles.ts";
import { checkedState, hasFocusWithin, isEditable, isReadOnly, whyDisabled } from "./states.ts";
import { styleOf } from "./style.ts";
import { isVisible } from "./visibility.ts";

export type Purpose = "click" | "hover" | "edit" | "toggle" | "choose" | "focus" | "see" | "grab" | "drop";

export interface AimOrder {
  purpose: Purpose;
  /** The times that an outer frame refused the point. */
  attempt: number;
}

export interface Obstacle {
  /** Completes "button "Save" …". */
  reason: string;
  cover?: Identity;
  /** Waiting will not help. */
  lasting?: true;
  /** It should be over in a moment. */
  passing?: true;
}

/** `leavesField`: pressing the element takes the focus from a field. */
export type Aim = { identity: Identity; leavesField?: boolean } & ({ point: Point } | { obstacle: Obstacle });

/** Sticky bars cover one edge, so each retry scrolls to another place. */
const ALIGNMENTS: ScrollLogicalPosition[] = ["center", "end", "start"];

/** What is being dragged covers its goal. */
const IGNORES_COVERS: Purpose[] = ["see", "focus", "drop"];

const MOVING: Obstacle = { reason: "is still moving", passing: true };

let lastAimed: WeakRef<Element> | undefined;

/** The element that was last scrolled to in this document. */
export function aimedElement(): Element | undefined {
  return lastAimed?.deref();
}

export function aim({ id, purpose, attempt }: AimOrder & { id: number }): Aim {
  const element = intended(elementOf(id), purpose);
  const identity = identify(element);
  const refusal = refuse(element, purpose);
  if (refusal) return { identity, obstacle: refusal };
  lastAimed = new WeakRef(element);

  const shown = isVisible(element) && [...element.getClientRects()].every((box) => box.right > 0)
    ? element
    : partsOf(element).slice(1).find(isVisible) ?? element;
  const scroll = (block: ScrollLogicalPosition): void => {
    shown.scrollIntoView({ block, inline: "center", behavior: "instant" });
    noteScroll();
  };
  if (isMoving(element)) return { identity, obstacle: MOVING };
  // An outer frame follows a moment later, so each alignment gets two looks there.
  const realigns = attempt % 2 === 1 && attempt < 2 * ALIGNMENTS.length;
  if (realigns || purpose === "see") scroll(ALIGNMENTS[realigns ? (attempt - 1) / 2 : 0]);
  let found = probe(element, purpose, attempt);
  for (const block of ALIGNMENTS) {
    if ("point" in found || (found.obstacle.cover && !mayUncover(found.obstacle.cover, element))) break;
    scroll(block);
    found = probe(element, purpose, attempt);
  }
  return { identity, leavesField: isEditable(focusedElement()) && !hasFocusWithin(element), ...found };
}

/** Scrolling gets past a bar or a container's edge, but not past a backdrop or something that moves along. */
function mayUncover(cover: Identity, element: Element): boolean {
  const box = elementOf(cover.id).getBoundingClientRect();
  const pinned = closest(elementOf(cover.id), (outer) => /fixed|sticky/.test(styleOf(outer).live.position));
  const clipped = closest(
    parentOf(element),
    (outer) => styleOf(outer).overflow !== "visible" && !contains(outer, elementOf(cover.id)),
  );
  return clipped !== undefined ||
    (pinned !== undefined && (box.height < innerHeight * 0.9 || box.width < innerWidth * 0.9));
}

/** People point at a label, a wrapper or a word, and mean the control. */
export function intended(element: Element, purpose: Purpose): Element {
  const only = (test: (inner: Element) => boolean): Element | undefined => {
    const matches = [element, ...allElements(element)].filter(test);
    return matches[0] === element || matches.length === 1 ? matches[0] : undefined;
  };
  const control = closest(element, (outer) => outer instanceof HTMLLabelElement) as HTMLLabelElement | undefined;
  const labelled = isControl(element) ? undefined : control?.control ?? undefined;
  switch (purpose) {
    case "edit":
      return closest(element, isEditingHost) ?? labelled ??
        only((inner) => isEditable(inner) && (isEditingHost(inner) || !(inner as HTMLElement).isContentEditable)) ??
        element;
    case "toggle":
      return labelled ?? only((inner) => checkedState(inner) !== undefined) ?? element;
    case "choose":
      return labelled ?? only((inner) => inner instanceof HTMLSelectElement || roleOf(inner) === "combobox") ?? element;
    case "click":
    case "focus":
      return closest(
        element,
        (outer) => isControl(outer) && (outer === element || outer.matches('button, a, summary, [role="button"]')),
      ) ?? labelled ??
        (shadowOf(element) && !isControl(element)
          ? only((inner) => isControl(inner) && isVisible(inner))
          : undefined) ??
        element;
    default:
      return element;
  }
}

function refuse(element: Element, purpose: Purpose): Obstacle | undefined {
  if (innerWidth === 0 && window === top) {
    return {
      reason: "is in a tab that has no size until it is shown, as after a discard (`tabwire tab --raise` shows it)",
      lasting: true,
    };
  }
  if (purpose === "edit" && !isEditable(element)) {
    const instead = element instanceof HTMLSelectElement
      ? "; use select"
      : checkedState(element) === undefined
      ? ""
      : "; use check";
    return { reason: isReadOnly(element) ? "is read-only" : `is not a text field${instead}`, lasting: true };
  }
  if (purpose === "toggle" && checkedState(element) === undefined) {
    return { reason: "is not a checkbox, radio button or switch", lasting: true };
  }
  if (element instanceof HTMLOptionElement && element.closest("select")?.size === 0) {
    return { reason: "is an option; use select on its list", lasting: true };
  }
  if (!isVisible(element) && !((purpose !== "edit" || isRelay(element)) && partsOf(element).some(isVisible))) {
    return { reason: "is not visible" };
  }
  if (purpose === "hover" || purpose === "see" || purpose === "drop") return undefined;
  const disabled = whyDisabled(element);
  if (disabled) return { reason: disabled };
  if (
    (purpose === "edit" || purpose === "toggle") &&
    element.matches(":not([type=checkbox], [type=radio]), [aria-readonly]") && isReadOnly(element)
  ) return { reason: "is read-only" };
}

function probe(element: Element, purpose: Purpose, attempt: number): { point: Point } | { obstacle: Obstacle } {
  const good: Point[] = [];
  let blocker: Element | undefined;
  for (const point of pointsOf(element)) {
    const hit = elementAt(point.x, point.y);
    if (!hit) continue;
    if (!reaches(element, hit, purpose)) blocker ??= hit;
    else if (good.push(point) > attempt) break;
  }
  if (good.length > 0) return { point: good[attempt % good.length] };
  if (!blocker) return { obstacle: { reason: "is outside the viewport and cannot be scrolled to" } };
  if (styleOf(element).live.pointerEvents === "none") {
    return { obstacle: { reason: "takes no pointer input (pointer-events: none)" } };
  }
  return { obstacle: covered(element, blocker) };
}

function reaches(element: Element, hit: Element, purpose: Purpose): boolean {
  if (IGNORES_COVERS.includes(purpose)) return true;
  if (purpose === "hover") return contains(element, hit) || belongsTo(element, hit);
  if (belongsTo(element, hit)) return true;
  // Keys need no pointer, so a field's own decoration, such as a drawn placeholder, is no obstacle.
  const wrapper = element.parentElement?.parentElement;
  const box = coverOf(element, hit).getBoundingClientRect();
  return (purpose === "edit" || purpose === "choose") && wrapper !== null && wrapper !== undefined &&
    contains(wrapper, hit) &&
    (contains(element, hit) ||
      (box.height <= Math.max(60, element.getBoundingClientRect().height) && wrapper !== document.body &&
        wrapper !== document.documentElement));
}

function covered(element: Element, hit: Element): Obstacle {
  const modal = [...document.querySelectorAll(":modal")].findLast((dialog) => !contains(dialog, element));
  if (!modal && contains(hit, element) && !hit.matches("html, body") && styleOf(hit).live.position === "static") {
    return { reason: "is clipped by its container" };
  }
  const reason = contains(element, hit) ? "has no point outside its nested" : "is covered by";
  return { reason, cover: identify(modal && !contains(element, hit) ? modal : coverOf(element, hit)) };
}

/** Checks that a point of a child frame is not covered in this document, and says where it lies here. */
export function aimThroughFrame(
  args: { frame: number; point: Point; purpose: Purpose },
): { point: Point } | { obstacle: Obstacle } {
  const frame = elementOf(args.frame);
  lastAimed = new WeakRef(frame);
  if (isMoving(frame)) return { obstacle: MOVING };
  const point = liftPoint(args);
  const hit = elementAt(point.x, point.y);
  if (hit === frame || (hit && IGNORES_COVERS.includes(args.purpose))) return { point };
  return { obstacle: hit ? covered(frame, hit) : { reason: "is outside the viewport and cannot be scrolled to" } };
}
