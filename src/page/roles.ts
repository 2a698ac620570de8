// Roles, by WAI-ARIA and HTML-AAM. An empty role is "generic" or "none".

import { closest, parentOf } from "./flat_tree.ts";

function words(list: string): ReadonlySet<string> {
  return new Set(list.split(/\s+/));
}

export const CONTROL_ROLES = words(`button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio option
  radio searchbox slider spinbutton switch tab textbox treeitem`);

export const NAMED_BY_CONTENT = words(`button cell checkbox columnheader gridcell heading link menuitem menuitemcheckbox
  menuitemradio option radio row rowheader switch tab tooltip treeitem`);

export const RANGE_ROLES = words("meter progressbar scrollbar slider spinbutton");

const OTHER_ROLES = words(
  `alert alertdialog application article banner blockquote caption code complementary contentinfo
  definition deletion dialog directory document emphasis feed figure form generic grid group img insertion list listitem
  log main mark marquee math menu menubar navigation note paragraph radiogroup region rowgroup search separator status
  strong subscript superscript table tablist tabpanel term time timer toolbar tree treegrid`,
);

const SYNONYMS = new Map([["image", "img"], ["presentation", "none"], ["none", "none"]]);
const DOCUMENT_LINKS = /^doc-(backlink|biblioref|glossref|noteref)$/;

// deno-fmt-ignore
const BY_TAG = new Map(Object.entries({
  article: "article", aside: "complementary", blockquote: "blockquote", button: "button", dialog: "dialog",
  details: "group", fieldset: "group", figure: "figure", form: "form", frame: "iframe", h1: "heading", h2: "heading",
  h3: "heading", h4: "heading", h5: "heading", h6: "heading", hr: "separator", iframe: "iframe", main: "main",
  math: "math", menu: "list", meter: "meter", nav: "navigation", ol: "list", optgroup: "group", option: "option",
  output: "status", progress: "progressbar", search: "search", table: "table", textarea: "textbox", ul: "list",
  video: "video", audio: "audio", canvas: "canvas",
}));

// deno-fmt-ignore
const BY_INPUT_TYPE = new Map(Object.entries({
  button: "button", checkbox: "checkbox", file: "button", hidden: "", image: "button", number: "spinbutton",
  radio: "radio", range: "slider", reset: "button", search: "searchbox", submit: "button",
}));

export function roleOf(element: Element): string {
  const explicit = explicitRole(element);
  if (!explicit) return implicitRole(element);
  if (explicit === "generic") return "";
  if (explicit !== "none") return explicit;
  // ARIA ignores "none" on what can be focused or is labelled.
  return (element as HTMLElement).tabIndex >= 0 || hasAuthorName(element) ? implicitRole(element) : "";
}

function explicitRole(element: Element): string | undefined {
  const attribute = element.getAttribute("role");
  if (!attribute) return undefined;
  for (const token of attribute.toLowerCase().split(/\s+/)) {
    if ([CONTROL_ROLES, NAMED_BY_CONTENT, RANGE_ROLES, OTHER_ROLES].some((roles) => roles.has(token))) return token;
    if (DOCUMENT_LINKS.test(token)) return "link";
    if (SYNONYMS.has(token)) return SYNONYMS.get(token);
  }
}

export function hasAuthorName(element: Element): boolean {
  return element.hasAttribute("aria-label") || element.hasAttribute("aria-labelledby");
}

export function isEditingHost(element: Element): boolean {
  return element.hasAttribute("contenteditable") && (element as HTMLElement).isContentEditable &&
    !element.parentElement?.isContentEditable;
}

function implicitRole(element: Element): string {
  if (isEditingHost(element)) return "textbox";
  const tag = element.localName;
  switch (tag) {
    case "a":
    case "area":
      return element.hasAttribute("href") || element.hasAttribute("xlink:href") ? "link" : "";
    case "input": {
      const { type, list } = element as HTMLInputElement;
      const role = BY_INPUT_TYPE.get(type) ?? "textbox";
      return list && (role === "textbox" || role === "searchbox") ? "combobox" : role;
    }
    case "select": {
      const { multiple, size } = element as HTMLSelectElement;
      return multiple || size > 1 ? "listbox" : "combobox";
    }
    case "summary":
      return element.parentElement?.localName === "details" ? "button" : "";
    case "img":
      return element.getAttribute("alt") === "" && !hasAuthorName(element) && !element.hasAttribute("title")
        ? ""
        : "img";
    case "svg":
      return hasAuthorName(element) || element.querySelector(":scope > title") ? "img" : "";
    case "header":
    case "footer":
      if (closest(parentOf(element), (outer) => /^(article|aside|main|nav|section)$/.test(outer.localName))) return "";
      return tag === "header" ? "banner" : "contentinfo";
    case "section":
      return hasAuthorName(element) ? "region" : "";
    case "li":
      return element.parentElement && explicitRole(element.parentElement) === "none" ? "" : "listitem";
    case "tr":
      return "row";
    case "td":
      return "cell";
    case "th":
      return element.getAttribute("scope") === "row" || element.nextElementSibling?.localName === "td"
        ? "rowheader"
        : "columnheader";
    default:
      return BY_TAG.get(tag) ?? "";
  }
}
