// The commands that are other ways into the table: scripts, JSON lines, MCP and shell completion.

import * as z from "zod";
import { flag } from "./arguments.ts";
import { defineFrontCommand } from "./command.ts";

export const TOOL_SETS = ["input", "checks", "files", "inspect", "script", "record"] as const;

const keepGoing = flag("go on after a failure, and exit with the code of the first");

const tools = z.string().toLowerCase().refine(
  (list) => list.split(",").every((name) => ["all", ...TOOL_SETS].includes(name.trim())),
  `the sets are ${TOOL_SETS.join(", ")} and all`,
).optional().describe(`more tools, by set, with commas between: ${TOOL_SETS.join(", ")} or all`);

const journalOnly = flag("offer only the four tools that read journals");

export const FRONTS = {
  batch: defineFrontCommand({
    name: "batch",
    summary: "run several command lines in one call, until one fails",
    examples: [`batch "fill e3 'Ada Lovelace'" "check e5" "click e9"`],
    args: z.object({
      commands: z.array(z.string()).default([]).describe("one command line each; by default from standard input"),
      keepGoing,
      bail: flag("accepted from other tools; stopping at a failure is the default"),
    }),
    positionals: ["commands"],
  }),
  run: defineFrontCommand({
    name: "run",
    summary: "run a file of command lines, with variables, until one fails",
    examples: ["run billing.tabwire", "run billing.tabwire PHONE=090-1234-5678"],
    args: z.object({
      file: z.string().min(1).describe("a UTF-8 file, or - for standard input"),
      variables: z.array(z.string().regex(/^[A-Za-z_]\w*=/, "write NAME=value")).default([])
        .describe("NAME=value; secrets belong in the environment"),
      keepGoing,
    }),
    positionals: ["file", "variables"],
  }),
  lines: defineFrontCommand({
    name: "lines",
    summary: "answer one JSON action a line from standard input; also what no command does",
    examples: ["lines"],
    args: z.object({}),
    positionals: [],
  }),
  mcp: defineFrontCommand({
    name: "mcp",
    summary: "serve MCP on standard input and output",
    examples: ["mcp", "mcp --read-only", "mcp --tools files,inspect", "mcp --journal-only"],
    args: z.object({ tools, journalOnly }),
    positionals: [],
  }),
  mcpConfig: defineFrontCommand({
    name: "mcp config",
    summary: "print an MCP client's configuration for this machine",
    examples: ["mcp config cursor", "mcp config codex --read-only"],
    args: z.object({
      client: z.enum(["claude", "cursor", "codex", "vscode"]).default("claude").describe(
        "claude, cursor, codex or vscode",
      ),
      side: z.enum(["windows", "linux"]).optional().describe("under WSL, where the client runs"),
      tools,
      journalOnly,
    }),
    positionals: ["client"],
  }),
  completions: defineFrontCommand({
    name: "completions",
    summary: "print a shell's completion script",
    examples: ["completions bash"],
    args: z.object({ shell: z.enum(["bash", "zsh", "fish", "powershell"]).describe("bash, zsh, fish or powershell") }),
    positionals: ["shell"],
  }),
  completionsQuery: defineFrontCommand({
    name: "completions query",
    summary: "list what may come next; the completion scripts call this",
    examples: ["completions query --word=te -- get"],
    args: z.object({
      words: z.array(z.string()).default([]).describe("the finished words"),
      word: z.string().default("").describe("the word being typed"),
    }),
    positionals: ["words"],
  }),
};

export type FrontArgs<Name extends keyof typeof FRONTS> = z.output<typeof FRONTS[Name]["args"]>;
