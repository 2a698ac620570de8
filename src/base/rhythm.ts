// Tells what an action caused from what a page does anyway: clocks, tickers, polling and streams.
// The same rule judges DOM changes in the page and requests in the hub.

/** A source that is silent for this long has stopped. It covers the common one-second clock. */
export const SLOWEST_TICK_MS = 1150;
/** Changes closer together than this are one burst. */
const BURST_MS = 8;

export type Verdict = "effect" | "doubtful" | "noise";

export function strongest(verdicts: (Verdict | undefined)[]): Verdict {
  return verdicts.includes("effect") ? "effect" : verdicts.includes("doubtful") ? "doubtful" : "noise";
}

/** The history of one source of changes, such as a DOM node or a URL. */
export class Rhythm {
  #last = -Infinity;
  #gap = Infinity;
  /** When the source last began to change after a silence. */
  #woke = 0;
  #steady = false;

  /** Records a change that no input caused directly. */
  beat(now: number): void {
    const gap = now - this.#last;
    if (gap < BURST_MS) return;
    const slow = gap > SLOWEST_TICK_MS;
    this.#steady = Math.max(gap / this.#gap, this.#gap / gap) < (slow ? 1.1 : 3);
    if (slow && !this.#steady) this.#woke = now;
    this.#gap = gap;
    this.#last = now;
  }

  /** The last change may have been an action's, and actions can come at a steady pace too. */
  breakPace(): void {
    this.#gap = Infinity;
    this.#steady = false;
  }

  /** Whether the source has changed three times at a steady pace, and has not stopped. */
  isTicking(now: number): boolean {
    return this.#steady && now - this.#last <= 2 * this.#gap + 100;
  }

  /** Judges a change that came at `at`, after an input. Changes are known from `watchedSince` on. */
  judge(at: number, watchedSince: number, now: number): Verdict {
    if (this.#woke >= at - BURST_MS && at - watchedSince > SLOWEST_TICK_MS) return "effect";
    if (this.isTicking(now)) return "noise";
    return now - this.#last > SLOWEST_TICK_MS ? "effect" : "doubtful";
  }
}
