// Computed styles. Reading a property costs a call into the browser, so those that are read often are read once.

import { perCall } from "./memo.ts";

export class Style {
  readonly live: CSSStyleDeclaration;
  readonly display: string;
  #visibility?: string;
  #cursor?: string;
  #overflow?: string;

  constructor(element: Element) {
    this.live = getComputedStyle(element);
    this.display = this.live.display;
  }

  get visibility(): string {
    return this.#visibility ??= this.live.visibility;
  }

  get cursor(): string {
    return this.#cursor ??= this.live.cursor;
  }

  /** It does not apply to inline boxes or to table rows. */
  get overflow(): string {
    return this.#overflow ??= this.display === "inline" || this.display === "table-row"
      ? "visible"
      : this.live.overflow;
  }
}

export const styleOf = perCall((element: Element) => new Style(element));

/** `content-visibility` does not apply to inline boxes or to table rows. */
export function hidesContent({ display, live }: Style): boolean {
  return display !== "inline" && display !== "table-row" && live.contentVisibility === "hidden";
}
