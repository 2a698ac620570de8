// What the hub asks of each document before and after an input.

import type { Verdict } from "../base/rhythm.ts";
import type { Identity } from "../snapshot/tree.ts";
import { aimedElement } from "./aim.ts";
import { endLog, judgeChanges, quietFor, recentlyChanged, startLog } from "./changes.ts";
import { endHappenings, type Happenings, scrollPosition, startHappenings } from "./events.ts";
import { contains, focusedElement, lineage } from "./flat_tree.ts";
import { armGuard, type Delivery, disarmGuard, type GuardOrder } from "./guard.ts";
import { identify } from "./identity.ts";
import { leadingText } from "./labels.ts";
import { forgetCall } from "./memo.ts";
import { isRevealing, runningAnimations } from "./motion.ts";
import { pageScroller } from "./scrolling.ts";
import { isEditable } from "./states.ts";
import { isVisible } from "./visibility.ts";

const BUSY =
  '[aria-busy="true"], progress:indeterminate, [role="progressbar"]:not([aria-valuenow]), [class*="spinner" i], [class*="skeleton" i]';
const BUSY_TEXT =
  /^(\p{L}+ing\b.{0,30}(\.\.\.|…)|loading|please wait.{0,20}|.{0,12}(読み込み|処理|保存|送信|検索)中.{0,3})$/iu;

export interface Activity {
  verdict: Verdict;
  quietMs: number;
  /** The page shows that it is loading, or is still sliding something in or out. */
  busy: boolean;
  /** A new document is about to be requested. */
  leaving: boolean;
  handling: [number, number][];
  drag?: "started" | "dropped";
  invalid: { identity: Identity; message: string }[];
  /** Given once, by the first look after the input. */
  delivery?: Delivery;
}

let action:
  | { happenings: Happenings; whole?: boolean; caret?: string; focused: Element | null; clicked?: Element }
  | undefined;

function caret(): string {
  const field = focusedElement() as HTMLInputElement | null;
  const selection = getSelection();
  return [
    field?.selectionStart,
    field?.selectionEnd,
    selection?.anchorOffset,
    selection?.focusOffset,
    String(selection).length,
  ].join();
}

/** `whole` says that the document itself is new, so that all of it counts as changed. */
export function beginAction({ guard, whole }: { guard?: GuardOrder; whole?: boolean }): void {
  const scrollers = [pageScroller(), ...lineage(aimedElement() ?? null)];
  const happenings = startHappenings(new Map(scrollers.map((element) => [element, scrollPosition(element)])));
  action = {
    happenings,
    whole,
    focused: focusedElement(),
    caret: guard?.input === "key" ? caret() : undefined,
    clicked: guard?.input === "click" && guard.target ? aimedElement() : undefined,
  };
  endLog();
  startLog(action.clicked);
  if (guard) armGuard(guard);
}

export function endAction(): void {
  disarmGuard();
  endHappenings();
  endLog();
  action = undefined;
}

/** Lets the tasks that are already queued run. Unlike a timer, this is not slowed in a hidden tab. */
function nextTask(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resolve) => port1.onmessage = resolve).finally(() => port1.close());
}

export async function lookAtAction(): Promise<Activity> {
  const delivery = disarmGuard();
  await nextTask();
  await nextTask();
  forgetCall();
  const changed = recentlyChanged();
  const aimed = aimedElement();
  const happenings = action?.happenings;
  const drag = happenings?.drag;
  return {
    delivery,
    verdict: hadTracelessEffect() ? "effect" : judgeChanges(),
    quietMs: quietFor(),
    busy: changed.some(showsLoading) || (action?.whole === true && looksUnfinished()) ||
      runningAnimations().some((animation) =>
        animation.endsIn < 1000 && isRevealing(animation) && !(aimed && contains(aimed, animation.target)) &&
        changed.some((element) => contains(element, animation.target))
      ),
    leaving: happenings?.leaving.some(leadsAway) ?? false,
    drag: drag?.type === "drop" ? "dropped" : drag && !drag.defaultPrevented ? "started" : undefined,
    handling: happenings?.handling ?? [],
    invalid: (happenings?.invalid ?? []).slice(0, 5).map((field) => ({
      identity: identify(field),
      message: (field as HTMLInputElement).validationMessage,
    })),
  };
}

function hadTracelessEffect(): boolean {
  if (!action) return false;
  const focused = focusedElement();
  if (action.happenings.effect) return true;
  if (action.caret !== undefined) return focused !== action.focused || caret() !== action.caret;
  // A field that already had the focus was still clicked to good effect, and a list opens outside the DOM.
  return action.clicked === focused && (isEditable(focused) || focused instanceof HTMLSelectElement);
}

function showsLoading(element: Element): boolean {
  const sign = element.matches(BUSY) ? element : element.querySelector(BUSY);
  return sign ? isVisible(sign) : BUSY_TEXT.test(leadingText(element)) && isVisible(element);
}

/** A page that shows nothing, or only that it is loading, is still being built by its scripts. */
function looksUnfinished(): boolean {
  const { body } = document;
  if (!body || document.scripts.length === 0) return false;
  const text = leadingText(body);
  return BUSY_TEXT.test(text) ||
    (text === "" && !body.querySelector("img, canvas, svg, video, iframe, input, textarea, select, [contenteditable]"));
}

function leadsAway(event: Event): boolean {
  if (event.defaultPrevented) return false;
  if (event instanceof SubmitEvent) {
    const form = event.target as Element;
    return event.isTrusted && form.getAttribute("method")?.toLowerCase() !== "dialog" && !form.getAttribute("target");
  }
  const { destination, downloadRequest } = event as unknown as {
    destination: { sameDocument: boolean };
    downloadRequest: string | null;
  };
  return !destination.sameDocument || downloadRequest !== null;
}
