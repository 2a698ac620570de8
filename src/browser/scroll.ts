// Scrolls the container that really scrolls, in whichever frame.

import type { Direction } from "../page/scrolling.ts";
import { nameElement } from "../snapshot/lines.ts";
import { perform, type Step } from "./act.ts";
import { askAll, Frame } from "./frame.ts";
import { readTarget, type Target } from "./targets.ts";
import type { Work } from "./work.ts";

/** Two frames. Scroll events and intersection observers, which load more content, come with the next one. */
const SCROLL_EVENTS_MS = 40;

export function afterScrolling({ deadline }: Work): Promise<void> {
  return deadline.sleep(SCROLL_EVENTS_MS);
}

async function findScroller(
  work: Work,
  direction: Direction,
  within?: Target,
): Promise<{ frame: Frame; id: number } | undefined> {
  if (within === undefined) {
    const answers = await askAll(await Frame.top(work), (frame) => frame.call("mainScroller", { direction }));
    const ranked = answers.flatMap(({ frame, answer }) => answer ? { frame, ...answer } : []);
    return ranked.sort((a, b) => b.rank - a.rank)[0];
  }
  return readTarget(work, within, async (found) => {
    let from = found.identity.id;
    for (
      let frame: Frame | undefined = found.frame;
      frame;
      from = frame.place.outer?.element ?? 0, frame = frame.outer
    ) {
      const own = await frame.call("mainScroller", { direction, from });
      const inner = frame === found.frame ? frame.children.get(from) : undefined;
      const framed = await inner?.call("mainScroller", { direction });
      if (framed) return { frame: inner!, id: framed.id };
      if (own) return { frame, id: own.id };
    }
  });
}

export function scroll(work: Work, direction: Direction, pixels?: number, within?: Target): Promise<Step> {
  return perform(work, async () => {
    const scroller = await findScroller(work, direction, within);
    if (!scroller) {
      return {
        summary: `nothing scrolls ${direction}: all of it is in view`,
        send: () => Promise.resolve(),
      };
    }
    const { frame, id } = scroller;
    const identity = await frame.call("identify", { id });
    let outcome = "";
    return {
      summary: "",
      target: { frame, identity },
      async send() {
        const { moved, position, end, page } = await frame.call("scrollBy", { id, direction, pixels });
        const name = page ? frame.place.outer ? "the frame" : "the page" : nameElement(identity);
        outcome = moved > 0
          ? `scrolled ${name} ${direction} ${moved} px, to ${position} of ${end}`
          : `${name} is at its end; it scrolls ${direction} no further`;
        await afterScrolling(work);
      },
      verify: () => Promise.resolve(outcome),
    };
  });
}
