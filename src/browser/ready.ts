// Waits until a target can take input at some point, in its own frame and in every frame around it.

import { TabwireError } from "../base/errors.ts";
import { ProtocolError } from "../bidi/connection.ts";
import type { Obstacle, Purpose } from "../page/aim.ts";
import type { Point } from "../page/hit_test.ts";
import { nameElement } from "../snapshot/lines.ts";
import { sessionOf } from "./chromium.ts";
import { type Frame, unlessGone } from "./frame.ts";
import { type Found, locate, nameTarget, notFound, READY_MS, type Target, withRef } from "./targets.ts";
import type { Work } from "./work.ts";

/** A point, with the context in whose viewport it is measured. */
export interface Spot extends Point {
  context: string;
}

export interface Ready extends Found {
  /** Where to send pointer input. */
  spot: Spot;
  /** The same point in the top document. */
  topPoint: Point;
  leavesField?: boolean;
}

export async function ready(work: Work, target: Target, purpose: Purpose): Promise<Ready> {
  const { deadline } = work;
  deadline.step = `waiting for ${nameTarget(target)} to be ready`;
  let failure = (): TabwireError => notFound(target);
  let outerRefusals = 0;
  let refused = false;
  for await (const _ of deadline.attempts(READY_MS)) {
    try {
      const order = { purpose, attempt: outerRefusals };
      const found = await locate(work, target, { order });
      if (!found) continue;
      const aim = found.aim ?? await found.frame.call("aim", { id: found.identity.id, ...order });
      const result = "point" in aim
        ? await throughFrames(found.frame, aim.point, purpose)
        : { ...aim, frame: found.frame };
      if ("spot" in result) return { ...found, identity: aim.identity, leavesField: aim.leavesField, ...result };
      // Our own scrolling moves things too, so an earlier, firmer reason stands.
      if (result.obstacle.passing && refused) continue;
      refused = true;
      if (result.frame !== found.frame) outerRefusals++;
      failure = () => refusal(work, nameElement(aim.identity), result.frame, result.obstacle);
      if (result.obstacle.lasting) break;
    } catch (error) {
      if (!(error instanceof ProtocolError)) unlessGone(error);
    }
  }
  throw failure();
}

async function throughFrames(
  start: Frame,
  point: Point,
  purpose: Purpose,
): Promise<Pick<Ready, "spot" | "topPoint"> | { frame: Frame; obstacle: Obstacle }> {
  let spot = { ...point, context: start.place.context };
  let session: string | undefined;
  for (let frame = start, outer; (outer = frame.outer); frame = outer) {
    const [result, inner, around] = await Promise.all([
      outer.call("aimThroughFrame", { frame: frame.place.outer!.element, point, purpose }),
      session ?? sessionOf(start),
      sessionOf(outer),
    ]);
    if ("obstacle" in result) return { frame: outer, obstacle: result.obstacle };
    point = result.point;
    session = inner;
    // Within one process browsers add a frame's offset but not its scale, so input goes to the outermost of them.
    if (around === session && spot.context === frame.place.context) spot = { ...point, context: outer.place.context };
  }
  return { spot, topPoint: point };
}

function refusal(work: Work, name: string, frame: Frame, { reason, cover }: Obstacle): TabwireError {
  if (!cover) {
    return new TabwireError(
      "not_actionable",
      `${name} ${reason}; nothing was sent.`,
      "Run `tabwire snapshot` to see what the page needs first.",
    );
  }
  const message = `${name} ${reason} ${withRef(work, { frame, identity: cover })}; nothing was sent.`;
  return new TabwireError(
    "not_actionable",
    message,
    "Deal with that element first; `tabwire snapshot -s <its ref>` shows it.",
  );
}
