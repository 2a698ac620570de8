// Reading journals, and making reports and tests of them. None of this needs the hub or a browser.

import { dirname, relative, sep } from "node:path";
import * as z from "zod";
import { siteOf } from "../access/grants.ts";
import { TabwireError } from "../base/errors.ts";
import { count } from "../base/text.ts";
import { resolveEitherSide } from "../host/wsl.ts";
import { journalIds, removeJournal } from "../journal/folders.ts";
import { findJournal, listRuns, readRun } from "../journal/read.ts";
import type { Run } from "../journal/run.ts";
import { failureLine, renderBrief, renderList, renderRun } from "../journal/text.ts";
import { VERDICTS } from "../journal/verdict.ts";
import { flag } from "./arguments.ts";
import { save } from "./capture.ts";
import { defineLocalCommand } from "./command.ts";

const id = z.string().trim().min(1).optional().describe(
  "a journal's id, or a session's name; by default the newest of --session, or of all",
);
const limit = z.number().int().min(1);
const out = z.string().min(1).optional();
const words = z.string().trim().min(1).optional();

function resolve(given: string): string {
  return resolveEitherSide(process.cwd(), given);
}

/** The steps from that number on, and as many of each other list. */
function excerpt(run: Run, from: number, limit = Infinity): Run & { shortened?: string } {
  const [steps, failures, notes] = [
    run.steps.slice(from - 1, from - 1 + limit),
    run.failures.slice(0, limit),
    run.notes.slice(0, limit),
  ];
  const later = from - 1 + limit < run.steps.length ? ` Ask again from ${from + limit} for the next.` : "";
  const whole =
    steps.length + failures.length + notes.length === run.steps.length + run.failures.length + run.notes.length;
  const shortened = `Shortened to ${steps.length} of ${count(run.steps.length, "step")}, ${failures.length} of ${
    count(run.failures.length, "failure")
  } and ${notes.length} of ${count(run.notes.length, "note")}.${later}`;
  return whole ? run : { ...run, steps, failures, notes, shortened };
}

export const journalCommands = [
  defineLocalCommand({
    name: "journal list",
    aliases: ["journal"],
    summary: "list the journals, newest first",
    examples: ["journal list", "journal list --limit 100"],
    args: z.object({ limit: limit.default(20).describe("how many; default 20") }),
    positionals: [],
    runLocally: (home, { limit }) => Promise.resolve(listRuns(home, limit)),
    render: renderList,
  }),
  defineLocalCommand({
    name: "journal show",
    summary: "show a journal's steps, failures and notes",
    examples: ["journal show", "journal show 20270131-134500-250 --from 41 --limit 40"],
    args: z.object({
      id,
      from: limit.default(1).describe("the first step to show"),
      limit: limit.optional().describe("how many steps; by default all"),
    }),
    positionals: ["id"],
    runLocally: (home, { id, from, limit }, { session }) =>
      Promise.resolve(excerpt(readRun(home, id ?? session), from, limit)),
    render: renderRun,
  }),
  defineLocalCommand({
    name: "journal failures",
    summary: "list a journal's failed requests and errors, each with the step that set it off",
    examples: ["journal failures"],
    args: z.object({ id, limit: limit.optional().describe("how many; by default all") }),
    positionals: ["id"],
    runLocally(home, args, { session }) {
      const { id, failures } = readRun(home, args.id ?? session);
      const shown = failures.slice(0, args.limit);
      const shortened = `Shortened to the first ${shown.length} of ${failures.length}.`;
      return Promise.resolve({ id, failures: shown, ...shown.length < failures.length && { shortened } });
    },
    render: ({ failures, shortened }) =>
      [...failures.map(failureLine), shortened ?? []].flat().join("\n") || "no failure",
  }),
  defineLocalCommand({
    name: "journal brief",
    summary: "tell a coding agent, in short, what went wrong and how to get there",
    examples: ["journal brief"],
    args: z.object({ id }),
    positionals: ["id"],
    runLocally(home, { id }, { session }) {
      const run = readRun(home, id ?? session);
      return Promise.resolve({ id: run.id, brief: renderBrief(run) });
    },
    render: ({ brief }) => brief,
  }),
  defineLocalCommand({
    name: "journal report",
    summary: "write a test report: one HTML page with its screenshots inside, or Markdown",
    examples: [
      "journal report",
      "journal report --out billing.md",
      'journal report --verdict blocked --next "Renew the card"',
    ],
    args: z.object({
      id,
      out: out.describe("the file to write; by default tabwire-ID.html"),
      format: z.enum(["html", "markdown"]).optional().describe("by default from the file's name, else html"),
      name: words.describe("the test's name; by default the journal's title"),
      verdict: z.enum(VERDICTS).optional().describe("your own, instead of the one that the evidence gives"),
      next: words.describe("what the reader should do next"),
    }),
    positionals: ["id"],
    short: { out: "o" },
    async runLocally(home, { id, out, format, ...own }, { session }) {
      const run = readRun(home, id ?? session);
      format ??= /\.(md|markdown)$/i.test(out ?? "") ? "markdown" : "html";
      const path = resolve(out ?? `tabwire-${run.id}.${format === "html" ? "html" : "md"}`);
      const { files, verdict } = (await import("../journal/report.ts")).makeReport(home, run, own, format, path);
      for (const [file, base64] of files) await save(file, base64);
      return { path, verdict };
    },
    render: ({ path }) => path,
  }),
  defineLocalCommand({
    name: "journal export",
    summary: "write a journal as a test for WebdriverIO, Playwright or `tabwire run`",
    examples: [
      "journal export --format playwright --out billing.spec.mjs --login login.mjs",
      "journal export --format tabwire --base-url http://localhost:3000",
    ],
    args: z.object({
      id,
      format: z.enum(["webdriverio", "playwright", "tabwire"]).default("webdriverio").describe("default webdriverio"),
      out: out.describe("the file to write; by default standard output"),
      baseUrl: z.string().trim().refine(siteOf, "write it as https://staging.shop.example").optional()
        .describe("where the app runs; by default where it was recorded"),
      login: out.describe("what signs in first: a module, or for --format tabwire a script"),
    }),
    positionals: ["id"],
    short: { out: "o" },
    async runLocally(home, { id, format, out, baseUrl, login }, { session }) {
      const path = out && resolve(out);
      // The test imports its hook from where it lies itself.
      const from = login &&
        relative(path ? dirname(path) : "", resolve(login)).replaceAll(sep, "/").replace(/^(?!\.\.\/)/, "./");
      const hook = login ? { path: resolve(login), from: from! } : undefined;
      const { script, ...facts } = (await import("../journal/export.ts")).exportRun(
        readRun(home, id ?? session),
        format,
        baseUrl,
        hook,
      );
      if (path) await save(path, script, "utf8");
      return { ...facts, path, script: path ? undefined : script };
    },
    render: ({ path, script, variables, leftOut }) =>
      script?.trimEnd() ?? [
        path,
        ...variables.length > 0 ? [`set in the environment: ${variables.join(", ")}`] : [],
        ...leftOut.map((text) => `left out: ${text}`),
      ].join("\n"),
  }),
  defineLocalCommand({
    name: "journal delete",
    summary: "delete a journal, or all",
    examples: ["journal delete 20270131-134500-250", "journal delete --all"],
    args: z.object({
      id: id.describe("a journal's id, or a session's name for its newest"),
      all: flag("every journal"),
    }),
    positionals: ["id"],
    runLocally(home, { id, all }) {
      if (all === (id !== undefined)) {
        throw new TabwireError(
          "usage",
          "journal delete takes an id or --all.",
          "`tabwire journal list` shows the ids.",
        );
      }
      const deleted = all ? journalIds(home) : [findJournal(home, id)];
      for (const one of deleted) removeJournal(home, one);
      return Promise.resolve({ deleted });
    },
    render: ({ deleted }) => `deleted ${count(deleted.length, "journal")}`,
  }),
];
