// A tab behind another draws only while a screencast runs. Without frames a screenshot hangs, and after each input
// Chromium holds the page's own tasks back for 50 ms.

import { ignore } from "../base/errors.ts";
import type { CdpSend } from "./cdp.ts";

/** Long enough for the page to answer an input. A screencast slows a busy page, so it is no longer. */
const LINGER_MS = 300;
const FIRST_NUDGE_MS = 40;

export class Drawing {
  /** Set while the screencast runs. */
  #timer?: ReturnType<typeof setTimeout>;

  /** Without `send`, the tab draws anyway. */
  constructor(private send?: CdpSend) {}

  keepUp(extraMs = 0): void {
    if (this.#timer === undefined) {
      this.send?.("Page.startScreencast", { format: "jpeg", maxWidth: 16, maxHeight: 16 }).catch(ignore);
    }
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#stop(), LINGER_MS + extraMs);
  }

  /** A picture of the whole page resizes the tab, which may then draw nothing until a new screencast asks it to. */
  until<T>(capture: () => Promise<T>): Promise<T> {
    this.keepUp();
    const nudge = (waited: number): void => {
      this.#stop();
      this.keepUp(1.5 * waited);
      if (this.send) next = setTimeout(nudge, 1.5 * waited, 1.5 * waited);
    };
    let next = setTimeout(nudge, FIRST_NUDGE_MS, FIRST_NUDGE_MS);
    return capture().finally(() => clearTimeout(next));
  }

  /** Detaching ends the screencast, and a late stop could hit that of the next attachment. */
  dispose(): void {
    this.send = undefined;
  }

  #stop(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.send?.("Page.stopScreencast").catch(ignore);
  }
}
