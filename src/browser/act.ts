// The one way in which input is sent: watch, guard, send once, confirm that it arrived, and settle.

import { fromFailure, hasCode, TabwireError, toFailure } from "../base/errors.ts";
import { quote } from "../base/text.ts";
import { ProtocolError } from "../bidi/connection.ts";
import type { GuardOrder } from "../page/guard.ts";
import { nameElement } from "../snapshot/lines.ts";
import { approve, asksFirst, changedSinceApproval, isApproved, type Stakes } from "./approval.ts";
import { Frame, inTime, isGone, unlessGone, unlessOutOfReach } from "./frame.ts";
import type { Report } from "./report.ts";
import { type Settled, Settling } from "./settle.ts";
import { type Found, READY_MS, withRef } from "./targets.ts";
import { View } from "./view.ts";
import type { Work } from "./work.ts";

export interface Plan {
  /** What is done, in the past tense: `clicked button "Save"`. */
  summary: string;
  target?: Found;
  /** The kind of input that must reach the target and nothing else. */
  guard?: GuardOrder["input"];
  /** Fail if nothing at all follows. */
  needsEffect?: boolean;
  /** Do not touch the page beforehand: it may be stuck, or stopped by a dialog. */
  blind?: boolean;
  /** What is at stake, if the person should be asked first. */
  weigh?(): Promise<Stakes | undefined>;
  send(): Promise<unknown>;
  /** Reads the result back once the page has settled. What it returns is added to the summary. */
  verify?(): Promise<string | undefined>;
}

/** One step's outcome. Several steps can share one report. */
export interface Step {
  summary: string;
  notes: string[];
  pending: Report["pending"];
  /** Why the page can no longer be seen: the step closed the tab, or led it to a site that is not granted. */
  lost?: TabwireError;
}

/** The news of a dialog that the input opened can overtake the receipt for that input. */
const LATE_RECEIPT_MS = 1000;

/** The guard held all of the input back, so aiming again is safe. */
class Missed extends TabwireError {}

/** A part of the input got through, so the caller should hear what followed. */
export class Interrupted extends TabwireError {}

class Unapproved extends Error {
  constructor(readonly stakes: Stakes) {
    super("The step has not been approved.");
  }
}

type Prepare = () => Plan | Promise<Plan>;

/** `prepare` is called again after an approval, and when the page shifted and none of the input got through. */
export async function perform(work: Work, prepare: Prepare): Promise<Step> {
  let approved: Stakes | undefined;
  const weighed = async (): Promise<Plan> => {
    const plan = await prepare();
    // The tab may have gone to another site since the command began.
    const { url, gate, id } = work.tab;
    if (url && !plan.blind) gate.require(url, id, work.needs);
    const stakes = plan.weigh && asksFirst(work) ? await plan.weigh() : undefined;
    if (stakes?.state === approved?.state || (stakes && isApproved(work, stakes))) return plan;
    throw approved ? changedSinceApproval() : new Unapproved(stakes!);
  };
  try {
    return await performWhenStill(work, weighed);
  } catch (error) {
    if (!(error instanceof Unapproved)) throw error;
    await approve(work, approved = error.stakes);
    return performWhenStill(work, weighed);
  }
}

async function performWhenStill(work: Work, prepare: Prepare): Promise<Step> {
  let missed: unknown;
  const sentBefore = work.deadline.inputSent;
  for await (const _ of work.deadline.attempts(READY_MS)) {
    try {
      const step = await performOnce(work, await prepare());
      work.trail?.done(step);
      return step;
    } catch (error) {
      if (!(error instanceof Missed) && (!isGone(error) || work.deadline.inputSent !== sentBefore)) {
        throw error;
      }
      work.deadline.inputSent = sentBefore;
      missed = error;
    }
  }
  throw missed instanceof Missed ? missed : new TabwireError(
    "not_actionable",
    "The page kept replacing the target; nothing was sent.",
    "Wait for it to settle, then try again.",
  );
}

async function performOnce(work: Work, plan: Plan): Promise<Step> {
  const { tab: { log }, deadline } = work;
  const { frames, receipt } = plan.blind ? { frames: [], receipt: undefined } : await beginWatching(work, plan);
  const since = performance.now();
  const settling = new Settling(work, frames, since);
  const step: Step = { summary: plan.summary, notes: plan.target?.note ? [plan.target.note] : [], pending: [] };
  try {
    deadline.step = "the page was handling the input";
    deadline.inputSent = true;
    await plan.send().catch((error) => {
      // The input's own effect can stop the page or end its document before the browser acknowledges it.
      const overtaken = isGone(error) ||
        (plan.guard && error instanceof ProtocolError);
      if (!overtaken && !hasCode(error, "dialog_open")) throw error;
    });
    const settled = await settling.run(plan.needsEffect ?? false);
    if (plan.guard) confirmDelivery(work, plan.target!, settled, await receipt!);
    if (settled.undropped && plan.needsEffect) {
      throw new TabwireError(
        "rejected",
        "The drag began, but nothing took the drop.",
        "Check the page; Firefox cannot finish HTML5 drags at all.",
      );
    }
    const verified = log.dialog
      ? undefined
      : await plan.verify?.().catch((error) =>
        unlessGone(error) ?? " (the page moved on before it could be read back)"
      );
    step.summary += verified ?? "";
    step.pending = settled.pending.map(({ method, url }) => ({ method, url }));
    for (const { message, ...field } of settled.invalid) {
      step.notes.push(`the form was not sent: ${withRef(work, field)} says ${quote(message, 160)}`);
    }
    if (plan.needsEffect && !settled.effect) throw noChange(plan, log.takeNews().errors);
    if ((log.picker?.at ?? 0) >= since && plan.needsEffect) {
      step.notes.push("this opens a file picker; use `tabwire upload` on it");
    }
    return step;
  } catch (error) {
    if (hasCode(error, "no_browser")) {
      throw new TabwireError(error.code, `${error.message} Input was sent; its outcome is unknown.`, error.hint);
    }
    if (!hasCode(error, "no_tab", "not_granted") || !(await receipt ?? true)) throw error;
    return { ...step, lost: error };
  } finally {
    if (!log.dialog) settling.end();
  }
}

/** Resolves to the watched frames, the top one first, and to whether the input will have reached its target. */
async function beginWatching(
  work: Work,
  plan: Plan,
): Promise<{ frames: Frame[]; receipt?: Promise<boolean> }> {
  const { target, guard } = plan;
  const { session: { told }, tab } = work;
  const lineage: Frame[] = [];
  for (let frame = target?.frame; frame; frame = frame.outer) lineage.unshift(frame);

  // The last report's view is the baseline where it can be, so that what happened since is told too.
  let view = told.get(tab.id);
  const unmoved = lineage.length === 1 && view?.stretch === lineage[0].stretch;
  if (!view || !(view.complete || unmoved) || view.places[0].document !== lineage[0]?.place.document) {
    const now = await View.take(work, { nearby: true });
    const sameStretch = view?.skipped.above === now.skipped.above && view.skipped.below === now.skipped.below;
    if (!view || (view.places[0].document === now.places[0].document && !sameStretch)) told.set(tab.id, now);
    view = now;
  }
  const others = view.places.filter((place) => !lineage.some((frame) => frame.place.document === place.document));
  const frames = [...lineage, ...others.map((place) => new Frame(work, place))];
  const move = work.trail?.begin(plan, lineage);
  // A page that leaves cannot be asked afterwards. Input overtakes calls, so this goes before one that is waited for.
  const receipt = guard && new Frame(work, target!.frame.place, LATE_RECEIPT_MS).call("receipt").catch(() => false);
  const watched = await Promise.all(frames.map((frame, index) => {
    const order = guard && { input: guard, target: frame === target!.frame ? target!.identity : undefined };
    const beginning = inTime(frame, frame.call("beginAction", { guard: order, id: move?.elements[index] }))
      .then((locator) => (locator && (move!.locators[index] = locator), frame));
    return index < Math.max(1, lineage.length) ? beginning : beginning.catch(unlessOutOfReach);
  }));
  return { frames: watched.filter((frame) => frame !== undefined), receipt };
}

function confirmDelivery(work: Work, target: Found, { deliveries }: Settled, received: boolean): void {
  const name = nameElement(target.identity);
  const own = deliveries.find(({ frame }) => frame === target.frame)?.delivery;
  const blocked = deliveries.find(({ delivery }) => delivery.intruder);
  const intruder = blocked && withRef(work, { frame: blocked.frame, identity: blocked.delivery.intruder! });
  // The receipt is lost when the debugger is thrown out, but the page still knows.
  received ||= (own?.reached ?? "none") !== "none";
  if (!received && intruder) {
    throw new Missed(
      "not_actionable",
      `${name} kept giving way to ${intruder}; the input was held back from both.`,
      "Wait for the page to settle, then try again.",
    );
  }
  if (!received) {
    throw new TabwireError(
      "not_actionable",
      `The input was sent, but was not seen to reach ${name}.`,
      "Check the page with `tabwire snapshot` before repeating it.",
    );
  }
  // A menu that opens under the pointer has had its effect. A button that slid away has not been clicked.
  if (own?.reached === "begun" && own.shifted) {
    const message = `${name} got only the start of the input before it gave way to ${intruder}, which got none.`;
    throw new Interrupted(
      "not_actionable",
      message,
      "The page may have acted on that start; do not repeat it blindly.",
    );
  }
}

function noChange({ summary }: Plan, errors: string[]): TabwireError {
  return new TabwireError(
    "no_change",
    `The input was delivered (${summary}), but nothing changed.`,
    "Do not repeat it blindly; pass --allow-no-change if that is expected.",
    errors.length > 0 ? errors.slice(0, 5).map((error) => `error: ${quote(error, 200)}`) : undefined,
  );
}

/** Takes steps in turn. When one fails, the error says which were done. */
export async function inTurn<T>(items: T[], take: (item: T) => Promise<Step>): Promise<Step[]> {
  const steps: Step[] = [];
  try {
    for (const item of items) steps.push(await take(item));
    return steps;
  } catch (error) {
    if (steps.length === 0) throw error;
    const failure = toFailure(error);
    throw fromFailure({
      ...failure,
      details: [...failure.details ?? [], ...steps.map(({ summary }) => `done before this: ${summary}`)],
    });
  }
}
