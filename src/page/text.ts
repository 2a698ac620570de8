// The text that a person sees in an element. Unlike `innerText`, it reads through shadow roots and slots.

import { hidesContent, styleOf } from "./style.ts";
import { shownChildren } from "./visibility.ts";

/** Marks a block's edge. Several in a row make one line break, unlike <br>. */
const EDGE = "\0";
/** Stands for a space that must survive, as in <pre>. */
const KEPT_SPACE = "\u0001";

export function visibleText(element: Element, skip?: (element: Element) => boolean): string {
  return rawText(element, skip)
    .replace(/ +/g, " ").replace(/ ?([\0\n\t]) ?/g, "$1").replace(/\t\0/g, EDGE).replace(/^[\0 ]+|[\0 ]+$/g, "")
    .replace(/\n?\0+/g, "\n")
    .replaceAll(KEPT_SPACE, " ");
}

function rawText(element: Element, skip?: (element: Element) => boolean): string {
  const style = styleOf(element);
  const { display, live } = style;
  if (display === "none" || hidesContent(style)) return "";
  if (element.localName === "br") return "\n";
  let text = "";
  for (const child of shownChildren(element)) {
    if (child instanceof Element) text += skip?.(child) ? "" : rawText(child, skip);
    else if (child instanceof Text && style.visibility === "visible") {
      text += /^(pre|break)/.test(live.whiteSpace)
        ? child.data.replaceAll(" ", KEPT_SPACE)
        : child.data.replace(/[\t\n\r]/g, " ");
    }
  }
  if (display === "table-cell") return `${text}\t`;
  return display.startsWith("inline") || display === "contents" || display.startsWith("ruby")
    ? text
    : EDGE + text + EDGE;
}
