// Whether things are rendered.

import { childrenOf, closest, parentOf } from "./flat_tree.ts";
import { perCall } from "./memo.ts";
import { styleOf } from "./style.ts";

export function isRendered(element: Element): boolean {
  // These have no box of their own.
  if (element.localName === "area" || element.localName === "option" || styleOf(element).display === "contents") {
    const parent = parentOf(element);
    return parent !== null && isRendered(parent);
  }
  return element.checkVisibility({ visibilityProperty: true });
}

/** Rendered, with an area. */
export function isVisible(element: Element): boolean {
  return isRendered(element) && boxesOf(element).length > 0;
}

/** The line boxes of an element; of its content, when it has none itself. */
export function boxesOf(element: Element): DOMRect[] {
  if (element instanceof HTMLAreaElement) return areaBox(element);
  // A straight line's box leaves its stroke out.
  const stroked = ({ x, y, width, height }: DOMRect): DOMRect => new DOMRect(x - 1, y - 1, width + 2, height + 2);
  const own = [...element.getClientRects()].map((box) => element instanceof SVGGeometryElement ? stroked(box) : box)
    .filter(hasArea);
  if (own.length > 0) return own;
  if (styleOf(element).overflow !== "visible" && styleOf(element).display !== "contents") return [];
  const range = document.createRange();
  return childrenOf(element).flatMap((child) => {
    if (child instanceof Element) return isRendered(child) ? boxesOf(child) : [];
    range.selectNodeContents(child);
    return [...range.getClientRects()].filter(hasArea);
  });
}

/** The links of an image map. */
export function areasOf(image: Element): HTMLAreaElement[] {
  const name = image instanceof HTMLImageElement ? image.useMap.slice(1) : "";
  return name ? [...document.querySelectorAll<HTMLAreaElement>(`map[name="${CSS.escape(name)}"] area[href]`)] : [];
}

function areaBox(area: HTMLAreaElement): DOMRect[] {
  const image = [...document.images].find((candidate) => areasOf(candidate).includes(area))?.getBoundingClientRect();
  if (!image || area.shape === "default") return image ? [image] : [];
  const numbers = area.coords.split(/[\s,]+/).map(Number);
  const [x, y, radius] = numbers;
  const corners = area.shape.startsWith("circ") ? [x - radius, y - radius, x + radius, y + radius] : numbers;
  const [xs, ys] = [0, 1].map((axis) => corners.filter((_, index) => index % 2 === axis));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return [new DOMRect(image.x + left, image.y + top, Math.max(...xs) - left, Math.max(...ys) - top)].filter(hasArea);
}

export const openDialogs = perCall((root: Document) =>
  [...root.querySelectorAll('dialog, [role$="dialog"], [role="menu"], [role="listbox"]')].filter(isRendered)
);

function hasArea({ width, height }: DOMRect): boolean {
  return width > 0 && height > 0;
}

/** Children that the browser shows, leaving out fallback content and the body of a closed `details`. */
export function shownChildren(element: Element): Node[] {
  switch (element.localName) {
    case "details":
      return (element as HTMLDetailsElement).open
        ? childrenOf(element)
        : [...element.querySelectorAll(":scope > summary")].slice(0, 1);
    case "audio":
    case "video":
    case "iframe":
    case "noscript":
    case "textarea":
    case "select":
    case "progress":
    case "meter":
    case "style":
    case "script":
    case "title":
    case "desc":
    case "defs":
    case "symbol":
    case "annotation":
      return [];
    default:
      return childrenOf(element);
  }
}

export function isInert(element: Element): boolean {
  return closest(element, (outer) => outer.hasAttribute("inert")) !== undefined;
}
