// The keyboard and the mouse themselves, aimed at whatever has the focus or lies under the pointer.

import * as z from "zod";
import { TabwireError } from "../base/errors.ts";
import { inTurn, perform, type Plan, type Step } from "../browser/act.ts";
import { type Stakes, weighControl } from "../browser/approval.ts";
import { insertText } from "../browser/chromium.ts";
import type { Frame } from "../browser/frame.ts";
import { BUTTONS, moveTo, pressChord, sendKeys, sendPointer, sendSource, typeKeys } from "../browser/input.ts";
import { graphemes, isModifier, isTypable, keyFor, parseChord, workingKey } from "../browser/keys.ts";
import { renderReport } from "../browser/report_text.ts";
import { afterScrolling } from "../browser/scroll.ts";
import { type Found, locateFocus, locatePoint } from "../browser/targets.ts";
import type { Work } from "../browser/work.ts";
import { nameElement } from "../snapshot/lines.ts";
import { allowNoChange, fromStdin, textOf } from "./arguments.ts";
import { defineCommand } from "./command.ts";
import { button } from "./pointer.ts";

interface KeyInput {
  did: string;
  /** The keys that go down. */
  keys: string[];
  send(frame: Frame): Promise<void>;
  needsEffect?: boolean;
  text?: string;
}

function atFocus(work: Work, { did, keys, send, needsEffect, text }: KeyInput): Promise<Step> {
  const key = workingKey(keys, work.tab.input.held);
  return perform(work, async (): Promise<Plan> => {
    const target = await locateFocus(work);
    if (target.secret && text) work.session.masker.learn(text);
    return {
      summary: `${did} ${target.page ? "the page" : nameElement(target.identity)}`,
      target,
      guard: "key",
      needsEffect,
      weigh: key === undefined ? undefined : () => weighControl(target, "key", { key }),
      send: () => send(target.frame),
    };
  });
}

function press(work: Work, chord: string, allowNoChange: boolean): Promise<Step> {
  const keys = parseChord(chord);
  const needsEffect = !allowNoChange && !keys.every(isModifier);
  return atFocus(work, { did: `pressed ${chord} on`, keys, needsEffect, send: (frame) => pressChord(frame, keys) });
}

function atPointer(
  work: Work,
  did: string,
  send: (context: string) => Promise<void>,
  weigh?: (under: Found) => Promise<Stakes | undefined>,
): Promise<Step> {
  return perform(work, async () => {
    const { x, y } = work.tab.input;
    const under = await locatePoint(work, { x, y });
    if (!under) {
      throw new TabwireError(
        "not_actionable",
        `${x}, ${y} is outside the viewport; nothing was sent.`,
        "`tabwire get box <target>` gives coordinates.",
      );
    }
    return {
      summary: `${did} at ${Math.round(x)}, ${Math.round(y)} over ${nameElement(under.identity)}`,
      weigh: weigh && (() => weigh(under)),
      send: () => send(work.tab.log.top),
    };
  });
}

/** A press and its release are one click, so the release of an approved press is not asked about again. */
function mouseButton(work: Work, name: keyof typeof BUTTONS, down: boolean): Promise<Step> {
  const { input } = work.tab;
  let state = "";
  const send = (top: string): Promise<void> => {
    hold(work, name, down);
    input.approvedPress = down ? state : "";
    return sendPointer(work, top, [moveTo(input), { type: down ? "pointerDown" : "pointerUp", button: BUTTONS[name] }]);
  };
  return atPointer(work, `${down ? "pressed" : "released"} the ${name} button`, send, async (under) => {
    const stakes = name === "right" ? undefined : await weighControl(under, "click");
    state = stakes?.state ?? "";
    return !down && state === input.approvedPress ? undefined : stakes;
  });
}

function hold({ tab: { input } }: Work, what: string, down: boolean): void {
  if (down) input.held.add(what);
  else input.held.delete(what);
}

const key = z.string().min(1).describe("a character or a name such as Enter, Tab, Escape or ArrowDown");
const pixels = z.number().min(0).describe("CSS pixels in the viewport");

export const deviceCommands = [
  defineCommand({
    name: "press",
    aliases: ["key"],
    summary: "press a key or a combination on the focused element",
    examples: ["press Enter", "press Control+a"],
    args: z.object({ key, allowNoChange }),
    positionals: ["key"],
    grant: "act",
    run(context, { key, allowNoChange }) {
      parseChord(key);
      return context.acting((work) => press(work, key, allowNoChange));
    },
    render: renderReport,
  }),
  defineCommand({
    name: "keyboard press",
    summary: "press keys or combinations one after another",
    examples: ["keyboard press Tab Tab Enter", "keyboard press ArrowDown --repeat 3"],
    args: z.object({
      keys: z.array(z.string().min(1)).min(1).max(100).describe("keys or combinations, as for press"),
      repeat: z.number().int().min(1).max(100).default(1).describe("how many times to press them all"),
    }),
    positionals: ["keys"],
    grant: "act",
    run(context, { keys, repeat }) {
      // A misspelt last key is refused before the first is pressed.
      keys.forEach(parseChord);
      const all = Array<string[]>(repeat).fill(keys).flat();
      // Within a sequence, a key may only prepare the next.
      return context.acting((work) => inTurn(all, (key) => press(work, key, all.length > 1)));
    },
    render: renderReport,
  }),
  ...([["keydown", "keyDown", "held"], ["keyup", "keyUp", "released"]] as const).map(([name, type, did]) =>
    defineCommand({
      name,
      summary: name === "keydown" ? "hold a key down" : "release a key",
      examples: [`${name} Shift`],
      args: z.object({ key }),
      positionals: ["key"],
      grant: "act",
      run(context, { key }) {
        const value = keyFor(key);
        return context.acting((work) => {
          if (type === "keyUp" && !work.tab.input.held.has(value)) {
            throw new TabwireError("usage", `${key} is not held.`, `Run \`tabwire keydown ${key}\` first.`);
          }
          const send = (frame: Frame): Promise<void> => {
            hold(work, value, type === "keyDown");
            return sendKeys(frame, [{ type, value }]);
          };
          return atFocus(work, { did: `${did} ${key} on`, keys: type === "keyDown" ? [value] : [], send });
        });
      },
      render: renderReport,
    })
  ),
  ...([["type", typeKeys, "key by key"], ["inserttext", insertText, "at once, without key events"]] as const).map((
    [name, send, how],
  ) =>
    defineCommand({
      name: `keyboard ${name}`,
      summary: `enter text at the focus, ${how}`,
      examples: [`keyboard ${name} "hello"`],
      args: z.object({
        text: z.string().min(1, "it is empty").optional().describe("the text"),
        stdin: fromStdin,
        allowNoChange,
      }),
      positionals: ["text"],
      takesText: true,
      grant: "act",
      async run(context, args) {
        const text = await textOf(context, args.text, args.stdin);
        return context.acting((work) =>
          atFocus(work, {
            did: "typed into",
            keys: send === typeKeys ? graphemes(text).filter(isTypable) : [],
            text,
            needsEffect: !args.allowNoChange,
            send: (frame) => send(frame, text),
          })
        );
      },
      render: renderReport,
    })
  ),
  defineCommand({
    name: "mouse move",
    summary: "move the pointer to a point",
    examples: ["mouse move 200 120"],
    args: z.object({ x: pixels, y: pixels }),
    positionals: ["x", "y"],
    grant: "act",
    run: (context, point) =>
      context.acting((work) => {
        Object.assign(work.tab.input, point);
        return atPointer(work, "put the pointer", (top) => sendPointer(work, top, [moveTo(point)]));
      }),
    render: renderReport,
  }),
  ...["down", "up"].map((name) =>
    defineCommand({
      name: `mouse ${name}`,
      summary: `${name === "down" ? "press" : "release"} a mouse button where the pointer is`,
      examples: [`mouse ${name}`],
      args: z.object({ button }),
      positionals: ["button"],
      grant: "act",
      run: (context, { button }) =>
        context.acting((work) => {
          if (name === "up" && !work.tab.input.held.has(button)) {
            throw new TabwireError("usage", `The ${button} button is not down.`, "Run `tabwire mouse down` first.");
          }
          return mouseButton(work, button, name === "down");
        }),
      render: renderReport,
    })
  ),
  defineCommand({
    name: "mouse wheel",
    summary: "turn the wheel where the pointer is",
    examples: ["mouse wheel 400", "mouse wheel -400"],
    args: z.object({
      dy: z.number().int().describe("pixels down"),
      dx: z.number().int().default(0).describe("pixels to the right"),
    }),
    positionals: ["dy", "dx"],
    takesText: true,
    grant: "act",
    run: (context, { dy, dx }) =>
      context.acting((work) =>
        atPointer(work, "turned the wheel", async (top) => {
          const { x, y } = work.tab.input;
          await sendSource(work, top, {
            type: "wheel",
            id: "wheel",
            actions: [{ type: "scroll", x: Math.round(x), y: Math.round(y), deltaX: dx, deltaY: dy }],
          });
          await afterScrolling(work);
        })
      ),
    render: renderReport,
  }),
];
