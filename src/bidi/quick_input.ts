// Shortens the mapper's way with input, in which each event waits for a timer and for the answer to the one before.

import type { CdpSend } from "./cdp.ts";
import type { ParamsOf, Plain } from "./protocol.ts";

type Source = Plain<ParamsOf<"input.performActions">>["actions"][number];

const BUTTONS = [["left", 1], ["middle", 4], ["right", 2]] as const;

/** A move and whole clicks, sent at once; the browser keeps their order. Returns nothing for any other input. */
export function sendClicks(source: Source, send: CdpSend): Promise<unknown> | undefined {
  if (source.type !== "pointer") return undefined;
  const [move, ...rest] = source.actions;
  const isWhole = rest.length > 0 && rest.length % 2 === 0 &&
    rest.every(({ type }, index) => type === (index % 2 ? "pointerUp" : "pointerDown"));
  if (move.type !== "pointerMove" || !isWhole) return undefined;
  const { x, y } = move;
  return Promise.all([
    send("Input.dispatchMouseEvent", { type: "mouseMoved", x, y }),
    ...rest.map((action, index) => {
      const [button, bit] = BUTTONS[(action as { button: number }).button];
      const state = index % 2
        ? { type: "mouseReleased" as const }
        : { type: "mousePressed" as const, buttons: bit, force: 0.5 };
      return send("Input.dispatchMouseEvent", { x, y, button, clickCount: (index >> 1) + 1, ...state });
    }),
  ]);
}

/** Before every input the mapper asks the page whether it is on a Mac. */
export function asksPlatform(method: string, params: unknown): boolean {
  if (method !== "Runtime.callFunctionOn") return false;
  const { functionDeclaration: text } = params as { functionDeclaration: string };
  return text.length < 500 && /navigator\.platform\.toLowerCase\(\)\.includes\(.mac.\)/.test(text);
}
