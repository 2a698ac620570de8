// The tree as it is rendered: through shadow roots, closed ones too, and through slots.

import { perCall } from "./memo.ts";

const closedRoots = new WeakMap<Element, ShadowRoot>();

export function addClosedRoot(root: ShadowRoot): void {
  closedRoots.set(root.host, root);
}

/** The page script never reads these from a form, and real forms have fields of such names. */
const HARMLESS_NAMES =
  /^(id|title|lang|dir|style|role|slot|part|prefix|hidden|children|remove|after|before|translate)$/;

/**
 * A form's fields hide its properties of the same name, so that `form.parentNode` may be an input.
 * Such a form is left out of the tree, and its content takes its place.
 */
const isShadowed = perCall((form: HTMLFormElement) =>
  [...Reflect.get(HTMLFormElement.prototype, "elements", form) as HTMLFormControlsCollection]
    .flatMap((field) => [field.id, field.getAttribute("name") ?? ""]).some((name) =>
      name in HTMLElement.prototype && !HARMLESS_NAMES.test(name)
    )
);

export function isUnreadable(node: Node | null): boolean {
  return node instanceof HTMLFormElement && isShadowed(node);
}

function link(node: Node, property: "firstChild" | "nextSibling" | "parentNode"): Node | null {
  return node instanceof HTMLFormElement ? Reflect.get(Node.prototype, property, node) : node[property];
}

function childNodesOf(parent: Node, children: Node[] = []): Node[] {
  for (let child = link(parent, "firstChild"); child;) {
    const isForm = child instanceof HTMLFormElement;
    if (isForm && isUnreadable(child)) childNodesOf(child, children);
    else children.push(child);
    child = isForm ? link(child, "nextSibling") : child.nextSibling;
  }
  return children;
}

export function shadowOf(element: Element): ShadowRoot | undefined {
  return element.shadowRoot ?? closedRoots.get(element);
}

export function childrenOf(element: Element): Node[] {
  if (element instanceof HTMLSlotElement) {
    const assigned = element.assignedNodes();
    if (assigned.length > 0) return assigned;
  }
  return childNodesOf(shadowOf(element) ?? element);
}

export function parentOf(node: Element | Text): Element | null {
  const parent = link(node, "parentNode");
  if (isUnreadable(parent)) return parentOf(parent as Element);
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  // `assignedSlot` does not reveal the slots of a closed root.
  const slots = closedRoots.get(parent)?.querySelectorAll("slot");
  return node.assignedSlot ?? (slots && [...slots].find((slot) => slot.assignedNodes().includes(node))) ?? parent;
}

/** The element itself, then its ancestors. */
export function* lineage(element: Element | null): Generator<Element> {
  for (; element; element = parentOf(element)) yield element;
}

export function closest(element: Element | null, test: (element: Element) => boolean): Element | undefined {
  for (const ancestor of lineage(element)) if (test(ancestor)) return ancestor;
}

export function contains(outer: Element, inner: Element | null): boolean {
  return closest(inner, (ancestor) => ancestor === outer) !== undefined;
}

/** Every element below `scope`, inside shadow roots too. */
export function allElements(scope: ParentNode = document, found: Element[] = []): Element[] {
  const own = scope instanceof Element && shadowOf(scope);
  if (own) allElements(own, found);
  const list = scope.querySelectorAll("*");
  for (let index = 0; index < list.length; index++) {
    const element = list[index];
    if (isUnreadable(element)) continue;
    found.push(element);
    const root = shadowOf(element);
    if (root) allElements(root, found);
  }
  return found;
}

/** The elements below one as they are rendered, slotted ones included. */
export function descendantsOf(element: Element): Element[] {
  return childrenOf(element).flatMap((child) => child instanceof Element ? [child, ...descendantsOf(child)] : []);
}

export function elementAt(x: number, y: number): Element | null {
  let hit = document.elementFromPoint(x, y);
  if (isUnreadable(hit)) return parentOf(hit!);
  for (
    let inner;
    hit && (inner = shadowOf(hit)?.elementFromPoint(x, y)) && inner !== hit &&
    inner.getRootNode() !== hit.getRootNode();
  ) {
    hit = inner;
  }
  return hit;
}

export function focusedElement(): Element | null {
  let focused = document.activeElement;
  for (let inner; focused && (inner = shadowOf(focused)?.activeElement);) focused = inner;
  return focused;
}

/** The elements that an attribute such as aria-labelledby names. */
export function referenced(element: Element, attribute: string): Element[] {
  const ids = element.getAttribute(attribute)?.trim();
  if (!ids) return [];
  const root = element.getRootNode() as Document | ShadowRoot;
  return ids.split(/\s+/).flatMap((id) => root.getElementById(id) ?? []);
}
