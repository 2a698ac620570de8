// Runs a command line, or a call that a front has parsed, inside the hub.

import { toFailure } from "../base/errors.ts";
import type { Sessions } from "../browser/sessions.ts";
import type { Caller, Command } from "../commands/command.ts";
import type { Options } from "../commands/options.ts";
import { runCommand } from "../commands/runner.ts";
import { commandNamed } from "../commands/table.ts";
import type { Outcome, ParsedCall, Printed } from "../link/protocol.ts";
import { parseCommandLine } from "./parse.ts";
import { printFailure, printSuccess } from "./print.ts";

export async function serveCommandLine(argv: string[], sessions: Sessions, caller: Caller): Promise<Printed | "local"> {
  try {
    const call = parseCommandLine(argv, caller.env);
    if (typeof call === "string" || !("run" in call.command)) return "local";
    const { data, text } = await serveCall({ ...call, name: call.command.name }, sessions, caller);
    return printSuccess(data, text);
  } catch (error) {
    return printFailure(toFailure(error), argv.includes("--json"));
  }
}

/** The client is of this build, so its table and its checks are the hub's. */
export async function serveCall(
  { name, args, options }: Pick<ParsedCall, "name" | "args" | "options">,
  sessions: Sessions,
  caller: Caller,
): Promise<Outcome> {
  const command = commandNamed(name) as Command;
  const data = await runCommand(command, args, options as Options, sessions, caller);
  return { data, text: options.json ? undefined : command.render(data) };
}
