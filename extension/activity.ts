// What the sessions are doing, for the popup and the badge. It is kept in memory only.

import type { Activity } from "../src/routes/route.ts";

export type Action = NonNullable<Activity["action"]> & { at: number };

const KEPT_ACTIONS = 20;
/** How long after an action the badge still says so. */
const BUSY_MS = 4000;

export class ActivityLog {
  holders: Activity["holders"] = {};
  actions: Action[] = [];
  #busy?: ReturnType<typeof setTimeout>;

  constructor(private readonly onChange: () => void) {}

  get busy(): boolean {
    return this.#busy !== undefined;
  }

  note({ holders, action }: Activity): void {
    this.holders = holders;
    if (action) {
      this.actions = [{ ...action, at: Date.now() }, ...this.actions.slice(0, KEPT_ACTIONS - 1)];
      clearTimeout(this.#busy);
      this.#busy = setTimeout(() => {
        this.#busy = undefined;
        this.onChange();
      }, BUSY_MS);
    }
    this.onChange();
  }
}
