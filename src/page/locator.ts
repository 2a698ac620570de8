// How a test can find an element again, each way checked to match nothing else.
// This runs with every action, so it asks the browser's selector engine and gives up on names where they cost much.

import { fold, squeeze } from "../base/text.ts";
import { allElements, closest, isUnreadable, parentOf, shadowOf } from "./flat_tree.ts";
import { nameOf, tidy } from "./labels.ts";
import { accessibleName, labelsOf } from "./names.ts";
import { isLargePage } from "./nearby.ts";
import { findElement } from "./registry.ts";
import { hasAuthorName, roleOf } from "./roles.ts";
import { isSecretField } from "./secrets.ts";
import { isRendered } from "./visibility.ts";

export interface Locator {
  /** One selector for each shadow host on the way, and then the element's own. None if it has gone. */
  css: string[];
  /** Role and name are there when they tell the element from all others, if need be with `within`. */
  role?: string;
  name?: string;
  /** Case and icons must not count in the name. */
  loose?: boolean;
  /** Its row or section: an element around it that matches `css` and holds `text`. */
  within?: { css: string; text: string };
  /** What it holds must not be kept. */
  secret?: boolean;
}

/** The tags on whose role all test tools agree. */
const TAGS: Record<string, string> = {
  button: "button, input:is([type=button], [type=submit], [type=reset], [type=image])",
  checkbox: "input[type=checkbox]",
  combobox: "select, input[list]",
  heading: "h1, h2, h3, h4, h5, h6",
  link: "a[href]",
  listbox: "select",
  radio: "input[type=radio]",
  searchbox: "input[type=search]",
  slider: "input[type=range]",
  spinbutton: "input[type=number]",
  textbox: "textarea, input:is(:not([type]), [type=text], [type=email], [type=tel], [type=url], [type=password])",
};
const CONTAINER = 'tr, li, article, dialog, fieldset, form, section, nav, [role="row"], [role="listitem"]';
const ATTRIBUTES = ["data-testid", "id", "name", "title", "aria-label", "href"];
/** Frameworks number their ids anew at each load, and a query may hold a token. */
const UNSTEADY = /\d{3}|[:«?\n]/;
const MAX_CANDIDATES = 1000;
const MAX_COMPUTED_NAMES = 60;
const MAX_TEXT_CHARS = 80;

/** An element that has gone, as one that is expected to be hidden may have, is known only by what it `was`. */
export function locatorOf({ id, was }: { id?: number; was?: { role: string; name: string } }): Locator | undefined {
  const element = id === undefined ? undefined : findElement(id);
  if (element) return locate(element);
  const known = was?.name && Object.hasOwn(TAGS, was.role);
  return known && twinsOf(document.documentElement, alikeOf(was.role), was.name)?.some(isRendered) === false
    ? { ...was, css: [] }
    : undefined;
}

export function locate(element: Element): Locator {
  return { ...byRole(element), css: selectorsOf(element), secret: isSecretField(element) || undefined };
}

function alikeOf(role: string): string {
  return `[role~="${role}"]${Object.hasOwn(TAGS, role) ? `, ${TAGS[role]}` : ""}`;
}

function byRole(element: Element): Omit<Locator, "css"> | undefined {
  const role = roleOf(element);
  const alike = alikeOf(role);
  const shown = role && element.matches(alike) && isRendered(element) && !element.closest('[aria-hidden="true"]');
  const name = shown ? nameOf(element) : "";
  const twins = name && name.length <= MAX_TEXT_CHARS ? twinsOf(element, alike, name) : undefined;
  if (!twins) return undefined;
  const alone = !twins.some(isRendered);
  const within = alone ? undefined : containerOf(element, twins);
  if (!alone && !within) return undefined;
  return { role, name, loose: isSpelledOtherwise(element, name) || undefined, within };
}

/** Tools differ on the characters of icon fonts, and on capitals that a style sheet makes. */
function isSpelledOtherwise(element: Element, name: string): boolean {
  const written = squeeze([element, ...labelsOf(element)].map(({ textContent }) => textContent).join(" "));
  return name !== squeeze(accessibleName(element)) || (!written.includes(name) && fold(written).includes(fold(name)));
}

/** The other elements of that role and name. Nothing comes back when there are too many to check. */
function twinsOf(element: Element, alike: string, name: string): Element[] | undefined {
  // This stops at the limit, where a query would go through the whole page.
  if (document.getElementsByTagName(element.localName)[MAX_CANDIDATES]) return undefined;
  const shadows = isLargePage() ? [] : allElements().flatMap((host) => shadowOf(host) ?? []);
  const roots = new Set([document, element.getRootNode() as ParentNode, ...shadows]);
  const lists = [...roots].map((root) => root.querySelectorAll(alike));
  if (lists.some(({ length }) => length > MAX_CANDIDATES)) return undefined;
  const twins: Element[] = [];
  const sought = name.toLowerCase();
  let computed = 0;
  for (const other of lists.flatMap((list) => [...list])) {
    if (other === element || isUnreadable(other)) continue;
    const text = plainName(other);
    if (text ? text.toLowerCase() !== sought : !isRendered(other)) continue;
    if (!text && ++computed > MAX_COMPUTED_NAMES) return undefined;
    if (text || nameOf(other).toLowerCase() === sought) twins.push(other);
  }
  return twins;
}

/** Most links and buttons are named by their text, which costs far less to read than a name does to compute. */
function plainName(element: Element): string | undefined {
  const plain = /^(a|button)$/.test(element.localName) && !hasAuthorName(element) &&
    (element.childElementCount === 0 || !element.querySelector(":not(span, b, i, em, strong, code), [aria-hidden]"));
  return plain ? tidy(element.textContent) : undefined;
}

function containerOf(element: Element, twins: Element[]): Locator["within"] {
  const container = closest(parentOf(element), (outer) => outer.matches(CONTAINER));
  if (!container) return undefined;
  const role = container.getAttribute("role");
  const css = role === "row" || role === "listitem" ? `[role="${role}"]` : container.localName;
  const others = twins.map((twin) => squeeze(outermost(twin, css)?.textContent ?? "").toLowerCase());
  const walker = document.createTreeWalker(container, NodeFilter.SHOW_TEXT);
  for (let tries = 0; tries < 6 && walker.nextNode();) {
    const text = squeeze(walker.currentNode.textContent!);
    if (!text || walker.currentNode.parentElement?.closest("script, style, textarea")) continue;
    const sought = text.toLowerCase();
    const shared = others.some((other, index) => other.includes(sought) && isRendered(twins[index]));
    if (text.length <= MAX_TEXT_CHARS && !shared) return { css, text };
    tries++;
  }
}

/** It holds the text of all that match within it. */
function outermost(element: Element, css: string): Element | undefined {
  const found = element.parentElement?.closest(css);
  const from = found ?? (element.getRootNode() as ShadowRoot).host;
  return (from && outermost(from, css)) ?? found ?? undefined;
}

function selectorsOf(element: Element): string[] {
  const root = element.getRootNode() as Document | ShadowRoot;
  return [...root instanceof ShadowRoot ? selectorsOf(root.host) : [], selectorIn(root, element)];
}

function selectorIn(root: Document | ShadowRoot, element: Element): string {
  if (element === document.body || element === document.documentElement) return element.localName;
  const tag = CSS.escape(element.localName);
  for (const attribute of isUnreadable(element) ? [] : ATTRIBUTES) {
    const value = element.getAttribute(attribute);
    if (!value || value.length > MAX_TEXT_CHARS || UNSTEADY.test(value)) continue;
    const selector = attribute === "id"
      ? `#${CSS.escape(value)}`
      : `${tag}[${attribute}="${value.replace(/["\\]/g, "\\$&")}"]`;
    if (root.querySelectorAll(selector).length === 1) return selector;
  }
  // A form's fields may hide its properties.
  const read = (node: Element, link: string): Element | null => Reflect.get(Element.prototype, link, node);
  const count = (link: string, enough = Infinity): number => {
    let found = 0;
    for (let other = read(element, link); other && found < enough; other = read(other, link)) {
      if (other.localName === element.localName) found++;
    }
    return found;
  };
  const before = count("previousElementSibling");
  const own = before > 0 || count("nextElementSibling", 1) > 0 ? `${tag}:nth-of-type(${before + 1})` : tag;
  const parent = read(element, "parentElement");
  if (parent) return `${selectorIn(root, parent)} > ${own}`;
  return root.querySelectorAll(own).length === 1 ? own : `:host > ${own}`;
}
