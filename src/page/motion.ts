// Whether things are on the move. It never waits for a frame: the hub asks again.

import { unstyledFor } from "./changes.ts";
import { unscrolledFor } from "./events.ts";
import { contains } from "./flat_tree.ts";

const MOVES =
  /^(transform|translate|scale|top|left|right|bottom|inset|margin|width|height|(max|min)(Width|Height)|gridTemplate)/;
/** Two frames and a little. */
const STILL_MS = 40;

let sample: { element: WeakRef<Element>; box: string; at: number } | undefined;

/** Animations that will end, with the element and the properties that each one changes. */
export function runningAnimations(): { target: Element; properties: string[]; endsIn: number }[] {
  return document.getAnimations().flatMap(({ effect, playState }) => {
    if (playState !== "running" || !(effect instanceof KeyframeEffect) || !effect.target || effect.pseudoElement) {
      return [];
    }
    const { endTime, localTime } = effect.getComputedTiming();
    const endsIn = Number(endTime) - Number(localTime);
    return Number.isFinite(endsIn)
      ? { target: effect.target, properties: effect.getKeyframes().flatMap(Object.keys), endsIn }
      : [];
  });
}

export function isMoving(element: Element): boolean {
  if (
    runningAnimations().some(({ target, properties }) =>
      properties.some((name) => MOVES.test(name)) && contains(target, element)
    )
  ) return true;
  // Scripts and smooth scrolling move things without an animation; then only two looks can tell.
  const now = performance.now();
  const { x, y, width, height } = element.getBoundingClientRect();
  const box = [x, y, width, height].map(Math.round).join();
  if (sample?.element.deref() !== element || sample.box !== box) {
    sample = { element: new WeakRef(element), box, at: now };
  }
  return Math.min(unstyledFor(), unscrolledFor()) < STILL_MS && now - sample.at < STILL_MS;
}

export function isRevealing({ properties }: { properties: string[] }): boolean {
  return properties.some((name) => MOVES.test(name) || name === "opacity" || name === "visibility");
}
