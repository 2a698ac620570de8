// What one command did in a tab, collected on the way for its journal. It asks the browser nothing extra for an action:
// locators come back with the call that begins the watching.

import { siteOf } from "../access/grants.ts";
import { ignore } from "../base/errors.ts";
import type { Target } from "../journal/format.ts";
import type { Locator } from "../page/locator.ts";
import type { Plan, Step } from "./act.ts";
import { Frame, type Place } from "./frame.ts";
import { parseRef } from "./refs.ts";
import { TabJournal } from "./tab_journal.ts";
import type { Work } from "./work.ts";

/** One input that was sent, or was about to be. */
export interface Move {
  at: number;
  guard?: Plan["guard"];
  /** Each frame's element on the way, and last the target; and their locators, as their documents answer. */
  elements: number[];
  locators: (Locator | undefined)[];
  /** Set once it has succeeded. */
  summary?: string;
}

export interface Aimed {
  target?: Target;
  secret?: boolean;
}

export function toAimed(locators: (Locator | undefined)[]): Aimed {
  if (locators.length === 0 || locators.includes(undefined)) return {};
  const frames = (locators as Locator[]).map(({ secret: _, ...locator }) => locator);
  return { target: { ...frames.pop()!, frames }, secret: locators.at(-1)!.secret };
}

/** Asks each document around a place for its frame's locator. */
export function locateFrames(work: Work, { outer }: Place): Promise<Locator | undefined>[] {
  if (!outer) return [];
  const own = new Frame(work, outer.place).call("locatorOf", { id: outer.element }).catch(ignore);
  return [...locateFrames(work, outer.place), own];
}

export class Trail {
  readonly moves: Move[] = [];
  at = Date.now();
  work?: Work;
  url?: string;
  /** What `named` stands for. */
  aside?: Promise<Aimed>;
  #span?: { to: number };

  /**
   * `moving` says that the command changes the tab although it needs only the Read grant.
   * `named` is a target that gets no input, such as an expectation's. It is looked up alongside the command.
   */
  constructor(private readonly moving: boolean, private readonly named?: string) {}

  /** The command's turn on a tab has come. */
  enter(work: Work): Work {
    const journal = TabJournal.of(work.tab, work.session);
    journal.listenFrom(this.at = Date.now());
    work.session.journal.dropGathered();
    this.leave();
    if (this.moving || work.needs !== "read") this.#span = journal.beginInput();
    return this.work = { ...work, trail: this };
  }

  /** The tab is at that address, or somewhere on that site, and it is granted. */
  admit(url: string): void {
    const { session, tab } = this.work!;
    const journal = TabJournal.of(tab, session);
    if (url !== siteOf(journal.url)) journal.url = url;
    this.url = journal.url;
    if (this.named !== undefined) this.aside = aimAt(this.work!, this.named).catch(() => ({}));
  }

  leave(): void {
    if (this.#span) this.#span.to = Date.now();
  }

  /** `lineage` holds the target's frame and those around it, outermost first. */
  begin({ guard, target }: Plan, lineage: Frame[]): Move {
    // The page shifted, and this is the same move again.
    if (this.moves.at(-1)?.summary === undefined) this.moves.pop();
    const elements = target ? [...lineage.slice(1).map(({ place }) => place.outer!.element), target.identity.id] : [];
    this.moves.push({ at: Date.now(), guard, elements, locators: elements.map(ignore) });
    return this.moves.at(-1)!;
  }

  done({ summary }: Step): void {
    const move = this.moves.at(-1);
    if (move) move.summary ??= summary;
  }
}

async function aimAt(work: Work, named: string): Promise<Aimed> {
  const ref = parseRef(named);
  if (!ref) return { target: { selector: named } };
  const { identity: { id, role, name }, place, tab } = work.session.refs.lookUp(ref);
  if (tab !== work.tab.id) return {};
  const own = new Frame(work, place).call("locatorOf", { id, was: { role, name } });
  return toAimed(await Promise.all([...locateFrames(work, place), own]));
}
