// Starts a front command. Each loads only its own code.

import { type FrontArgs, FRONTS } from "../commands/fronts.ts";
import type { Home } from "../host/home.ts";
import type { Printed } from "../link/protocol.ts";
import type { Call, Values } from "./call.ts";

type Name = keyof typeof FRONTS;
type Start<Args> = (args: Args, given: Values, home: Home) => Printed | Promise<Printed>;

const STARTS: { [Key in Name]: () => Promise<Start<FrontArgs<Key>>> } = {
  batch: async () => (await import("./batch.ts")).runBatch,
  run: async () => (await import("./batch.ts")).runFile,
  lines: async () => (await import("./lines.ts")).serveLines,
  mcp: async () => (await import("../mcp/server.ts")).serveMcp,
  mcpConfig: async () => (await import("../mcp/config.ts")).printConfig,
  completions: async () => (await import("./completions.ts")).printScript,
  completionsQuery: async () => (await import("./completions.ts")).printCandidates,
};

export async function runFront(call: Call, home: Home): Promise<Printed> {
  const { command, args, given } = call;
  if (command.name === "doctor") return (await import("./doctor.ts")).runDoctor(call, home);
  const name = (Object.keys(FRONTS) as Name[]).find((name) => FRONTS[name] === command)!;
  return (await STARTS[name]())(args as never, given, home);
}
