// What one command did in a tab, collected on the way for its journal. It asks the browser nothing extra for an action:
// locators come back with the call that begins the watching.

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
  /** Of each frame on the way, and last of the element. */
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

  /** `named` is a target that gets no input, such as an expectation's. It is looked up alongside the command. */
  constructor(private readonly acts: boolean, private readonly named?: string) {}

  /** `url` is the route's word on the tab, which only a personal one keeps current. */
  enter(work: Work, url: string): Work {
    const { session, tab } = this.work = work;
    const journal = TabJournal.of(tab, session);
    if (tab.route.personal || !journal.url) journal.url = url;
    this.url = tab.route.personal ? url : session.told.get(tab.id)?.url ?? journal.url;
    this.at = Date.now();
    session.journal.dropGathered();
    this.leave();
    if (this.acts) this.#span = journal.beginInput();
    if (this.named !== undefined) this.aside = aimAt(work, this.named).catch(() => ({}));
    return work;
  }

  leave(): void {
    if (this.#span) this.#span.to = Date.now();
  }

  /** Returns the move, and for each of the target's frames the element there whose locator it needs. */
  begin({ guard, target }: Plan, lineage: Frame[]): { move: Move; elements: number[] } {
    // The page shifted, and this is the same move again.
    if (this.moves.at(-1)?.summary === undefined) this.moves.pop();
    const elements = lineage.map((_, index) => lineage[index + 1]?.place.outer!.element ?? target!.identity.id);
    const move = { at: Date.now(), guard, locators: elements.map(() => undefined) };
    this.moves.push(move);
    return { move, elements };
  }

  done(step: Step): Step {
    const move = this.moves.at(-1);
    if (move) move.summary ??= step.summary;
    return step;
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
