// Notes what the person does in this document, for the hub to fetch. The page cannot see these listeners.

import { squeeze } from "../base/text.ts";
import type { Identity } from "../snapshot/tree.ts";
import { isClickable, isControl } from "./clickable.ts";
import { allElements, closest } from "./flat_tree.ts";
import { announceFrame, isFrame } from "./frames.ts";
import { identify } from "./identity.ts";
import { locate, type Locator } from "./locator.ts";
import { forgetCall } from "./memo.ts";
import { isEditingHost } from "./roles.ts";
import { checkedState, isEditable, rawValue } from "./states.ts";

/** The page's own: going to another document, changing this one's address, and showing an alert or a status. */
type PageDeed = "leave" | "move" | "say";

export interface Arrival {
  url: string;
  title: string;
  at: number;
  /** The type of the navigation. */
  how: string;
  referred: boolean;
  userAgent: string;
}

export interface Deed {
  /** Counts up within the document. */
  number: number;
  at: number;
  action: "click" | "dblclick" | "check" | "uncheck" | "fill" | "select" | "upload" | "press" | PageDeed;
  element?: { identity: Identity; locator: Locator };
  values?: string[];
}

/** The hub renews this every second. If it dies, the listeners end by themselves. */
const LEASE_MS = 60_000;
const MESSAGES_EVERY_MS = 250;
const CLICK_SLACK_PX = 6;
const KEYS = /^(Enter|Escape|ArrowUp|ArrowDown)$/;
const TAKES_VALUE = "select, option, input[type=file], input[type=range], input[type=color]";

let listening: AbortController | undefined;
let recording: string | undefined;
let renewedAt = 0;
let messages: string[] = [];
let deeds: Deed[] = [];
let count = 0;
let waiting: ((deeds: Deed[]) => void)[] = [];
/** Described as the button goes down, since many menus change the page before it comes up. */
let pressed: { at: number; x: number; y: number; target: Element; element: Deed["element"] } | undefined;
let enteredAt = -Infinity;

/** Says how the document was reached, and announces every frame: a hidden one may be shown later. */
export function startRecording({ id }: { id: string }): Arrival {
  // A recording whose end did not get here must leave nothing to the next.
  if (id !== recording) stopRecording();
  [recording, renewedAt] = [id, Date.now()];
  if (!listening) listen((listening = new AbortController()).signal);
  allElements().filter(isFrame).forEach(announceFrame);
  const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  return {
    url: location.href,
    title: document.title,
    at: Math.floor(performance.timeOrigin),
    how: navigation?.type,
    referred: document.referrer !== "",
    userAgent: navigator.userAgent,
  };
}

/** Returns what the hub has not fetched yet. */
export function stopRecording(): Deed[] {
  if (listening) noteMessages();
  listening?.abort();
  listening = pressed = undefined;
  for (const answer of waiting.splice(0)) answer([]);
  return deeds.splice(0);
}

/**
 * Waits for deeds after that number. The hub asks ahead, because a page that leaves cannot be asked afterwards.
 * `anew` says that nobody waits for earlier questions any more.
 */
export function nextDeeds({ after, anew }: { after: number; anew: boolean }): Deed[] | Promise<Deed[]> {
  deeds = deeds.filter(({ number }) => number > after);
  if (anew) waiting = [];
  return deeds.length > 0 ? deeds : new Promise((resolve) => waiting.push(resolve));
}

function note(deed: Omit<Deed, "number" | "at">, at = Date.now()): void {
  deeds.push({ ...deed, at, number: ++count });
  waiting.shift()?.([...deeds]);
}

function shownMessages(): string[] {
  return [...document.querySelectorAll<HTMLElement>('[role="alert"], [role="status"]')]
    .flatMap((element) => element.checkVisibility() && squeeze(element.textContent).slice(0, 1000) || []);
}

function noteMessages(): void {
  const now = shownMessages();
  const values = now.filter((text) => !messages.includes(text));
  messages = now;
  if (values.length > 0) note({ action: "say", values }, Date.now() - 1);
}

function describe(element: Element): Deed["element"] {
  return { identity: identify(element), locator: locate(element) };
}

function listen(signal: AbortSignal): void {
  const on = <E extends Event>(
    source: EventTarget | undefined,
    type: string,
    handle: (event: E, target: Element) => void,
  ): void =>
    source?.addEventListener(type, (event) => {
      if (!event.isTrusted) return;
      try {
        handle(event as E, event.composedPath()[0] as Element);
      } finally {
        forgetCall();
      }
    }, { capture: true, passive: true, signal });
  messages = shownMessages();
  const timer = setInterval(
    () => Date.now() - renewedAt > LEASE_MS ? stopRecording() : noteMessages(),
    MESSAGES_EVERY_MS,
  );
  signal.addEventListener("abort", () => clearInterval(timer));
  on(window, "pointerdown", onPointerDown);
  on(window, "pointerup", onPointerUp);
  on(window, "click", onClick);
  on(window, "input", onInput);
  on(window, "keydown", onKeyDown);
  const { navigation } = window as { navigation?: EventTarget };
  on<NavigateEvent>(navigation, "navigate", ({ navigationType, destination }) => {
    if (navigationType !== "traverse" && !destination.sameDocument) note({ action: "leave" });
  });
  on(navigation, "currententrychange", () => note({ action: "move", values: [location.href] }));
}

/** What a click there means. Nothing for a field or its label, whose value is what counts. */
function clickedBy(target: Element): Element | undefined {
  const element = closest(target, (outer) => isControl(outer) || outer.localName === "label" || isClickable(outer)) ??
    target;
  const opensList = element.matches("input[role=combobox], input[readonly]");
  const forValue = (isEditable(element) && !opensList) || element.matches(TAKES_VALUE) ||
    (element as HTMLLabelElement).control;
  return forValue ? undefined : element;
}

function onPointerDown({ button, clientX: x, clientY: y }: PointerEvent, hit: Element): void {
  // What the page says now is the answer to the step before.
  noteMessages();
  const target = button === 0 ? clickedBy(hit) : undefined;
  pressed = target && { at: Date.now(), x, y, target, element: describe(target) };
}

/** No click follows when the press removed its target, or was part of a drag. */
function onPointerUp({ clientX, clientY }: PointerEvent): void {
  const press = pressed;
  if (!press) return;
  if (Math.hypot(clientX - press.x, clientY - press.y) > CLICK_SLACK_PX) return void (pressed = undefined);
  setTimeout(() => {
    if (pressed !== press || press.target.isConnected) return;
    pressed = undefined;
    note({ action: "click", element: press.element }, press.at);
  });
}

function onClick({ detail, timeStamp }: MouseEvent, hit: Element): void {
  const press = detail > 0 ? pressed : undefined;
  pressed = undefined;
  const target = press?.target ?? clickedBy(hit);
  // Enter in a field clicks the form's button.
  if (!target || (detail === 0 && timeStamp - enteredAt < 50)) return;
  const toggles = target.matches("input[type=checkbox], input[type=radio]");
  // Without a press it came by key or through a label, or it ends a drag.
  if (!press && detail > 0 && !toggles && !isControl(target)) return;
  const action = toggles ? checkedState(target) ? "check" : "uncheck" : detail === 2 ? "dblclick" : "click";
  note({ action, element: press?.element ?? describe(target) }, press?.at);
}

function onInput(_event: Event, target: Element): void {
  if (target instanceof HTMLSelectElement) {
    const values = [...target.selectedOptions].map(({ label }) => label);
    note({ action: "select", element: describe(target), values });
  } else if (target instanceof HTMLInputElement && target.type === "file") {
    note({ action: "upload", element: describe(target), values: [...target.files!].map(({ name }) => name) });
  } else if (isEditable(target)) {
    const field = closest(target, isEditingHost) ?? target;
    note({ action: "fill", element: describe(field), values: [rawValue(field) ?? ""] });
  }
}

/** Only the keys that do more than change a value or cause a click. */
function onKeyDown(event: KeyboardEvent, target: Element): void {
  const { key, isComposing, ctrlKey, metaKey } = event;
  if (!KEYS.test(key) || isComposing) return;
  const edits = target.matches("textarea, select") || (target as HTMLElement).isContentEditable;
  const chord = ctrlKey || metaKey;
  if (key === "Enter" && !chord && (edits || target.matches("a[href], button, summary, [type=submit]"))) return;
  if (key.startsWith("Arrow") && (edits || !target.matches("[role], input[type=text], input[type=search]"))) return;
  if (key === "Enter") enteredAt = event.timeStamp;
  note({ action: "press", element: describe(target), values: [chord ? `ControlOrMeta+${key}` : key] });
}
