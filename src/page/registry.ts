// Numbers for elements, so that the hub can name them. Nothing is written to the DOM, and nothing is kept alive.

const numbers = new WeakMap<Element, number>();
const elements = new Map<number, WeakRef<Element>>();
const cleanUp = new FinalizationRegistry<number>((id) => elements.delete(id));
let next = 1;

/** The element left the document between two steps of a command. */
export class Detached extends Error {}

export function idOf(element: Element): number {
  let id = numbers.get(element);
  if (id === undefined) {
    numbers.set(element, id = next++);
    elements.set(id, new WeakRef(element));
    cleanUp.register(element, id);
  }
  return id;
}

export function findElement(id: number): Element | undefined {
  const element = elements.get(id)?.deref();
  return element?.isConnected ? element : undefined;
}

export function elementOf(id: number): Element {
  const element = findElement(id);
  if (!element) throw new Detached();
  return element;
}
