// Commands that point at an element.

import * as z from "zod";
import { perform } from "../browser/act.ts";
import { takeFocus } from "../browser/fill.ts";
import { BUTTONS } from "../browser/input.ts";
import { click, drag, hover, setChecked } from "../browser/pointer.ts";
import { ready } from "../browser/ready.ts";
import { renderReport } from "../browser/report_text.ts";
import { nameElement } from "../snapshot/lines.ts";
import { allowNoChange, flag, target } from "./arguments.ts";
import { defineCommand } from "./command.ts";

export const button = z.enum(["left", "middle", "right"]).default("left").describe("which button");

export const pointerCommands = [
  defineCommand({
    name: "click",
    summary: "click an element and report what followed",
    examples: ["click e9", "click 'button[type=submit]'", "click e4 --button right"],
    args: z.object({ target, button, newTab: flag("open a link in a new tab, as a middle click does"), allowNoChange }),
    positionals: ["target"],
    grant: "act",
    run: (context, { target, button, newTab, allowNoChange }) =>
      context.acting((work) =>
        click(work, target, { button: BUTTONS[newTab ? "middle" : button], needsEffect: !allowNoChange })
      ),
    render: renderReport,
  }),
  defineCommand({
    name: "dblclick",
    summary: "double-click an element",
    examples: ["dblclick e9"],
    args: z.object({ target, allowNoChange }),
    positionals: ["target"],
    grant: "act",
    run: (context, { target, allowNoChange }) =>
      context.acting((work) => click(work, target, { times: 2, needsEffect: !allowNoChange })),
    render: renderReport,
  }),
  defineCommand({
    name: "hover",
    summary: "move the pointer over an element",
    examples: ["hover e4"],
    args: z.object({ target }),
    positionals: ["target"],
    grant: "act",
    run: (context, { target }) => context.acting((work) => hover(work, target)),
    render: renderReport,
  }),
  defineCommand({
    name: "focus",
    summary: "give an element the keyboard's focus",
    examples: ["focus e7"],
    args: z.object({ target }),
    positionals: ["target"],
    grant: "act",
    run: (context, args) =>
      context.acting((work) =>
        perform(work, async () => {
          const target = await ready(work, args.target, "focus");
          return { summary: `focused ${nameElement(target.identity)}`, target, send: () => takeFocus(target) };
        })
      ),
    render: renderReport,
  }),
  ...["check", "uncheck"].map((name) =>
    defineCommand({
      name,
      summary: `${name} a checkbox or switch${name === "check" ? ", or choose a radio button" : ""}`,
      examples: [`${name} e5`],
      args: z.object({ target }),
      positionals: ["target"],
      grant: "act",
      run: (context, { target }) => context.acting((work) => setChecked(work, target, name === "check")),
      render: renderReport,
    })
  ),
  defineCommand({
    name: "drag",
    summary: "drag one element onto another",
    examples: ["drag e4 e9"],
    args: z.object({ from: target, to: target, allowNoChange }),
    positionals: ["from", "to"],
    grant: "act",
    run: (context, { from, to, allowNoChange }) => context.acting((work) => drag(work, from, to, !allowNoChange)),
    render: renderReport,
  }),
];
