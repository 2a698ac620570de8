// What a journal keeps of a command's arguments, so that a test can repeat it. What is not named here is not kept.

import { basename } from "node:path";
import { MASK } from "../access/mask.ts";
import { parseUrl } from "../browser/navigate.ts";
import type { Move } from "../browser/trail.ts";
import type { Action, StepEntry } from "../journal/format.ts";

// deno-lint-ignore no-explicit-any
export type Args = Record<string, any>;
export type Kept = Pick<StepEntry, "action" | "values" | "not">;

const LOOKS = /^(scroll|scrollintoview|highlight|screenshot)$/;

export function isJudging(name: string): boolean {
  return name === "wait" || name.startsWith("expect ");
}

/** Text from standard input is taken for a secret. */
function textIn({ text, more = [], stdin }: Args, index = 0): string[] {
  return [index > 0 ? more[2 * index - 1] : stdin ? MASK : text];
}

/** `index` counts the inputs of a command that sends several. */
export function keptOf(name: string, args: Args, index: number, move?: Move): Kept {
  switch (name) {
    case "open":
    case "tab new":
      return { action: "open", values: [parseUrl(args.url)] };
    case "click":
    case "download":
      return {
        action: args.newTab || args.button === "middle" ? "other" : args.button === "right" ? "rightclick" : "click",
      };
    case "fill":
      return { action: "fill", values: textIn(args, index) };
    case "type":
    case "keyboard type":
    case "keyboard inserttext":
      return { action: "type", values: textIn(args) };
    case "select":
      // A list that the page draws itself is worked by clicks.
      return move?.guard === "click" ? { action: "click" } : { action: "select", values: args.values ?? [args.text] };
    case "upload":
      return { action: "upload", values: args.files.map((file: string) => basename(file)) };
    case "press":
      return { action: "press", values: [args.key] };
    case "keyboard press":
      return { action: "press", values: [args.keys[index % args.keys.length]] };
    case "set viewport":
      return { action: "viewport", values: [String(args.width), String(args.height)] };
    case "dialog accept":
    case "dialog dismiss":
      return { action: name.split(" ")[1] as Action };
    case "wait":
      if (args.text) return { action: "expect text", values: [args.text], not: args.state === "hidden" || undefined };
      if (args.url) return { action: "expect url", values: [args.url] };
      return namedBy(name, args) ? { action: "expect state", values: [args.state ?? "visible"] } : { action: "look" };
    case "expect no-failures":
      return { action: "look" };
  }
  if (isJudging(name)) {
    const value = args.text ?? args.pattern ?? args.value ?? args.state ?? args.count;
    return { action: name as Action, values: [String(value)], not: args.not || undefined };
  }
  const plain = /^(back|forward|reload|dblclick|hover|focus|check|uncheck|drag)$/.test(name);
  return { action: plain ? name as Action : LOOKS.test(name) ? "look" : "other" };
}

/** The target that a command names without sending input to it. */
export function namedBy(name: string, { target, selector, to, in: within }: Args): string | undefined {
  if (name === "drag") return to;
  return isJudging(name) && !/^\d+$/.test(target ?? "") ? within ?? target ?? selector : undefined;
}
