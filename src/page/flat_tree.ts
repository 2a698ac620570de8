// The tree as it is rendered: through shadow roots, closed ones too, and through slots.

const closedRoots = new WeakMap<Element, ShadowRoot>();

export function addClosedRoot(root: ShadowRoot): void {
  closedRoots.set(root.host, root);
}

export function shadowOf(element: Element): ShadowRoot | undefined {
  return element.shadowRoot ?? closedRoots.get(element);
}

export function childrenOf(element: Element): Node[] {
  if (element instanceof HTMLSlotElement) {
    const assigned = element.assignedNodes();
    if (assigned.length > 0) return assigned;
  }
  const children: Node[] = [];
  for (let child: Node | null = (shadowOf(element) ?? element).firstChild; child; child = child.nextSibling) {
    children.push(child);
  }
  return children;
}

export function parentOf(node: Element | Text): Element | null {
  const parent = node.parentNode;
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
    found.push(element);
    const root = shadowOf(element);
    if (root) allElements(root, found);
  }
  return found;
}

export function elementAt(x: number, y: number): Element | null {
  let hit = document.elementFromPoint(x, y);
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
