// One element as a snapshot node, with nothing said twice.

import { quote, shorten, squeeze } from "../base/text.ts";
import { CELL_ROLES, type CollectOptions, forEachNode, type SeenNode } from "../snapshot/tree.ts";
import { announceFrame, isFrame } from "./frames.ts";
import { hintOf, nameOf, tidy } from "./labels.ts";
import { CONTROL_ROLES, hasAuthorName, NAMED_BY_CONTENT } from "./roles.ts";
import { scrollDirections } from "./scrolling.ts";
import { shownValue, statesOf } from "./states.ts";

const STRUCTURE = /^(alert|status|dialog|alertdialog|menu|tablist)$/;
const OPTIONS_SHOWN = 12;
/** A clickable thing with more text than this is a container, and keeps its structure. */
const MAX_CARD_CHARS = 200;

export function describe(element: Element, role: string, options: CollectOptions): SeenNode {
  const node: SeenNode = { role };
  // The content of a row or a heading follows as its children, and would cost as much again as a name.
  const name = CONTROL_ROLES.has(role) || hasAuthorName(element) ||
      !(NAMED_BY_CONTENT.has(role) || role === "listitem" || role === "block")
    ? nameOf(element)
    : "";
  if (name) node.name = name;

  const states = statesOf(element, role);
  const more = scrollDirections(element);
  if (more.length > 0) states.push(`more=${more.join("+")}`);
  if (element.localName === "ol" && options.prose) states.push("ordered");
  if (CELL_ROLES.has(role) && (element as HTMLTableCellElement).colSpan > 1) {
    states.push(`span=${(element as HTMLTableCellElement).colSpan}`);
  }
  if (states.length > 0) node.states = states;

  const value = shownValue(element, options.reveal);
  if (value !== undefined) node.value = options.prose || value.includes("\n") ? value : value.replace(/[^\S\n]+/g, " ");
  if (element instanceof HTMLSelectElement && !options.prose) node.children = optionsOf(element, options);
  if (isFrame(element)) node.frame = announceFrame(element);
  if ((options.urls || options.prose) && element instanceof HTMLAnchorElement && element.href) node.url = element.href;
  if (options.prose && element instanceof HTMLImageElement && !element.src.startsWith("data:")) node.url = element.src;
  return node;
}

function optionsOf(select: HTMLSelectElement, { nearby, find, scope }: CollectOptions): SeenNode[] {
  const all = [...select.options].filter((option) => !option.hidden);
  if (nearby && scope === undefined) {
    const more = all.length > OPTIONS_SHOWN ? ` | … ${all.length - OPTIONS_SHOWN} more` : "";
    return [{
      role: "options",
      value: all.slice(0, OPTIONS_SHOWN).map(({ label, disabled }) =>
        tidy(label) + (disabled ? " (disabled)" : "")
      ).join(" | ") + more,
    }];
  }
  return all.map(({ label, disabled }) => ({
    role: "option",
    name: tidy(label),
    ...disabled && { states: ["disabled"] },
    ...find !== undefined && tidy(label).toLowerCase().includes(find.toLowerCase()) && { match: true },
  }));
}

/** Runs once the children are known: folds text into the name, and gives nameless controls a hint. */
export function finish(node: SeenNode, element: Element): void {
  const { role, children = [] } = node;
  if (role === "heading" || role === "clickable" || (CONTROL_ROLES.has(role) && NAMED_BY_CONTENT.has(role))) {
    const controls: SeenNode[] = [];
    let text = "";
    let structured = false;
    forEachNode(children, (inner) => {
      if (inner.role !== "text" && (inner.identity || inner.frame)) controls.push({ ...inner, children: undefined });
      else if (STRUCTURE.test(inner.role)) structured = true;
      else text += ` ${inner.role === "text" ? inner.value : inner.name ?? ""}`;
    });
    text = squeeze(text);
    const container = role === "treeitem" ||
      (role === "heading" || role === "clickable") &&
        (structured || controls.length > 0 || text.length > MAX_CARD_CHARS);
    // Libraries wrap their controls in listeners. A wrapper with nothing of its own is no target.
    const repeats = controls.length === 1 && controls[0].name === node.name && !text;
    if (role === "clickable" && (repeats || (!node.name && (structured || (controls.length > 0 && !text))))) {
      return void Object.assign(node, { role: "group", name: undefined, identity: undefined, states: undefined });
    }
    if (!container) {
      if (!node.name && text && !CONTROL_ROLES.has(role)) node.name = text;
      // A label such as "Cart" may hide the visible "3".
      if (
        text && !withoutSpaces(node.name ?? "").includes(withoutSpaces(text)) &&
        (hasAuthorName(element) || !node.name || !CONTROL_ROLES.has(role))
      ) node.value = text;
      node.children = controls.length > 0 ? controls : undefined;
    }
  }
  if (
    node.name || node.children?.some((child) => child.role !== "options" && child.role !== "option") || !node.identity
  ) return;
  const hint = role === "scrollable" ? "" : hintOf(element);
  if (hint && role === "clickable") node.name = hint;
  else if (hint && hint !== node.value) (node.states ??= []).push(`hint=${quote(shorten(hint, 40))}`);
}

function withoutSpaces(text: string): string {
  return text.replace(/\s/g, "").toLowerCase();
}
