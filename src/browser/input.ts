// Trusted pointer and key input, as BiDi actions.

import type { ParamsOf, Plain } from "../bidi/protocol.ts";
import { insertText } from "./chromium.ts";
import { type Frame, unlessGone } from "./frame.ts";
import { graphemes, isTypable } from "./keys.ts";
import type { Ready } from "./ready.ts";
import type { Work } from "./work.ts";

type Source = Plain<ParamsOf<"input.performActions">>["actions"][number];
export type PointerAction = Extract<Source, { type: "pointer" }>["actions"][number];
type KeyAction = Extract<Source, { type: "key" }>["actions"][number];

export const BUTTONS = { left: 0, middle: 1, right: 2 } as const;
/** The browser remembers every action until it is told to release them. */
const RELEASE_EVERY = 200;

export async function sendSource({ tab, deadline }: Work, context: string, source: Source): Promise<void> {
  const releasing = source.actions.at(-1)?.type === "pointerUp" &&
    !source.actions.some(({ type }) => type === "pointerDown");
  if (++tab.input.sent % RELEASE_EVERY === 0 && tab.input.held.size === 0 && !releasing) {
    await tab.send("input.releaseActions", { context }, deadline);
  }
  await tab.send("input.performActions", { context, actions: [source] }, deadline);
}

export function moveTo({ x, y }: { x: number; y: number }): PointerAction {
  return { type: "pointerMove", x, y };
}

/** The pointer that `mouse`, `hover` and `drag` move. It keeps its buttons between commands. */
export function sendPointer(work: Work, context: string, actions: PointerAction[]): Promise<void> {
  return sendSource(work, context, { type: "pointer", id: "mouse", actions });
}

export async function sendClick(work: Work, { spot, frame, leavesField }: Ready, times = 1, button = 0): Promise<void> {
  const [down, up]: PointerAction[] = [{ type: "pointerDown", button }, { type: "pointerUp", button }];
  // With a pointer of its own, a click soon after another is not taken for a double click.
  const id = `click ${work.tab.input.sent}`;
  const send = (actions: PointerAction[]): Promise<void> =>
    sendSource(work, spot.context, { type: "pointer", id, actions });
  if (!leavesField || times > 1) return send([moveTo(spot), ...Array(times).fill([down, up]).flat()]);
  // A field that is left may show or hide a message, which moves the target between press and release.
  await send([moveTo(spot), down]);
  const { x, y } = await frame.call("drift").catch(unlessGone) ?? { x: 0, y: 0 };
  await send(Math.hypot(x, y) > 1 ? [moveTo({ x: Math.max(0, spot.x + x), y: Math.max(0, spot.y + y) }), up] : [up]);
}

export function sendKeys(frame: Frame, actions: KeyAction[]): Promise<void> {
  return sendSource(frame.work, frame.place.context, { type: "key", id: "keyboard", actions });
}

function chordActions(keys: string[]): KeyAction[] {
  return [
    ...keys.map((value) => ({ type: "keyDown" as const, value })),
    ...keys.toReversed().map((value) => ({ type: "keyUp" as const, value })),
  ];
}

export function pressChord(frame: Frame, keys: string[]): Promise<void> {
  return sendKeys(frame, chordActions(keys));
}

/** A key for each character. Line breaks and tabs are inserted, because their keys would send or leave. */
export async function typeKeys(frame: Frame, text: string): Promise<void> {
  let keys: string[] = [];
  let breaks = "";
  const flush = async (): Promise<void> => {
    if (keys.length > 0) await sendKeys(frame, keys.flatMap((key) => chordActions([key])));
    keys = [];
  };
  for (const grapheme of graphemes(text)) {
    // Editors double a line break that comes alone, so it takes the next character along.
    if (grapheme === "\n") breaks += grapheme;
    else if (isTypable(grapheme) && !breaks) keys.push(grapheme);
    else {
      await flush();
      await insertText(frame, breaks + grapheme);
      breaks = "";
    }
    // Once sent, keys cannot be called back, so a deadline can stop only between batches.
    if (keys.length >= 50) await flush();
  }
  await flush();
  if (breaks) await insertText(frame, breaks);
}
