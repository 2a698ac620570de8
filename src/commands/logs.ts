// The page's console and its errors.

import * as z from "zod";
import { count, squeeze } from "../base/text.ts";
import type { Bounded, Records } from "../browser/records.ts";
import { learnSecrets } from "../browser/secrets.ts";
import { flag } from "./arguments.ts";
import { defineCommand } from "./command.ts";
import type { Context } from "./context.ts";

export const clear = flag("empty the list afterwards");

/** A buffer's entries, with notes on what is missing from it. */
export function readRecords<T>(
  context: Context,
  pick: (records: Records) => Bounded<T>,
  clear: boolean,
): Promise<{ items: T[]; notes: string[] }> {
  return context.onTab(async (work) => {
    const { tab, deadline } = work;
    await tab.connect(deadline);
    await learnSecrets(work);
    const buffer = pick(tab.records);
    const { items, dropped } = buffer;
    if (clear) buffer.clear();
    const gaps = tab.records.gaps.filter(({ from, to }) => Date.parse(to!) - Date.parse(from) > 250);
    const notes = gaps.map(({ from, to }) => `nothing was recorded from ${from} to ${to}, while the tab was detached`);
    return { items, notes: dropped > 0 ? [...notes, `${count(dropped, "older item")} did not fit`] : notes };
  });
}

export function renderRecords(lines: string[], notes: string[]): string {
  return [...notes.map((note) => `note: ${note}`), ...lines.map(squeeze)].join("\n");
}

export const logCommands = [
  defineCommand({
    name: "console",
    summary: "list what the page has logged since the tab was first used",
    examples: ["console", "console --clear"],
    args: z.object({ clear }),
    positionals: [],
    grant: "read",
    concurrent: true,
    run: (context, { clear }) =>
      readRecords(context, ({ messages }) => messages, clear).then(({ items, notes }) => ({ messages: items, notes })),
    render: ({ messages, notes }) => renderRecords(messages.map(({ type, text }) => `[${type}] ${text}`), notes),
  }),
  defineCommand({
    name: "errors",
    summary: "list the page's uncaught errors",
    examples: ["errors"],
    args: z.object({ clear }),
    positionals: [],
    grant: "read",
    concurrent: true,
    run: (context, { clear }) =>
      readRecords(context, ({ errors }) => errors, clear).then(({ items, notes }) => ({ errors: items, notes })),
    render: ({ errors, notes }) =>
      renderRecords(errors.map(({ text, url, line }) => url ? `${text} at ${url}:${line}` : text), notes),
  }),
];
