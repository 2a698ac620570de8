// What part of the page is in view.

import * as z from "zod";
import { perform } from "../browser/act.ts";
import { ready } from "../browser/ready.ts";
import { renderReport } from "../browser/report_text.ts";
import { afterScrolling, scroll } from "../browser/scroll.ts";
import { nameElement } from "../snapshot/lines.ts";
import { target } from "./arguments.ts";
import { defineCommand } from "./command.ts";

const side = z.number().int().min(50).max(10_000).describe("CSS pixels");

export const viewportCommands = [
  defineCommand({
    name: "scroll",
    summary: "scroll the main container, or the one around a target",
    examples: ["scroll", "scroll up 300", "scroll down --selector e12"],
    args: z.object({
      direction: z.enum(["down", "up", "left", "right"]).default("down").describe("down, up, left or right"),
      pixels: z.number().int().positive().optional().describe("how far; by default most of a screen"),
      selector: target.optional().describe("a container, a frame, or something inside one"),
    }),
    positionals: ["direction", "pixels"],
    short: { selector: "s" },
    grant: "read",
    run: (context, { direction, pixels, selector }) =>
      context.acting((work) => scroll(work, direction, pixels, selector)),
    render: renderReport,
  }),
  ...(["scrollintoview", "highlight"] as const).map((name) =>
    defineCommand({
      name,
      summary: name === "highlight" ? "outline an element for two seconds" : "bring an element into view",
      examples: [`${name} e9`],
      args: z.object({ target }),
      positionals: ["target"],
      grant: "read",
      run: (context, args) =>
        context.acting((work) =>
          perform(work, async () => {
            const target = await ready(work, args.target, "see");
            const summary = `${name === "highlight" ? "highlighted" : "scrolled to"} ${nameElement(target.identity)}`;
            return {
              summary,
              target,
              send: () => name === "highlight" ? target.frame.call("highlight", target.identity) : afterScrolling(work),
            };
          })
        ),
      render: renderReport,
    })
  ),
  defineCommand({
    name: "set viewport",
    summary: "give the tab a viewport of this size, until the session closes",
    examples: ["set viewport 390 844", "set viewport 1280 720 2"],
    args: z.object({
      width: side,
      height: side,
      scale: z.number().min(0.5).max(4).optional().describe("device pixels to a CSS pixel"),
    }),
    positionals: ["width", "height", "scale"],
    grant: "act",
    run: (context, { width, height, scale }) =>
      context.acting((work) =>
        perform(work, () => ({
          summary: `set the viewport to ${width} x ${height}`,
          async send() {
            await work.tab.setViewport({ viewport: { width, height }, devicePixelRatio: scale ?? null }, work.deadline);
            await afterScrolling(work);
          },
        }))
      ),
    render: renderReport,
  }),
];
