// Accessible names, by the accname specification and HTML-AAM. Step numbers are accname 1.2's.

import { isSecretField } from "./secrets.ts";
import { childrenOf, referenced } from "./flat_tree.ts";
import { generatedText } from "./generated_text.ts";
import { perCall } from "./memo.ts";
import { NAMED_BY_CONTENT, RANGE_ROLES, roleOf } from "./roles.ts";
import { styleOf } from "./style.ts";
import { isRendered, shownChildren } from "./visibility.ts";

interface Walk {
  root: Element;
  visited: Set<Element>;
  /** Inside an aria-labelledby reference, which is not followed twice. */
  referenced?: boolean;
  /** The referenced element is hidden, so its hidden content counts. */
  hidden?: boolean;
}

/** A submenu or a nested group is not part of the name of the item that holds it. */
const NOT_IN_NAMES = new Set(["menu", "tree", "dialog", "tabpanel"]);

/** `element.labels` searches the whole document each time. */
const labelsIn = perCall((root: Node) => {
  const labels = new Map<Element | null, HTMLLabelElement[]>();
  for (const label of (root as ParentNode).querySelectorAll("label")) {
    labels.set(label.control, [...labels.get(label.control) ?? [], label]);
  }
  return labels;
});

export function labelsOf(element: Element): HTMLLabelElement[] {
  return "labels" in element ? labelsIn(element.getRootNode()).get(element) ?? [] : [];
}

/** The name as specified: inside it, only ASCII white space collapses. */
export function accessibleName(element: Element): string {
  const walk: Walk = { root: element, visited: new Set() };
  return textOf(element, walk, false).replace(/[ \t\n\r\f]+/g, " ").trim();
}

function isBlank(text: string): boolean {
  return !/[^ \t\n\r\f]/.test(text);
}

function textOf(element: Element, walk: Walk, nested: boolean): string {
  // 2B
  if (!walk.referenced) {
    const text = referenced(element, "aria-labelledby").map((label) => {
      walk.visited.add(label);
      return textOf(label, { ...walk, visited: new Set([label]), referenced: true, hidden: isHidden(label) }, true);
    }).join(" ");
    if (!isBlank(text)) return text;
  }
  walk.visited.add(element);
  const role = roleOf(element);
  // 2C
  if (nested && element !== walk.root) {
    const value = embeddedValue(element, role);
    if (value !== undefined) return value;
  }
  // 2D
  const label = element.getAttribute("aria-label") ?? "";
  if (!isBlank(label) && element.localName !== "slot") return label;
  // 2E
  const native = hostLanguageName(element, role, walk);
  if (!isBlank(native)) return native;
  // 2F
  const content = nested || NAMED_BY_CONTENT.has(role) ? contentOf(element, walk) : "";
  if (!isBlank(content)) return content;
  // 2I
  const tooltip = nested && !role && !walk.referenced && element.localName === "img"
    ? ""
    : element.getAttribute("title");
  return tooltip || element.getAttribute("placeholder") || element.getAttribute("aria-placeholder") || content;
}

function isHidden(element: Element): boolean {
  return !isRendered(element) || element.closest('[aria-hidden="true"]') !== null;
}

function embeddedValue(element: Element, role: string): string | undefined {
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map(({ label }) => label).join(" ");
  const value = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement
    ? element.value
    : undefined;
  if (RANGE_ROLES.has(role)) {
    return element.getAttribute("aria-valuetext") ?? element.getAttribute("aria-valuenow") ?? value;
  }
  if (role === "textbox" || role === "searchbox" || role === "combobox") {
    return isSecretField(element) ? "" : value ?? element.textContent ?? "";
  }
  if (role !== "listbox") return undefined;
  return [...element.querySelectorAll('[aria-selected="true"]')].map(({ textContent }) => textContent).join(" ");
}

function hostLanguageName(element: Element, role: string, walk: Walk): string {
  const from = (source: Element | null): string =>
    source && !walk.visited.has(source) ? textOf(source, { ...walk, hidden: !isRendered(source) }, true) : "";
  const labelled = labelsOf(element).map(from).join(" ");
  if (!isBlank(labelled)) return labelled;
  switch (element.localName) {
    case "input":
      return buttonInputName(element as HTMLInputElement);
    case "img":
    case "area":
      return role ? element.getAttribute("alt") ?? "" : "";
    case "fieldset":
      return from(element.querySelector(":scope > legend"));
    case "table":
      return from(element.querySelector(":scope > caption"));
    case "option":
    case "optgroup":
      return (element as HTMLOptionElement).label;
    default:
      return element instanceof SVGElement ? element.querySelector(":scope > title")?.textContent ?? "" : "";
  }
}

function buttonInputName(input: HTMLInputElement): string {
  const value = input.getAttribute("value");
  switch (input.type) {
    case "button":
      return value ?? "";
    case "submit":
      return value ?? "Submit";
    case "reset":
      return value ?? "Reset";
    case "image":
      return input.alt || value || input.title || "Submit";
    case "file":
      return input.title || (input.multiple ? "Choose Files" : "Choose File");
    default:
      return "";
  }
}

function contentOf(element: Element, walk: Walk): string {
  const style = styleOf(element);
  const shows = walk.hidden || style.visibility === "visible";
  const children = [...walk.hidden ? childrenOf(element) : shownChildren(element), ...referenced(element, "aria-owns")];
  let text = "";
  for (const child of children) {
    if (child instanceof Text) text += shows ? transformed(child.data, style.live.textTransform) : "";
    else if (child instanceof Element && !walk.visited.has(child)) text += childText(child, walk);
  }
  return generatedText(element, "::before") + text + generatedText(element, "::after");
}

function childText(child: Element, walk: Walk): string {
  const tag = child.localName;
  if (tag === "br") return " ";
  if (tag === "script" || tag === "style") return "";
  const { display, visibility } = styleOf(child);
  if (!walk.hidden && (display === "none" || child.getAttribute("aria-hidden") === "true")) return "";
  const role = roleOf(child);
  if (!walk.referenced && (NOT_IN_NAMES.has(role) || (role === "group" && child.hasAttribute("role")))) return "";
  // Something invisible has no name of its own, but its children may be visible again.
  const text = walk.hidden || visibility === "visible" ? textOf(child, walk, true) : contentOf(child, walk);
  const inline = (display === "inline" || display === "contents") && role !== "img" &&
    !child.hasAttribute("aria-label");
  return inline || (text === "" && display.startsWith("inline")) ? text : ` ${text} `;
}

function transformed(text: string, transform: string): string {
  if (transform === "uppercase") return text.toUpperCase();
  if (transform === "lowercase") return text.toLowerCase();
  return transform === "capitalize"
    ? text.replace(/(?<![\p{L}\p{N}'’])\p{L}/gu, (letter) => letter.toUpperCase())
    : text;
}
