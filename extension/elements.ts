// DOM helpers for the popup and the consent page. Text goes in as text, never as markup.

export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

export function button(text: string, onClick: () => void): HTMLButtonElement {
  return Object.assign(document.createElement("button"), { textContent: text, onclick: onClick });
}
