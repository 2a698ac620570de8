// Runs a command line inside the hub.

import { toFailure } from "../base/errors.ts";
import type { Sessions } from "../browser/sessions.ts";
import type { Caller } from "../commands/command.ts";
import { runCommand } from "../commands/runner.ts";
import type { Printed } from "../link/protocol.ts";
import { parseCommandLine } from "./parse.ts";
import { printFailure, printSuccess } from "./print.ts";

export async function serveCommandLine(argv: string[], sessions: Sessions, caller: Caller): Promise<Printed | "local"> {
  try {
    const call = parseCommandLine(argv, caller.env);
    if (typeof call === "string" || "runLocally" in call.command) return "local";
    const { command, args, options } = call;
    const data = await runCommand(command, args, options, sessions, caller);
    return printSuccess(data, options.json ? undefined : command.render(data));
  } catch (error) {
    return printFailure(toFailure(error), argv.includes("--json"));
  }
}
