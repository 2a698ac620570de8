// Role, name and row or region: what tells an element from the one that a framework may recycle its node into.

import { quote, shorten } from "../base/text.ts";
import type { Identity } from "../snapshot/tree.ts";
import { allElements, closest, isUnreadable, lineage, parentOf } from "./flat_tree.ts";
import { hintOf, leadingText, nameOf, tidy } from "./labels.ts";
import { perCall } from "./memo.ts";
import { findElement, idOf } from "./registry.ts";
import { isRelay } from "./relays.ts";
import { CONTROL_ROLES, hasAuthorName, roleOf } from "./roles.ts";
import { scrollDirections } from "./scrolling.ts";
import { isRendered } from "./visibility.ts";

export const ROW = 'tr, li, article, [role="row"], [role="listitem"]';
const REGION =
  'dialog, form, section, fieldset, aside, [role$="dialog"], [role="region"], [role="group"], [role="tabpanel"]';
const FIELD = "input, select, textarea, [contenteditable]";
const MAX_ROW_DEPTH = 8;
/** Clocks and ages change while the row stays the same. */
export const TIMES =
  /\b\d{1,2}:\d\d:\d\d\b|\b\d+ ?(s|m|h|secs?|seconds?|mins?|minutes?|hours?) ago\b|\d+ ?(秒|分|時間)前/g;

export type Check =
  | { found: "same" | "replaced"; identity: Identity }
  | { found: "changed"; identity: Identity }
  | { found: "nothing" };

const labelOf = perCall((element: Element): string => {
  const role = roleOf(element);
  // A list's name may include its choice, which is no part of what it is.
  if (role === "combobox") return nameOf(element).replace(leadingText(element), "").trim();
  if (CONTROL_ROLES.has(role) || role === "iframe" || scrollDirections(element).length > 0) return nameOf(element);
  return nameOf(element) || shorten(leadingText(element), 80) || hintOf(element);
});

export function identify(element: Element): Identity {
  const row = rowOf(element);
  const href = realHref(element);
  const where = `${row ?? `${regionOf(element)} ${captionOf(element)}`.trim()}${href ? ` to ${href}` : ""}`.trim();
  const identity: Identity = { id: idOf(element), role: roleOf(element), name: labelOf(element), where };
  if (!identity.name && CONTROL_ROLES.has(identity.role)) identity.hint = hintOf(element);
  if (!row && /\d/.test(identity.name) && !hasLookalike(element) && !hasLookalike(element.parentElement)) {
    identity.lone = true;
  }
  return identity;
}

/**
 * Finds what became of an element. `unique` says that nothing else had its description, so that a single
 * element that has it now is its replacement. Reading needs no equal name: a changed text is what gets read.
 */
export function check({ was, unique, reading }: { was: Identity; unique: boolean; reading: boolean }): Check {
  const element = findElement(was.id);
  const now = element && identify(element);
  if (now && now.role === was.role && (reading || now.name === was.name) && isInSamePlace(element, now, was)) {
    return { found: "same", identity: now };
  }
  if (unique) {
    const matches = allElements().filter((other) =>
      roleOf(other) === was.role && labelOf(other) === was.name && isRendered(other)
    )
      .map(identify).filter(({ where }) => where === was.where);
    if (matches.length === 1) return { found: "replaced", identity: matches[0] };
  }
  return now ? { found: "changed", identity: now } : { found: "nothing" };
}

/** A row is known by its like next to it, so the last one left of a list needs a second look. */
function isInSamePlace(element: Element, now: Identity, was: Identity): boolean {
  if (now.where === was.where) return true;
  return !now.where.startsWith("row ") &&
    [...lineage(element)].slice(0, MAX_ROW_DEPTH).some((row) => describeRow(row, element) === was.where);
}

function realHref(element: Element): string | undefined {
  const href = element.localName === "a" ? element.getAttribute("href") : undefined;
  return href && !/^(#!?$|javascript:)/.test(href) ? href : undefined;
}

function describeRow(row: Element, element: Element): string {
  let text = leadingText(row).replace(TIMES, "…");
  // A row of fields is told from the next by what they hold; but filling a field must not change its own row.
  if (!element.matches(FIELD)) text += fieldValues(row);
  return `row ${quote(text)}`;
}

/** Only where nothing else tells the rows apart. The values go in as a checksum, since they may be secret. */
const fieldValues = perCall((row: Element): string => {
  if (!neighbours(row).some((other) => leadingText(other) === leadingText(row))) return "";
  let sum = 0;
  for (const { value } of row.querySelectorAll("input")) {
    for (const char of `${value}\n`) sum = (sum * 31 + char.codePointAt(0)!) % 9973;
  }
  return sum ? ` #${sum}` : "";
});

function rowOf(element: Element): string | undefined {
  // What stands around an editor is its own text, drawn anew at each key.
  if (
    isRelay(element) || element.matches("[contenteditable][aria-multiline=true]:not([aria-label], [aria-labelledby])")
  ) return undefined;
  const link = realHref(element) !== undefined;
  // A link has its address and a labelled field its label; they need a row only when the next row has their like.
  const needsTwin = link || (element.matches(FIELD) && labelOf(element) !== "");
  let row: Element | null = element;
  for (let depth = 0; row && row !== document.body && depth < MAX_ROW_DEPTH; row = parentOf(row), depth++) {
    const declared = row.matches(ROW);
    if (link && !declared) continue;
    const isRow = (declared && !needsTwin && leadingText(row).length < 300) ||
      (row !== element && hasTwin(row, element) && (declared || !isPane(row)));
    if (isRow && (leadingText(row) !== leadingText(element) || row.querySelector("input"))) {
      return describeRow(row, element);
    }
    if (link) return undefined;
  }
  return link ? undefined : textBeforeRepeated(element);
}

/** Columns of a layout look alike too, but none is ever recycled as another. */
function isPane(element: Element): boolean {
  return element.getBoundingClientRect().height >= Math.max(400, 0.8 * innerHeight);
}

function neighbours(element: Element): Element[] {
  return [element.previousElementSibling, element.nextElementSibling].filter((other): other is Element =>
    !isUnreadable(other) && other?.localName === element.localName
  );
}

function hasLookalike(element: Element | null): boolean {
  return element !== null && neighbours(element).some((other) => other.className === element.className);
}

/** The address comes first, because it costs far less than a name. */
function isLike(other: Element, element: Element): boolean {
  return realHref(other) === realHref(element) && labelOf(other) === labelOf(element);
}

const firstByTag = perCall((_row: Element) => new Map<string, Element[]>());

function hasTwin(row: Element, element: Element): boolean {
  const tag = element.localName;
  return neighbours(row).some((other) => {
    const byTag = firstByTag(other);
    if (!byTag.has(tag)) {
      const alike = other.shadowRoot?.querySelectorAll(tag) ?? other.getElementsByTagName(tag);
      const first: Element[] = [];
      for (let next; first.length < 16 && (next = alike[first.length]);) first.push(next);
      byTag.set(tag, first);
    }
    return byTag.get(tag)!.some((candidate) => isLike(candidate, element));
  });
}

/** A grid may list "Ada [Delete] Bo [Delete]" with no element around each row. */
function textBeforeRepeated(element: Element): string | undefined {
  const isTwin = (node: Node): boolean =>
    node instanceof Element && node.localName === element.localName && isLike(node, element);
  const stretch = (step: "previousSibling" | "nextSibling"): { text: string; twin: boolean } => {
    let text = "";
    for (let node = element[step], seen = 0; node && seen < 16; node = node[step], seen++) {
      if (isTwin(node)) return { text, twin: true };
      text += `${isUnreadable(node) ? "" : node instanceof Element ? leadingText(node) : node.textContent?.trim()} `;
    }
    return { text, twin: false };
  };
  const [before, after] = [stretch("previousSibling"), stretch("nextSibling")];
  return before.twin || after.twin ? `row ${quote(before.text.trim() || after.text.trim(), 300)}` : undefined;
}

/** A list of one has no second row to be known by; but "Ada [Ban]" is still not "Bo [Ban]". Counts may change. */
function captionOf(element: Element): string {
  const parent = parentOf(element);
  if (
    !parent || parent === document.body || roleOf(element) !== "button" || parent.matches(REGION) ||
    parent.querySelector(FIELD)
  ) return "";
  const before = element.previousElementSibling;
  const isCaption = before !== null && !isUnreadable(before) && roleOf(before) === "" &&
    !before.querySelector("button, a, [role]");
  const text = isCaption
    ? leadingText(before)
    : element.previousSibling instanceof Text
    ? tidy(element.previousSibling.data)
    : "";
  return text && text.length <= 60 && parent.childElementCount <= 4 ? `after ${quote(text.replace(/\d+/g, "#"))}` : "";
}

const describeRegion = perCall((region: Element): string => {
  const role = roleOf(region) || "section";
  // One dialog asks "Delete Ada?" and later "Delete Bo?", with the same title and buttons.
  if (role.endsWith("dialog") && !region.querySelector(FIELD)) {
    return `${role} ${quote(leadingText(region).replace(TIMES, "…"))}`;
  }
  const heading = region.querySelector("h1, h2, h3, h4, legend");
  const name = hasAuthorName(region) ? nameOf(region) : heading ? leadingText(heading) : "";
  // A count in brackets changes while the region stays the same.
  return name && `${role} ${quote(name.replace(/ ?\(\d+\)/, ""))}`;
});

function regionOf(element: Element): string {
  const region = closest(parentOf(element), (outer) => outer.matches(REGION) && describeRegion(outer) !== "");
  return region ? describeRegion(region) : "";
}
