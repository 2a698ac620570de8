// Actions of the pointer on a target: click, hover, check and drag.

import { TabwireError } from "../base/errors.ts";
import { nameElement } from "../snapshot/lines.ts";
import { perform, type Plan, type Step } from "./act.ts";
import { weighControl } from "./approval.ts";
import { BUTTONS, moveTo, type PointerAction, sendClick, sendPointer } from "./input.ts";
import { type Ready, ready, type Spot } from "./ready.ts";
import type { Target } from "./targets.ts";
import type { Work } from "./work.ts";

export interface ClickOptions extends Pick<Plan, "needsEffect" | "verify"> {
  times?: number;
  button?: number;
}

/** Libraries start a drag only after a few moves, and pick the drop target on a timer. */
function wiggle({ x, y }: Spot, offsets: number[]): PointerAction[] {
  return offsets.flatMap((offset) => [moveTo({ x: x + offset, y: y + offset }), { type: "pause", duration: 25 }]);
}

function clickPlan(work: Work, target: Ready, { times = 1, button = 0, ...rest }: ClickOptions): Plan {
  const verb = times === 2 ? "double-clicked" : ["clicked", "middle-clicked", "right-clicked"][button];
  Object.assign(work.tab.input, target.topPoint);
  return {
    summary: `${verb} ${nameElement(target.identity)}`,
    target,
    guard: times === 2 ? "dblclick" : "click",
    weigh: button === BUTTONS.right ? undefined : () => weighControl(target, times === 2 ? "double-click" : "click"),
    send: () => sendClick(work, target, times, button),
    ...rest,
  };
}

export function click(work: Work, target: Target, options: ClickOptions = {}): Promise<Step> {
  return perform(work, async () => clickPlan(work, await ready(work, target, "click"), options));
}

export function hover(work: Work, wanted: Target): Promise<Step> {
  return perform(work, async () => {
    const target = await ready(work, wanted, "hover");
    const { spot, topPoint } = target;
    Object.assign(work.tab.input, topPoint);
    // Two moves, since the browser drops one that ends where this pointer last was.
    const moves = [moveTo({ x: spot.x + 0.5, y: spot.y }), moveTo(spot)];
    return {
      summary: `hovered over ${nameElement(target.identity)}`,
      target,
      guard: "hover",
      send: () => sendPointer(work, spot.context, moves),
    };
  });
}

export function setChecked(work: Work, wanted: Target, checked: boolean): Promise<Step> {
  const word = checked ? "checked" : "unchecked";
  return perform(work, async () => {
    const target = await ready(work, wanted, "toggle");
    const { frame, identity } = target;
    const name = nameElement(identity);
    const isDone = async (): Promise<boolean> =>
      (await frame.call("readStates", { id: identity.id })).checked === checked;
    if (await isDone()) return { summary: `${name} was already ${word}`, target, send: () => Promise.resolve() };
    if (!checked && identity.role === "radio") {
      throw new TabwireError(
        "not_actionable",
        `${name} cannot be unchecked; nothing was sent.`,
        "Check another of its group.",
      );
    }
    const verify = async (): Promise<undefined> => {
      // A page may flip the box only once its server has agreed.
      for await (const _ of work.deadline.attempts(500)) if (await isDone()) return;
      throw new TabwireError(
        "rejected",
        `${name} got the click, but is not ${word}.`,
        "Run `tabwire snapshot` to see why.",
      );
    };
    return { ...clickPlan(work, target, { verify }), summary: `${word} ${name}` };
  });
}

export function drag(work: Work, from: Target, to: Target, needsEffect: boolean): Promise<Step> {
  return perform(work, async () => {
    // Nothing is picked up unless there is somewhere to put it.
    const goal = await ready(work, to, "hover");
    const source = await ready(work, from, "grab");
    const { context } = source.spot;
    return {
      summary: `dragged ${nameElement(source.identity)} to ${nameElement(goal.identity)}`,
      target: source,
      guard: "press",
      // Pressing and releasing on one control is a click.
      weigh: async () => await weighControl(goal, "drop") ?? await weighControl(source, "click"),
      needsEffect,
      async send() {
        let last = context;
        try {
          await sendPointer(work, context, [
            moveTo(source.spot),
            { type: "pointerDown", button: 0 },
            ...wiggle(source.spot, [3, 6, 10]),
          ]);
          // Reaching for the source may have scrolled the goal away, and picking it up may have moved it.
          const { spot, topPoint } = await ready(work, to, "drop");
          Object.assign(work.tab.input, topPoint);
          last = spot.context;
          await sendPointer(work, last, wiggle(spot, [2, 1, 0]));
        } finally {
          await sendPointer(work, last, [{ type: "pointerUp", button: 0 }]);
        }
      },
    };
  });
}
