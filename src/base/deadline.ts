// One deadline per command. It knows the current step, so that a timeout can say what was going on.

import { TabwireError } from "./errors.ts";

/** Loops stop this long before the deadline, to report what they last saw instead of a bare timeout. */
const REPORTING_MS = 60;

export class Deadline {
  /** Completes "Timed out while …". */
  step: string | (() => string) = "starting the command";
  inputSent = false;
  readonly signal: AbortSignal;
  #controller = new AbortController();
  #end = 0;
  /** What remained when the clock was stopped. */
  #stoppedAt?: number;
  #timer?: ReturnType<typeof setTimeout>;

  constructor(readonly ms: number, cancelled?: AbortSignal) {
    this.signal = this.#controller.signal;
    cancelled?.addEventListener("abort", () => this.cancel(cancelled.reason));
    this.#restart(ms);
  }

  remaining(): number {
    return this.#stoppedAt ?? this.#end - performance.now();
  }

  cancel(reason: unknown): void {
    this.#controller.abort(reason);
  }

  dispose(): void {
    clearTimeout(this.#timer);
  }

  race<T>(work: Promise<T>): Promise<T> {
    return abortable(work, this.signal);
  }

  sleep(ms: number): Promise<void> {
    return this.race(sleep(ms));
  }

  /** Yields until `limitMs` or the deadline is nearly up, pausing a little longer after each turn. */
  async *attempts(limitMs = Infinity): AsyncGenerator<number> {
    const start = performance.now();
    for (let attempt = 0;; attempt++) {
      yield attempt;
      const left = Math.min(this.remaining() - REPORTING_MS, start + limitMs - performance.now());
      if (left <= 0) return;
      await this.sleep(Math.min(left, 10 * (attempt + 1), 100));
    }
  }

  /** Stops the clock for work that has a limit of its own, such as waiting for a person. */
  async paused<T>(work: () => Promise<T>): Promise<T> {
    const left = this.#stoppedAt = this.remaining();
    this.dispose();
    try {
      return await work();
    } finally {
      this.#restart(left);
    }
  }

  #restart(ms: number): void {
    this.#stoppedAt = undefined;
    this.#end = performance.now() + ms;
    this.#timer = setTimeout(() => this.#controller.abort(this.#expired()), ms);
  }

  #expired(): TabwireError {
    const cause = `Timed out after ${this.ms} ms while ${typeof this.step === "string" ? this.step : this.step()}.`;
    return this.inputSent
      ? new TabwireError(
        "timeout",
        `${cause} Input was sent; its outcome is unknown.`,
        "Check the page before repeating it.",
      )
      : new TabwireError(
        "timeout",
        `${cause} No input was sent.`,
        "Raise --timeout; if the page is stuck, run `tabwire reload` or `tabwire tab close`.",
      );
  }
}

export function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

export function abortable<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}
