// A session: its browser, its tab, the tabs that it opened, its refs, and what it was last told of each tab.

import { rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { Masker } from "../access/mask.ts";
import type { Home } from "../host/home.ts";
import { readStored, writeStored } from "../host/stored.ts";
import { JournalWriter } from "../journal/writer.ts";
import type { Route } from "../routes/route.ts";
import type { Recording } from "./recording.ts";
import { Refs } from "./refs.ts";
import type { View } from "./view.ts";

const storedSchema = z.object({
  version: z.literal(1),
  nextRef: z.number().int().positive(),
  browser: z.object({ profile: z.string(), instance: z.string() }).optional(),
  tab: z.string().optional(),
  /** Tabs that the session opened, with their labels. */
  opened: z.record(z.string(), z.string().nullable()),
});

export function sessionNameOf(file: string): string {
  return file.replace(/\.json$/, "").replaceAll("+", "");
}

export class Session {
  readonly refs: Refs;
  readonly masker = new Masker();
  /** The last report's or default snapshot's view of each tab; the next report tells what changed since. */
  readonly told = new Map<string, View>();
  /** The last whole-page snapshot of each tab, for `--delta`. */
  readonly snapshots = new Map<string, View>();
  /** What the person has denied, or approved for the whole session, by request. */
  readonly answers = new Map<string, "deny" | "session">();
  readonly journal: JournalWriter;
  recording?: Recording;
  route?: Route;
  /** The flag that named the route, so that repeating it costs nothing. */
  chosenBy?: string;
  /** The session's tab ended with the browser's run or connection, and nobody has been told yet. */
  lostTab = false;
  #stored: z.output<typeof storedSchema>;
  #path: string;

  constructor(readonly name: string, home: Home) {
    // Capitals are escaped too, since some file systems ignore case.
    this.#path = join(home.sessions, `${name.replace(/[A-Z]/g, "+$&")}.json`);
    this.#stored = readStored(this.#path, storedSchema) ?? { version: 1, nextRef: 1, opened: {} };
    this.journal = new JournalWriter(home, name, this.masker);
    this.refs = new Refs(this.#stored.nextRef, (nextRef) => this.#save({ nextRef }));
  }

  /** The profile of the browser that the session remembers. */
  get profile(): string | undefined {
    return this.#stored.browser?.profile;
  }

  get instance(): string | undefined {
    return this.#stored.browser?.instance;
  }

  get tab(): string | undefined {
    return this.#stored.tab;
  }

  get opened(): Readonly<Record<string, string | null>> {
    return this.#stored.opened;
  }

  use(route: Route): void {
    this.route = route;
    const { profile, instance } = route;
    // Tab ids and refs end with the browser's run.
    if (instance === this.instance) return;
    this.lostTab = profile === this.profile && route.personal && this.tab !== undefined;
    this.#reset({ profile, instance });
  }

  bind(tab: string): void {
    this.lostTab = false;
    if (tab !== this.tab) this.#save({ tab });
  }

  addOpened(tab: string, label?: string): void {
    this.#save({ opened: { ...this.opened, [tab]: label ?? null } });
  }

  /** The session stays bound to a closed tab, so that its next command fails instead of reaching another. */
  removeTab(tab: string): void {
    const { [tab]: _, ...opened } = this.opened;
    this.told.delete(tab);
    this.snapshots.delete(tab);
    this.#save({ opened });
  }

  end(): void {
    this.journal.end();
    Object.assign(this, { route: undefined, chosenBy: undefined, lostTab: false });
    if (this.#stored.browser) this.#reset(undefined);
  }

  deleteFile(): void {
    rmSync(this.#path, { force: true });
  }

  #reset(browser: { profile: string; instance: string } | undefined): void {
    this.told.clear();
    this.snapshots.clear();
    this.answers.clear();
    Object.assign(this.#stored, { browser, tab: undefined, opened: {} });
    this.refs.forgetAll();
  }

  #save(change: Partial<z.output<typeof storedSchema>>): void {
    writeStored(this.#path, Object.assign(this.#stored, change));
  }
}
