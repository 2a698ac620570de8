// Pictures and PDFs of the page.

import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import * as z from "zod";
import { messageOf, TabwireError } from "../base/errors.ts";
import { printPdf, screenshot } from "../browser/capture.ts";
import { flag } from "./arguments.ts";
import { defineCommand } from "./command.ts";

/** In centimetres. */
const PAPER = {
  a4: { width: 21, height: 29.7 },
  a3: { width: 29.7, height: 42 },
  letter: { width: 21.59, height: 27.94 },
  legal: { width: 21.59, height: 35.56 },
};

export async function save(path: string, content: string, encoding: "base64" | "utf8" = "base64"): Promise<void> {
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, content, encoding);
  } catch (error) {
    throw new TabwireError("failed", `Cannot write ${path}: ${messageOf(error)}.`, "Give another path.");
  }
}

export const captureCommands = [
  defineCommand({
    name: "screenshot",
    summary: "save a picture of the viewport, the page or an element",
    examples: ["screenshot", "screenshot page.png --full", "screenshot e12 form.jpg", "screenshot --annotate"],
    args: z.object({
      target: z.string().min(1).optional().describe(
        "a ref or selector; alone, a name ending in .png, .jpg or .jpeg is the path",
      ),
      path: z.string().min(1).optional().describe("the file to write; by default one in the home's screenshots folder"),
      full: flag("the whole page"),
      annotate: flag("draw refs on the picture, and list them"),
      format: z.enum(["png", "jpeg"]).optional().describe("by default from the path, else png"),
      quality: z.number().int().min(1).max(100).optional().describe("for jpeg"),
      maxSide: z.number().int().min(100).max(16_000).default(2000).describe(
        "shrink to this many pixels a side; default 2000",
      ),
    }),
    positionals: ["target", "path"],
    short: { full: "f" },
    grant: "read",
    async run(context, args) {
      const onlyPath = args.path === undefined && /\.(png|jpe?g)$/i.test(args.target ?? "");
      const [target, given] = onlyPath ? [undefined, args.target] : [args.target, args.path];
      if (target && args.full) {
        throw new TabwireError("usage", "--full and a target exclude each other.", "End a path in .png or .jpg.");
      }
      const format = args.format ?? (/\.jpe?g$/i.test(given ?? "") ? "jpeg" : "png");
      const path = given ? context.path(given) : join(
        context.sessions.home.screenshots,
        `${new Date().toISOString().replace(/[:.]/g, "-")}-${context.session.name}.${format}`,
      );
      const { base64, ...shot } = await context.onTab((work) => screenshot(work, { ...args, target, format }));
      await save(path, base64);
      if (shot.scale !== 1) {
        context.caller.notice(`${shot.width} x ${shot.height} px, at scale ${shot.scale}; --max-side sets the limit`);
      }
      return { path, ...shot };
    },
    render: ({ path, labels }) => [path, ...labels].join("\n"),
  }),
  defineCommand({
    name: "pdf",
    summary: "print the page to a PDF file",
    examples: ["pdf invoice.pdf", "pdf report.pdf --paper letter --landscape"],
    args: z.object({
      path: z.string().min(1).describe("the file to write"),
      paper: z.enum(["a4", "a3", "letter", "legal"]).default("a4").describe("the paper size; default a4"),
      landscape: flag("turn the paper"),
      scale: z.number().min(0.1).max(2).default(1).describe("zoom, from 0.1 to 2"),
      background: flag("print background colours and images"),
    }),
    positionals: ["path"],
    grant: "read",
    async run(context, { paper, landscape, scale, background, ...args }) {
      const path = context.path(args.path);
      await save(
        path,
        await context.onTab((work) =>
          printPdf(work, { page: PAPER[paper], orientation: landscape ? "landscape" : "portrait", scale, background })
        ),
      );
      return { path };
    },
    render: ({ path }) => path,
  }),
];
