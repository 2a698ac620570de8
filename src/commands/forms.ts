// Commands that put values into a page, and files into and out of it.

import * as z from "zod";
import { TabwireError } from "../base/errors.ts";
import { inTurn } from "../browser/act.ts";
import { choose } from "../browser/choose.ts";
import { checkUploads, download, upload } from "../browser/files.ts";
import { enterText } from "../browser/fill.ts";
import { renderReport } from "../browser/report_text.ts";
import { flag, fromStdin, target, textOf } from "./arguments.ts";
import { defineCommand } from "./command.ts";

export const formCommands = [
  defineCommand({
    name: "fill",
    summary: "replace the text of one or more fields, and read it back",
    examples: ['fill e7 "090-1234-5678"', "fill e3 Ada e4 Lovelace e5 2027-01-31", "fill e8 --stdin"],
    args: z.object({
      target,
      text: z.string().optional().describe("the text; a date as 2027-01-31"),
      more: z.array(z.string()).default([]).describe("further pairs of target and text"),
      stdin: fromStdin,
      keys: flag("press a key for every character"),
    }),
    positionals: ["target", "text", "more"],
    takesText: true,
    grant: "act",
    async run(context, { target, text, more, stdin, keys }) {
      if (more.length % 2 !== 0) {
        throw new TabwireError(
          "usage",
          "fill takes pairs of target and text; one is incomplete.",
          "Quote text that has spaces.",
        );
      }
      const words = [target, await textOf(context, text, stdin), ...more];
      const pairs = words.flatMap((word, index) => index % 2 === 0 ? [[word, words[index + 1]]] : []);
      return context.acting((work) =>
        inTurn(pairs, ([field, text]) => enterText(work, field, { text, append: false, keys }))
      );
    },
    render: renderReport,
  }),
  defineCommand({
    name: "type",
    summary: "add text to a field, key by key",
    examples: ['type e7 " and more"'],
    args: z.object({ target, text: z.string().optional().describe("the text"), stdin: fromStdin }),
    positionals: ["target", "text"],
    takesText: true,
    grant: "act",
    async run(context, args) {
      const text = await textOf(context, args.text, args.stdin);
      return context.acting((work) => enterText(work, args.target, { text, append: true, keys: true }));
    },
    render: renderReport,
  }),
  defineCommand({
    name: "select",
    summary: "choose options by label or value",
    examples: ["select e6 Japan", "select e7 red green"],
    args: z.object({ target, values: z.array(z.string()).min(1).describe("labels or values") }),
    positionals: ["target", "values"],
    takesText: true,
    grant: "act",
    run: (context, { target, values }) => context.acting((work) => choose(work, target, values)),
    render: renderReport,
  }),
  defineCommand({
    name: "upload",
    summary: "give files to a file input, or to the button that opens one",
    examples: ["upload e5 invoice.pdf"],
    args: z.object({ target, files: z.array(z.string()).min(1).describe("paths") }),
    positionals: ["target", "files"],
    grant: "act",
    async run(context, { target, files }) {
      const paths = files.map((file) => context.path(file));
      await checkUploads(paths, context.sessions.home.dir);
      return context.acting((work) => upload(work, target, paths));
    },
    render: renderReport,
  }),
  defineCommand({
    name: "download",
    summary: "click an element and save the file that it downloads",
    examples: ["download e5 report.csv"],
    args: z.object({ target, path: z.string().min(1).describe("the file to write, or a folder") }),
    positionals: ["target", "path"],
    grant: "act",
    async run(context, { target, path }) {
      const report = await context.acting((work) => download(work, target, context.path(path)));
      return { ...report, path: report.downloads.findLast((file) => file.path)?.path };
    },
    render: renderReport,
  }),
];
