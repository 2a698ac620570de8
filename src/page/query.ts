// Finds elements by selector, or by what a person would call them.

import { fold } from "../base/text.ts";
import type { Identity } from "../snapshot/tree.ts";
import { notePossibleHost } from "./closed_roots.ts";
import { allElements, shadowOf } from "./flat_tree.ts";
import { announceFrame, isFrame } from "./frames.ts";
import { identify } from "./identity.ts";
import { nameOf, tidy } from "./labels.ts";
import { labelsOf } from "./names.ts";
import { hasAuthorName, roleOf } from "./roles.ts";
import { isRendered, isVisible } from "./visibility.ts";

export type Query =
  | { by: "css" | "xpath"; value: string }
  | {
    by: "role" | "text" | "label" | "placeholder" | "alt" | "title" | "testid";
    value: string;
    name?: string;
    exact?: boolean;
  };

export interface Matches {
  total: number;
  /** How many of them a person can see. Only the first few are looked at. */
  visible: number;
  /** The first few, visible ones before hidden ones. */
  first: (Identity & { visible: boolean; exact: boolean })[];
  invalid?: true;
}

const LISTED = 8;

export function query(wanted: Query): Matches {
  const elements = allElements();
  let matches: Element[];
  try {
    matches = search(wanted, elements);
  } catch (error) {
    if (error instanceof DOMException && error.name === "SyntaxError") {
      return { total: 0, visible: 0, first: [], invalid: true };
    }
    throw error;
  }
  for (const element of elements) {
    if (isFrame(element) && isRendered(element)) announceFrame(element);
    else if (matches.length === 0) notePossibleHost(element);
  }
  const visible: Element[] = [];
  for (const element of matches) {
    if ((isVisible(element) || labelsOf(element).some(isVisible)) && visible.push(element) >= 200) break;
  }
  // "Save" means the button of that name, not "Save as" next to it.
  const exact = new Set(
    "name" in wanted || wanted.by === "text" || wanted.by === "label"
      ? search({ ...wanted, exact: true } as Query, visible)
      : [],
  );
  const first = [...new Set([...exact, ...visible, ...matches.slice(0, LISTED)])].slice(0, LISTED);
  return {
    total: matches.length,
    visible: visible.length,
    first: first.map((element) => ({
      ...identify(element),
      visible: visible.includes(element),
      exact: exact.has(element),
    })),
  };
}

function search(wanted: Query, elements: Element[]): Element[] {
  const { value } = wanted;
  if (wanted.by === "css") {
    return [document, ...elements.flatMap((element) => shadowOf(element) ?? [])].flatMap((
      root,
    ) => [...root.querySelectorAll(value)]);
  }
  if (wanted.by === "xpath") {
    const result = document.evaluate(value, document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
    return Array.from({ length: result.snapshotLength }, (_, index) => result.snapshotItem(index)).filter((node) =>
      node instanceof Element
    );
  }
  const { exact, name } = wanted as { exact?: boolean; name?: string };
  const matches = (text: string | null, sought = value): boolean =>
    text !== null && (exact ? tidy(text) === tidy(sought) : fold(text).includes(fold(sought)));
  switch (wanted.by) {
    case "role":
      return elements.filter((element) =>
        roleOf(element) === value.toLowerCase() && isRendered(element) &&
        (name === undefined || matches(nameOf(element), name))
      );
    case "label":
      return elements.filter((element) =>
        (labelsOf(element).length > 0 || hasAuthorName(element)) && matches(nameOf(element))
      );
    case "testid":
      return elements.filter((element) => element.getAttribute("data-testid") === value);
    case "text": {
      const textOf = (element: Element): string | null =>
        element.matches("input[type=submit], input[type=button]") ? nameOf(element) : element.textContent;
      const holders = new Set(
        elements.filter((element) =>
          !element.matches("html, head, head *, script, style, textarea") && matches(textOf(element))
        ),
      );
      return [...holders].filter((element) =>
        ![...element.children].some((child) =>
          holders.has(child) || (child.localName === "script" && matches(child.textContent))
        )
      );
    }
    default:
      return elements.filter((element) => matches(element.getAttribute(wanted.by)));
  }
}
