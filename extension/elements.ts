// DOM helpers for the popup and the consent page. Text goes in as text, never as markup.

import { LANGUAGE } from "./words.ts";

type Tags = HTMLElementTagNameMap;
export type Child = Node | string | false | undefined;

export function h<Tag extends keyof Tags>(tag: Tag, properties: Partial<Tags[Tag]>, ...children: Child[]): Tags[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter((child) => child !== false && child !== undefined));
  return element;
}

export function button(text: string, onclick: () => void, className = ""): HTMLButtonElement {
  return h("button", { type: "button", className, onclick }, text);
}

export function checkbox(text: string, properties: Partial<HTMLInputElement>): HTMLLabelElement {
  return h("label", { className: "check" }, h("input", { type: "checkbox", ...properties }), text);
}

export function select(
  label: string,
  options: Record<string, string>,
  properties: { name?: string; value: string },
): HTMLSelectElement {
  const list = h(
    "select",
    { ariaLabel: label },
    ...Object.entries(options).map(([value, text]) => new Option(text, value)),
  );
  return Object.assign(list, properties);
}

export function section(title: string, ...children: Child[]): HTMLElement {
  return h("section", { ariaLabel: title }, h("h2", {}, title), ...children);
}

export function startPage(...children: Child[]): void {
  document.documentElement.lang = LANGUAGE;
  document.body.append(h("main", {}, ...children));
}

/**
 * A part of a page that is drawn anew only when its data changes, and then keeps the keyboard's place.
 * Otherwise each action of a session would take a button from under the person's pointer.
 */
export function part<Data>(draw: (data: Data) => Child): { element: HTMLElement; update(data: Data): void } {
  const element = h("div", {});
  const controls = (): HTMLElement[] => [...element.querySelectorAll<HTMLElement>("button, input, select, summary")];
  let drawn: string | undefined;
  const update = (data: Data): void => {
    if (drawn === (drawn = JSON.stringify(data))) return;
    const focused = controls().indexOf(document.activeElement as HTMLElement);
    element.replaceChildren(draw(data) || "");
    if (focused >= 0) (controls()[focused] ?? controls().at(-1))?.focus();
  };
  return { element, update };
}
