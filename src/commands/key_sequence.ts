// Several key presses as one command.

import * as z from "zod";
import { fromFailure, toFailure } from "../base/errors.ts";
import { parseChord } from "../browser/keys.ts";
import { renderReport, type Report } from "../browser/report.ts";
import { defineCommand } from "./command.ts";
import { deviceCommands } from "./devices.ts";

export const keySequenceCommands = [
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
    async run(context, { keys, repeat }) {
      // A misspelt last key is refused before the first is pressed.
      keys.forEach(parseChord);
      const press = deviceCommands.find(({ name }) => name === "press")!;
      const all = Array<string[]>(repeat).fill(keys).flat();
      const reports: Report[] = [];
      for (const key of all) {
        // Within a sequence, a key may only prepare the next.
        const report = await context.delegate(press, { key, allowNoChange: all.length > 1 }).catch((error) => {
          const failure = toFailure(error);
          const done = reports.map(({ action }) => `done before this: ${action}`);
          throw done.length > 0 ? fromFailure({ ...failure, details: [...failure.details ?? [], ...done] }) : error;
        });
        reports.push(report as Report);
      }
      return { reports };
    },
    render: ({ reports }) => reports.map(renderReport).join("\n"),
  }),
];
