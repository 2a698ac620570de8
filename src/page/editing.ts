// The page's side of entering text: focus and select before, read back after. The text itself comes as real input.

import { MASK } from "../access/mask.ts";
import { compareRichText, compareText, type Outcome } from "./read_back.ts";
import type { Identity } from "../snapshot/tree.ts";
import { focusedElement } from "./flat_tree.ts";
import { announceFrame, isFrame } from "./frames.ts";
import { guardEvent } from "./guard.ts";
import { identify } from "./identity.ts";
import { elementOf } from "./registry.ts";
import { isRelay } from "./relays.ts";
import { codeBoxes, isSecretField } from "./secrets.ts";
import { hasFocusWithin, PICKED_TYPES, rawValue } from "./states.ts";

export interface FieldFacts {
  /** `picked` fields, such as dates, take a value in a fixed format. `boxes` take a character each.
   * An `editor` or a `terminal` draws its text outside the field, where it cannot be read back. */
  kind: "line" | "lines" | "rich" | "picked" | "boxes" | "editor" | "terminal";
  secret: boolean;
  empty: boolean;
  /** Why the text cannot go in. Known before anything is touched. */
  refusal?: string;
}

const FORMATS: Record<string, string> = {
  date: "2027-01-31",
  time: "13:45",
  "datetime-local": "2027-01-31T13:45",
  month: "2027-01",
  week: "2027-W05",
  color: "#336699",
  range: "a number",
  number: "a number such as -1.5",
};

/** The value before the edit, kept here because it may be secret. */
let before = "";

function boxesFrom(field: Element): HTMLInputElement[] {
  const boxes = codeBoxes(field as HTMLInputElement);
  return boxes.slice(boxes.indexOf(field as HTMLInputElement));
}

export function inspectField({ id, text, append }: { id: number; text: string; append: boolean }): FieldFacts {
  const field = elementOf(id);
  const input = field instanceof HTMLInputElement ? field : undefined;
  const boxes = text.length > 1 ? boxesFrom(field) : [];
  const kind = boxes.length > 1
    ? "boxes"
    : isRelay(field)
    ? field.closest(".xterm, .terminal") ? "terminal" : "editor"
    : input
    ? PICKED_TYPES.test(input.type) ? "picked" : "line"
    : field instanceof HTMLTextAreaElement
    ? "lines"
    : "rich";
  before = append && kind !== "boxes" && kind !== "picked" ? rawValue(field) ?? "" : "";
  const limit = kind === "boxes" ? boxes.length : (field as HTMLInputElement).maxLength ?? -1;
  let refusal: string | undefined;
  if (input && /[\r\n]/.test(text)) refusal = "holds one line, and the text has several";
  else if (kind === "terminal" && /[\r\n]/.test(text)) {
    refusal = "is a terminal, where a line break would run the line (use `press Enter`)";
  } else if (limit >= 0 && before.length + text.length > limit) {
    refusal = `takes at most ${limit} characters, and the text would make ${before.length + text.length}`;
  } else if (input && FORMATS[input.type] && !append && !wouldAccept(input, text)) {
    const scale = `a number from ${input.min || 0} to ${input.max || 100}, in steps of ${input.step || 1}`;
    refusal = `takes ${input.type === "range" ? scale : FORMATS[input.type].replace(/^[\d#]/, "a value like $&")}`;
  }
  return { kind, refusal, secret: isSecretField(field), empty: kind !== "editor" && !rawValue(field) };
}

/** A detached copy shows what the browser would make of the value. */
function wouldAccept(input: HTMLInputElement, text: string): boolean {
  const copy = input.cloneNode() as HTMLInputElement;
  copy.value = text;
  return input.type === "range"
    ? text.trim() !== "" && Number(copy.value) === Number(text)
    : copy.value.toLowerCase() === text.toLowerCase().replace(/(:\d\d):00$/, input.type === "time" ? "$&" : "$1");
}

/** Returns whether the element, or something inside it, took the focus. */
export function focus({ id }: { id: number }): boolean {
  const element = elementOf(id) as HTMLElement;
  element.focus({ preventScroll: true });
  return hasFocusWithin(element);
}

/** Selects all that the field holds, or puts the caret at its end. Returns false where only the End key can. */
export function placeCaret({ id, append }: { id: number; append: boolean }): boolean {
  const field = elementOf(id);
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) {
    if (!append) field.select();
    else if (field.selectionStart === null) return false;
    else field.setSelectionRange(field.value.length, field.value.length);
    return true;
  }
  getSelection()?.selectAllChildren(field);
  if (append) getSelection()?.collapseToEnd();
  return true;
}

/** The editing command fires no event that could be held back, so the guard is asked first. */
export function insertText({ text }: { text: string }): void {
  if (guardEvent(new Event("beforeinput"))) document.execCommand("insertText", false, text);
}

/** An editor takes a paste as it is, and the person's clipboard is not touched. Returns whether the page took it. */
export function paste({ text }: { text: string }): boolean {
  const event = new ClipboardEvent("paste", {
    clipboardData: new DataTransfer(),
    bubbles: true,
    cancelable: true,
    composed: true,
  });
  event.clipboardData?.setData("text/plain", text);
  return guardEvent(new Event("beforeinput")) && focusedElement()?.dispatchEvent(event) === false;
}

export function nextBox({ id, index }: { id: number; index: number }): void {
  const box = boxesFrom(elementOf(id))[index];
  box.focus({ preventScroll: true });
  box.select();
}

/** No keys spell a date in every locale, so it is set, with the events that a picker would fire. */
export function setPicked({ id, text }: { id: number; text: string }): void {
  const input = elementOf(id) as HTMLInputElement;
  input.value = text;
  announceChange(input);
}

export function announceChange(field: Element): void {
  field.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  field.dispatchEvent(new Event("change", { bubbles: true }));
}

export function readBack(
  { id, text, boxes }: { id: number; text: string; boxes: boolean },
): { outcome: Outcome; value: string; unfocused: boolean } {
  const field = elementOf(id);
  const value = boxes ? boxesFrom(field).map((box) => box.value).join("") : rawValue(field) ?? "";
  const outcome = (field as HTMLElement).isContentEditable
    ? compareRichText(before + text, value, field.scrollHeight)
    : compareText(before + text, value);
  return { outcome, unfocused: document.hidden, value: value && isSecretField(field) ? MASK : value };
}

/** What has the focus here. When that is a frame, the answer lies inside it. */
export function focused(): { identity: Identity; frame?: number; secret: boolean; page: boolean } {
  const element = focusedElement() ?? document.documentElement;
  return {
    identity: identify(element),
    frame: isFrame(element) ? announceFrame(element) : undefined,
    secret: isSecretField(element),
    page: element === document.body || element === document.documentElement,
  };
}
