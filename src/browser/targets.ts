// From a ref, a selector or a description to one element, or to the reason why there is none.

import { TabwireError } from "../base/errors.ts";
import { quote } from "../base/text.ts";
import type { Aim, AimOrder } from "../page/aim.ts";
import type { Point } from "../page/hit_test.ts";
import type { Matches, Query } from "../page/query.ts";
import { placeElement } from "../snapshot/lines.ts";
import type { Identity } from "../snapshot/tree.ts";
import { askAll, Frame, steadily, unlessGone } from "./frame.ts";
import { parseRef } from "./refs.ts";
import type { Work } from "./work.ts";

export type Target = string | Query;

export interface Found {
  frame: Frame;
  identity: Identity;
  /** To be told when a ref's element was replaced and found again. */
  note?: string;
}

/** How long a target may take to appear and become ready. */
export const READY_MS = 5000;
const SNAPSHOT_HINT = "Run `tabwire snapshot` for current refs.";

export function refFor({ session, tab }: Work, { frame, identity }: Found): string {
  const unique = session.refs.shownAs(frame.place, identity)?.unique ?? false;
  return session.refs.issue(tab.id, { place: frame.place, identity, unique });
}

export function withRef(work: Work, found: Found): string {
  return `${placeElement(found.identity)} [ref=${refFor(work, found)}]`;
}

function asQuery(target: Target): Query {
  if (typeof target !== "string") return target;
  const [, by, value] = /^(xpath|text|css)=(.*)$/s.exec(target) ??
    [, /^\(?\/\//.test(target) ? "xpath" : "css", target];
  return { by, value } as Query;
}

export function nameTarget(target: Target): string {
  if (typeof target === "string") return parseRef(target) ?? quote(target, 120);
  return `${target.by} ${quote(target.value, 80)}${
    "name" in target && target.name !== undefined ? ` named ${quote(target.name, 80)}` : ""
  }`;
}

export async function search(work: Work, target: Target): Promise<{ frame: Frame; answer: Matches }[]> {
  const wanted = asQuery(target);
  const answers = await steadily(
    work,
    async () => askAll(await Frame.top(work), (frame) => frame.call("query", wanted)),
  );
  if (!answers[0].answer.invalid) return answers;
  throw new TabwireError(
    "usage",
    `${nameTarget(target)} is neither a ref nor a valid selector.`,
    "Use a ref such as e3 from `tabwire snapshot`, CSS, or xpath=….",
  );
}

interface Intent {
  reading?: boolean;
  /** Where it costs no further call, the element is aimed at as well. */
  order?: AimOrder;
}

type Located = Found & { aim?: Aim };

/** Resolves to nothing while a selector matches nothing. A ref that is no longer good fails at once. */
export async function locate(work: Work, target: Target, intent: Intent = {}): Promise<Located | undefined> {
  const ref = typeof target === "string" ? parseRef(target) : undefined;
  if (ref) return locateRef(work, ref, intent);
  const answers = await search(work, target);
  const all = answers.flatMap(({ frame, answer }) => answer.first.map((identity) => ({ frame, identity })));
  const candidates =
    [all.filter(({ identity }) => identity.exact), all.filter(({ identity }) => identity.visible), all].find((list) =>
      list.length > 0
    ) ?? [];
  if (candidates.length <= 1) return candidates[0];
  const total = answers.reduce((sum, { answer }) => sum + answer.total, 0);
  const listed = candidates.slice(0, 8).map((found) => `- ${withRef(work, found)}`);
  throw new TabwireError(
    "ambiguous",
    `${nameTarget(target)} matches ${total} elements.`,
    "Use the ref of the one that you mean.",
    listed,
  );
}

async function locateRef(work: Work, ref: string, { reading = false, order }: Intent): Promise<Located> {
  const { identity: was, place, unique, tab } = work.session.refs.lookUp(ref);
  const stale = (fate: string, hint = SNAPSHOT_HINT): TabwireError =>
    new TabwireError("stale_ref", `${ref} was ${placeElement(was)}; ${fate}.`, hint);
  if (tab !== work.tab.id) throw stale(`it is in tab ${tab}, not ${work.tab.id}`, `Run \`tabwire tab ${tab}\` first.`);
  const frame = new Frame(work, place);
  const result = await askAttached(frame, () => frame.call("check", { was, unique, reading, order }));
  if (!result) throw stale(`its ${place.outer ? "frame" : "page"} has since been left or reloaded`);
  if (result.found === "nothing") throw stale("it has been removed");
  const found = { frame, identity: result.identity };
  if (result.found === "changed") {
    throw stale(`that element is now ${withRef(work, found)}`, "Use that ref if you mean it, or take a new snapshot.");
  }
  return result.found === "same"
    ? { ...found, aim: result.aim }
    : { ...found, note: `${ref} was replaced by the page and found again as ${refFor(work, found)}` };
}

/** Right after attaching, a frame of another site is not known yet although its document still stands. */
async function askAttached<T>(frame: Frame, ask: () => Promise<T>): Promise<T | undefined> {
  for await (const _ of frame.work.deadline.attempts(100)) {
    const answer = await ask().catch(unlessGone);
    if (answer) return answer;
  }
}

export function notFound(target: Target): TabwireError {
  return new TabwireError(
    "not_found",
    `Nothing matches ${nameTarget(target)}.`,
    "Run `tabwire snapshot` to see what is there.",
  );
}

/** Reads from a target, waiting a little for a selector to match. */
export async function readTarget<T>(
  work: Work,
  target: Target,
  read: (found: Found) => Promise<T>,
  reading = true,
): Promise<T> {
  work.deadline.step = `looking for ${nameTarget(target)}`;
  for await (const _ of work.deadline.attempts(READY_MS)) {
    try {
      const found = await locate(work, target, { reading });
      if (found) return await read(found);
    } catch (error) {
      unlessGone(error);
    }
  }
  throw notFound(target);
}

/** The element at a point of the top document's viewport, in whichever frame. */
export async function locatePoint(work: Work, point: Point): Promise<Found | undefined> {
  for (let frame = await Frame.top(work);;) {
    const under = await frame.call("identifyAt", point);
    const inner = under && frame.children.get(under.identity.id);
    if (!inner) return under && { frame, identity: under.identity };
    [frame, point] = [inner, under.inner!];
  }
}

/** The element that has the keyboard's focus, in whichever frame. */
export function locateFocus(work: Work): Promise<Found & { secret: boolean; page: boolean }> {
  return steadily(work, async () => {
    for (let frame = await Frame.top(work);;) {
      const { frame: element, ...focus } = await frame.call("focused");
      const inner = element === undefined ? undefined : frame.children.get(element);
      if (!inner) return { frame, ...focus };
      frame = inner;
    }
  });
}
