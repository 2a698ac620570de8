// Checks each event as it arrives. If the page shifted after aiming, the wrong element gets nothing.

import type { Identity } from "../snapshot/tree.ts";
import { contains, elementAt, focusedElement } from "./flat_tree.ts";
import { belongsTo, type Point } from "./hit_test.ts";
import { identify } from "./identity.ts";
import { forgetCall } from "./memo.ts";
import { elementOf } from "./registry.ts";
import { codeBoxes } from "./secrets.ts";
import { isRendered } from "./visibility.ts";

/** If the hub dies in mid-action, the person must get their page back. */
const BLOCK_FOR_MS = 2000;
const POINTER = /^(pointerdown|mousedown|pointerup|mouseup|click|auxclick|dblclick|contextmenu)$/;
const KEYS = /^(keydown|keypress|keyup|beforeinput)$/;

/** For each kind of input: the events that are checked, and the one that completes it. Text has no last event. */
const INPUTS = {
  click: { checked: POINTER, last: /^(click|auxclick|contextmenu)$/ },
  dblclick: { checked: POINTER, last: /^dblclick$/ },
  press: { checked: POINTER, last: /^pointerdown$/ },
  hover: { checked: /^pointermove$/, last: /^pointermove$/ },
  key: { checked: KEYS, last: /./ },
  text: { checked: KEYS, last: /^$/ },
};

export interface GuardOrder {
  input: keyof typeof INPUTS;
  /** Absent in frames that should get none of the input. */
  target?: Identity;
}

export interface Delivery {
  /** `none`: nothing reached the target. `begun`: the start did, and the rest was held back. */
  reached: "none" | "begun" | "all";
  /** The element that would have got the rest. */
  intruder?: Identity;
  /** The target moved or became another after the press; it did not merely react to it. */
  shifted?: boolean;
}

interface Guard extends GuardOrder {
  element?: Element;
  box?: DOMRect;
  until: number;
  done: boolean;
  delivery: Delivery;
}

let guard: Guard | undefined;
let giveReceipt: ((reached: boolean) => void) | undefined;

export function armGuard(order: GuardOrder): void {
  const element = order.target && elementOf(order.target.id);
  guard = {
    ...order,
    element,
    until: performance.now() + BLOCK_FOR_MS,
    done: false,
    delivery: { reached: "none" },
  };
}

/** Answers as the first event reaches the target, before the page can leave or stop for a dialog. */
export function receipt(): Promise<boolean> {
  giveReceipt?.(false);
  return new Promise((resolve) => giveReceipt = resolve);
}

/** How far the target has moved since it was pressed. */
export function drift(): Point {
  const now = guard?.element?.getBoundingClientRect();
  return guard?.box && now?.width ? { x: now.x - guard.box.x, y: now.y - guard.box.y } : { x: 0, y: 0 };
}

export function disarmGuard(): Delivery | undefined {
  const delivery = guard?.delivery;
  if (guard) giveReceipt?.(false);
  guard = undefined;
  return delivery;
}

/** Returns whether the event may go on. */
export function guardEvent(event: Event): boolean {
  // A pointer that follows its target must not pick it up.
  if (event.type === "dragstart" && guard?.input === "click" && !guard.done) event.preventDefault();
  if (!guard || guard.done || !INPUTS[guard.input].checked.test(event.type)) return true;
  const pointer = event instanceof MouseEvent;
  forgetCall();
  const { delivery, element } = guard;
  const actual = pointer ? elementAt(event.clientX, event.clientY) : focusedElement();
  if (!delivery.intruder && element && actual && accepts(guard, element, actual, event)) {
    giveReceipt?.(true);
    guard.box ??= element.getBoundingClientRect();
    guard.until = performance.now() + BLOCK_FOR_MS;
    // What follows a click is the page's own doing, such as a label passing it on.
    guard.done = INPUTS[guard.input].last.test(event.type);
    delivery.reached = guard.done || !pointer ? "all" : "begun";
    return true;
  }
  // A key may move the focus before it is released.
  if ((event.type === "keyup" && delivery.reached === "all") || performance.now() > guard.until) return true;
  event.preventDefault();
  event.stopImmediatePropagation();
  if (delivery.intruder) return false;
  delivery.intruder = identify(actual ?? document.documentElement);
  if (delivery.reached === "all") delivery.reached = "begun";
  if (element && guard.box && element.isConnected && isRendered(element)) {
    const box = element.getBoundingClientRect();
    delivery.shifted = !pointer || Math.hypot(box.x - guard.box.x, box.y - guard.box.y) > 2 ||
      contains(element, actual);
  } else delivery.shifted = actual !== null && identify(actual).role === guard.target?.role && guard.target.role !== "";
  return false;
}

function accepts({ input, target, delivery }: Guard, element: Element, actual: Element, event: Event): boolean {
  if (input === "key") return true;
  if (input === "text") {
    return contains(element, actual) || codeBoxes(element as HTMLInputElement).includes(actual as HTMLInputElement);
  }
  if (input === "hover") return contains(element, actual) || belongsTo(element, actual);
  if (!belongsTo(element, actual)) return false;
  // The node may have been recycled for another row since it was checked.
  if (delivery.reached !== "none" && (event.type !== "click" || input !== "click")) return true;
  const now = identify(element);
  return delivery.reached === "none"
    ? now.name === target!.name && now.where === target!.where
    : !now.where.startsWith("row ") || now.where === target!.where;
}
