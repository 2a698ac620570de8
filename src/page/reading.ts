// Reads single facts of elements and of the document.

import { MASK } from "../access/mask.ts";
import { isSecretName } from "../access/secret_names.ts";
import { fold, squeeze } from "../base/text.ts";
import { CELL_ROLES } from "../snapshot/tree.ts";
import { intended } from "./aim.ts";
import { notePossibleHost } from "./closed_roots.ts";
import { allElements, childrenOf, closest, parentOf } from "./flat_tree.ts";
import { announceAllFrames } from "./frames.ts";
import { nameOf } from "./labels.ts";
import { elementOf, findElement } from "./registry.ts";
import { roleOf } from "./roles.ts";
import { isSecretField } from "./secrets.ts";
import { checkedState, drawsOnlyPart, rawValue, shownValue, whyDisabled } from "./states.ts";
import { visibleText } from "./text.ts";
import { isRendered, isVisible } from "./visibility.ts";

interface Reading {
  id: number;
  reveal?: boolean;
}

/** A `secret` has no value: it stays in the page. */
export interface Read {
  value?: string | null;
  secret?: true;
  partial?: boolean;
}

const MAX_SPAN = 1000;

function unlessSecret(element: Element, value: string | null | undefined, reveal?: boolean): Read {
  return value && !reveal && holdsSecret(element) ? { secret: true } : { value, partial: drawsOnlyPart(element) };
}

function holdsSecret(element: Element): boolean {
  return isSecretField(element) || (element instanceof HTMLMetaElement && isSecretName(element.name));
}

export function readText({ id, reveal }: Reading): Read {
  const element = elementOf(id);
  return unlessSecret(
    element,
    rawValue(element) ?? (isRendered(element) ? visibleText(element).trimEnd() : element.textContent?.trim()),
    reveal,
  );
}

export function readValue({ id, reveal }: Reading): Read {
  const element = intended(elementOf(id), "edit");
  const hasOwn = element.matches("input:not([type=file]), select, option, button, output");
  return unlessSecret(element, hasOwn ? (element as HTMLInputElement).value : rawValue(element), reveal);
}

export function readAttribute({ id, name, reveal }: Reading & { name: string }): Read {
  const element = elementOf(id);
  const value = element.getAttribute(name);
  if (value && !reveal && isSecretName(name)) return { secret: true };
  return /^(value|content)$/i.test(name) ? unlessSecret(element, value, reveal) : { value };
}

export function readHtml({ id, reveal }: Reading): string {
  const element = elementOf(id);
  if (reveal) return element.innerHTML;
  // The copy lives in a document without a window, so that it loads and runs nothing.
  const copy = document.implementation.createHTMLDocument().importNode(element, true);
  const copies = [copy, ...copy.querySelectorAll("*")];
  [element, ...element.querySelectorAll("*")].forEach((original, index) => {
    const secret = holdsSecret(original);
    if (secret && original.textContent) copies[index].textContent = MASK;
    for (const attribute of copies[index].attributes) {
      if (attribute.value && (isSecretName(attribute.name) || (secret && /^(value|content)$/.test(attribute.name)))) {
        attribute.value = MASK;
      }
    }
  });
  return copy.innerHTML;
}

export function readBox({ id }: Reading): { x: number; y: number; width: number; height: number } {
  const { x, y, width, height } = elementOf(id).getBoundingClientRect();
  return { x, y, width, height };
}

export function readStates({ id }: Reading): { visible: boolean; enabled: boolean; checked?: boolean | "mixed" } {
  const element = elementOf(id);
  return {
    visible: isVisible(element),
    enabled: !whyDisabled(intended(element, "click")),
    checked: checkedState(intended(element, "toggle")),
  };
}

/** Those of the elements that are still rendered. */
export function stillShown({ ids }: { ids: number[] }): number[] {
  return ids.filter((id) => findElement(id) && isRendered(elementOf(id)));
}

/** The cells of a table or grid. A cell that spans several places stands in each. */
export function readTable({ id, reveal }: Reading): { rows: string[][]; hasHeader: boolean } | undefined {
  const isTable = (element: Element): boolean => /^(table|grid|treegrid)$/.test(roleOf(element));
  const inside = allElements(elementOf(id));
  const table = [elementOf(id), ...inside].find(isTable);
  if (!table) return undefined;
  const rowElements = inside.filter((row) =>
    roleOf(row) === "row" && closest(parentOf(row), isTable) === table && isRendered(row)
  );
  const rows: string[][] = rowElements.map(() => []);
  rowElements.forEach((row, top) => {
    let left = 0;
    for (const cell of cellsOf(row)) {
      while (rows[top][left] !== undefined) left++;
      const { rowSpan = 1, colSpan = 1 } = cell as HTMLTableCellElement;
      const fields = [...cell.querySelectorAll("input:not([type=hidden]), select, textarea")].map((field) =>
        roleOf(cell) === "columnheader" ? nameOf(field) : shownValue(field, reveal) ?? checkedState(field) ?? ""
      );
      const text = [visibleText(cell).trim(), ...fields].join(" ").trim();
      for (const spanned of rows.slice(top, rowSpan === 0 ? undefined : top + rowSpan)) {
        for (let across = 0; across < Math.min(colSpan, MAX_SPAN); across++) spanned[left + across] = text;
      }
    }
  });
  const width = rows.reduce((widest, row) => Math.max(widest, row.length), 0);
  const first = rowElements[0];
  const hasHeader = first !== undefined &&
    (first.closest("thead") !== null || cellsOf(first).every((cell) => roleOf(cell).endsWith("header")));
  return { rows: rows.map((row) => Array.from({ length: width }, (_, index) => row[index] ?? "")), hasHeader };
}

function cellsOf(parent: Element): Element[] {
  return childrenOf(parent).flatMap((child) => {
    if (!(child instanceof Element) || !isRendered(child)) return [];
    return CELL_ROLES.has(roleOf(child)) ? child : cellsOf(child);
  });
}

export function showsText({ text }: { text: string }): boolean {
  return searchText({ text }).found;
}

/** Whether the document shows the text, and if not, the lines that come closest. */
export function searchText({ text }: { text: string }): { found: boolean; closest: string[] } {
  announceAllFrames();
  allElements().forEach(notePossibleHost);
  const shown = document.body ? visibleText(document.body) : "";
  const needle = fold(text);
  const lines = shown.split("\n").map(squeeze).filter(Boolean);
  const words = needle.split(" ");
  const score = (line: string): number =>
    line.toLowerCase().includes(needle) ? Infinity : words.filter((word) => line.toLowerCase().includes(word)).length;
  const ranked = lines.map((line) => ({ line, score: score(line) })).sort((a, b) => b.score - a.score);
  return { found: fold(shown).includes(needle), closest: ranked.slice(0, 3).map(({ line }) => line) };
}

export function pageFacts(): {
  title: string;
  url: string;
  readyState: string;
  view: { x: number; y: number; width: number; height: number };
  size: { width: number; height: number };
  pixelRatio: number;
} {
  const { scrollWidth, scrollHeight } = document.documentElement ?? { scrollWidth: 0, scrollHeight: 0 };
  return {
    title: document.title,
    url: location.href,
    readyState: document.readyState,
    view: { x: scrollX, y: scrollY, width: innerWidth, height: innerHeight },
    size: { width: Math.max(scrollWidth, innerWidth), height: Math.max(scrollHeight, innerHeight) },
    pixelRatio: devicePixelRatio,
  };
}
