// What an element is called in output: its accessible name, or failing that the best that its markup offers.

import { shorten, squeeze } from "../base/text.ts";
import { childrenOf } from "./flat_tree.ts";
import { perCall } from "./memo.ts";
import { accessibleName } from "./names.ts";

const ICON_CLASS =
  /(?:^|\s)(?:fa|bi|mdi|ti|ri|bx|pi|cil|glyphicon|icon|icons|ico|lucide|feather|octicon|codicon|anticon)[-_]+([a-z][\w-]*)/g;
const ICON_STYLES = /^(solid|regular|light|brands|fw|xs|sm|md|lg|xl|only|button|btn|wrapper)$/;
const UNTIDY = /^ | $| {2}|[^ -~]/;
const NOT_TEXT = /^(script|style|textarea|select|template)$/;

/** Icon fonts use private characters, which mean nothing outside the font. */
export function tidy(text: string): string {
  return UNTIDY.test(text) ? squeeze(text.replace(/[\p{Co}\u200b\u00ad\ufeff]/gu, "")) : text;
}

export const nameOf = perCall((element: Element) => tidy(accessibleName(element)));

/** The start of an element's text, without what is typed into it. It costs little, whatever the element's size. */
export const leadingText = perCall((element: Element): string => {
  let text = "";
  const pending: Node[] = [element];
  for (let node; text.length < 300 && (node = pending.pop());) {
    if (node instanceof Text) text += node.data.trim() && `${node.data.trim().slice(0, 300)} `;
    else if (node instanceof Element && !NOT_TEXT.test(node.localName) && !node.hasAttribute("contenteditable")) {
      text += node.localName === "img" ? `${node.getAttribute("alt") ?? ""} ` : "";
      const children = childrenOf(node);
      for (let index = Math.min(children.length, 200) - 1; index >= 0; index--) pending.push(children[index]);
    }
  }
  return tidy(text);
});

/** A field's class is about its looks; an icon's often says what it does. */
function ownClues(element: Element): string[] {
  if (!element.matches("input, select, textarea")) return ["name", "data-action", "data-testid", "id", "href", "class"];
  return [...element.matches("[type=radio], [type=checkbox]") ? ["value"] : [], "name", "data-testid", "id"];
}

/** A clue to the purpose of something that has no name, such as the name of its icon. */
export function hintOf(element: Element): string {
  const parts = [element, ...[...element.querySelectorAll("*")].slice(0, 8)];
  const first = (read: (part: Element) => string | null | undefined): string | undefined =>
    parts.map(read).find(Boolean) ?? undefined;
  const attribute = (...names: string[]) => (part: Element) =>
    names.map((name) => part.getAttribute(name)).find(Boolean);
  const hint = first(attribute("title", "aria-label", "alt", "data-tooltip", "data-bs-title", "data-original-title")) ??
    first((part) => part.localName === "title" ? part.textContent : undefined) ??
    first(attribute("data-icon", "icon", "data-feather", "data-lucide")) ??
    first((part) =>
      [...(part.getAttribute("class") ?? "").matchAll(ICON_CLASS)].find(([, name]) => !ICON_STYLES.test(name))?.[1]
    ) ??
    first((part) => part.localName === "use" ? attribute("href", "xlink:href")(part)?.split("#")[1] : undefined) ??
    first((part) => /([\w-]+)\.(?:png|svg|gif|jpe?g|webp)(?:$|\?)/.exec(part.getAttribute("src") ?? "")?.[1]) ??
    (leadingText(element) || attribute(...ownClues(element))(element));
  // Of a list of classes, the first says the most.
  return shorten(tidy(hint && hint === element.getAttribute("class") ? hint.trim().split(" ")[0] : hint ?? ""), 40);
}
