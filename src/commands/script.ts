// Running the caller's own script.

import * as z from "zod";
import { evaluate } from "../browser/evaluate.ts";
import { learnSecrets } from "../browser/secrets.ts";
import { fromStdin, textOf } from "./arguments.ts";
import { defineCommand } from "./command.ts";

export const scriptCommands = [
  defineCommand({
    name: "eval",
    summary: "run JavaScript in the page and print its result",
    examples: ["eval document.title", "eval --stdin"],
    args: z.object({ script: z.string().optional().describe("an expression; a promise is awaited"), stdin: fromStdin }),
    positionals: ["script"],
    takesText: true,
    grant: "full",
    async run(context, args) {
      const script = await textOf(context, args.script, args.stdin);
      return context.onTab(async (work) => {
        await work.tab.connect(work.deadline);
        Object.assign(work.deadline, { step: "running the script", inputSent: true });
        const result = await evaluate(work, script);
        await learnSecrets(work);
        return { result };
      });
    },
    render: ({ result }) => typeof result === "string" ? result : JSON.stringify(result),
  }),
];
