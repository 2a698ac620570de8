// Listens to the events that tell what an input did. The page cannot see these listeners.

import { focusedElement } from "./flat_tree.ts";
import { guardEvent } from "./guard.ts";
import { isEditable } from "./states.ts";

const INPUT =
  "pointerdown mousedown pointerup mouseup click auxclick dblclick contextmenu keydown keypress keyup beforeinput wheel dragstart drop dragend";
/** Handlers of these run as part of the input that caused them. */
const CONSEQUENCES = "input submit reset";
/** These come with any click, even on a dead button. */
const INCIDENTAL =
  "pointerover pointerout pointermove mouseover mouseout mousemove mouseenter mouseleave focus blur focusin focusout change";
const EFFECTS = "toggle copy cut play pause volumechange fullscreenchange invalid";

export interface Happenings {
  /** State changed in a way that leaves no trace in the DOM. */
  effect: boolean;
  /** The last of `dragstart` and `drop`. */
  drag?: Event;
  /** Fields that the browser's own validation refused. */
  invalid: Element[];
  /** Wall-clock spans in which the page was handling the input. */
  handling: [number, number][];
  /** Events that lead to a new document unless the page cancels them. */
  leaving: Event[];
  /** Scroll positions before the input, since our own scrolling is announced a frame late. */
  scrolled: Map<EventTarget, string>;
}

const inputTypes = new Set(`${INPUT} ${CONSEQUENCES}`.split(" "));
const incidentalTypes = new Set(INCIDENTAL.split(" "));
const effectTypes = new Set(`${EFFECTS} input reset`.split(" "));
let dispatching: Event[] = [];
let happenings: Happenings | undefined;
let lastScroll = -Infinity;
let scrolls = 0;

/** Our own scrolling is noted at once, since its event comes a frame later. */
export function noteScroll(): void {
  scrolls++;
}

/** It stays the same for as long as the same stretch of the page is in view. */
export function stretchInView(): string {
  return `${scrolls} ${innerWidth} ${innerHeight}`;
}

export function scrollPosition({ scrollLeft, scrollTop }: Element): string {
  return `${Math.round(scrollLeft)},${Math.round(scrollTop)}`;
}

export function startHappenings(scrolled: Happenings["scrolled"]): Happenings {
  return happenings = { effect: false, invalid: [], handling: [], leaving: [], scrolled };
}

export function endHappenings(): void {
  happenings = undefined;
}

export function unscrolledFor(): number {
  return performance.now() - lastScroll;
}

/** Mutation observers run right after each listener, while its event is still being dispatched. */
export function causeNow(): "input" | "incidental" | "none" {
  const active = dispatching.filter(({ eventPhase }) => eventPhase !== Event.NONE);
  return active.some(({ type }) => inputTypes.has(type)) ? "input" : active.length > 0 ? "incidental" : "none";
}

function onEvent(event: Event): void {
  if (event.type === "scroll") {
    lastScroll = performance.now();
    noteScroll();
  }
  if (!happenings || dispatching.includes(event)) return;
  if (event.isTrusted && !guardEvent(event)) return;
  const { type } = event;
  const target = event.composedPath()[0] as Element;
  if (inputTypes.has(type) || incidentalTypes.has(type)) {
    dispatching = [...dispatching.filter(({ eventPhase }) => eventPhase !== Event.NONE), event];
    if (inputTypes.has(type)) noteHandling(happenings, event);
  }
  if (event.isTrusted && (type === "dragstart" || type === "drop")) happenings.drag = event;
  if (type === "submit") happenings.leaving.push(event);
  else if (type === "invalid") happenings.invalid.push(target);
  else if (type === "scroll") {
    const scroller = target instanceof Element ? target : document.scrollingElement!;
    // A field scrolls its text back when it loses the focus.
    happenings.effect ||= !(scroller instanceof HTMLInputElement) &&
      happenings.scrolled.get(scroller) !== scrollPosition(scroller);
  } else if (type === "focusin") happenings.effect ||= isEditable(focusedElement());
  happenings.effect ||= event.isTrusted && effectTypes.has(type);
}

function noteHandling({ handling }: Happenings, event: Event): void {
  const span: [number, number] = [Date.now(), Date.now()];
  if (handling.push(span) > 50) handling.shift();
  event.currentTarget!.addEventListener(event.type, () => span[1] = Date.now(), { once: true, passive: true });
}

const listening = new WeakSet<EventTarget>();

/** Many of these events do not leave a shadow root, so each root needs listeners of its own. */
export function listenOn(target: Window | ShadowRoot): void {
  if (listening.has(target)) return;
  listening.add(target);
  const types = target === window
    ? `${INPUT} ${CONSEQUENCES} ${INCIDENTAL} ${EFFECTS}`
    : `${CONSEQUENCES} change ${EFFECTS}`;
  for (const type of `${types} scroll`.split(" ")) {
    target.addEventListener(type, onEvent, { capture: true, passive: type === "wheel" });
  }
  if (target !== window) return;
  const { navigation } = window as { navigation?: EventTarget };
  navigation?.addEventListener("navigate", (event) => happenings?.leaving.push(event));
  navigation?.addEventListener("currententrychange", () => {
    if (happenings) Object.assign(happenings, { effect: true, leaving: [] });
  });
  navigator.clipboard?.addEventListener("clipboardchange", () => happenings && (happenings.effect = true));
}
