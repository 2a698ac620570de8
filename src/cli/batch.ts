// The script front: `batch` and `run` take their steps in order, over one connection.

import { createReadStream } from "node:fs";
import * as z from "zod";
import { EXIT_CODES, hasCode, messageOf, TabwireError } from "../base/errors.ts";
import { quote } from "../base/text.ts";
import type { FrontArgs } from "../commands/fronts.ts";
import type { Home } from "../host/home.ts";
import type { Printed } from "../link/protocol.ts";
import { parseJson } from "./action.ts";
import { checked, type Values } from "./call.ts";
import { HubConnection } from "./connection.ts";
import { failureJson, jsonLine, printFailure, printSuccess, successJson } from "./print.ts";
import {
  atLine,
  checkSteps,
  draftStep,
  onLine,
  readStep,
  readSteps,
  type Step,
  textOf,
  type Variables,
} from "./script.ts";
import { readStdin, readText, write } from "./stdio.ts";

interface Script {
  steps: Step[];
  variables: Variables;
  fromStdin: boolean;
  keepGoing: boolean;
}

export async function runBatch(
  { commands, keepGoing, bail }: FrontArgs<"batch">,
  given: Values,
  home: Home,
): Promise<Printed> {
  if (keepGoing && bail) throw new TabwireError("usage", "--bail and --keep-going exclude each other.", "Give one.");
  const fromStdin = commands.length === 0;
  if (fromStdin && process.stdin.isTTY) {
    throw new TabwireError(
      "usage",
      "batch has no commands.",
      'Give each in quotes: tabwire batch "open …" "click e3".',
    );
  }
  const steps = fromStdin
    ? readPiped(await readStdin())
    : commands.map((source, index) => atLine(index + 1, () => readStep(source.trim(), index + 1)));
  return runScript({ steps, variables: new Map(), fromStdin, keepGoing }, given, home);
}

/** agent-browser pipes its batches as a JSON list of word lists. */
function readPiped(text: string): Step[] {
  if (!text.trimStart().startsWith("[")) return readSteps(text);
  const { data } = z.array(z.array(z.string()).min(1)).safeParse(parseJson(text, "Standard input"));
  if (data) return data.map((words, index) => ({ line: index + 1, words: words.map((word) => [word]) }));
  throw new TabwireError(
    "usage",
    "Standard input is no list of word lists.",
    'Write [["open", "…"], ["click", "e3"]].',
  );
}

export async function runFile(
  { file, variables, keepGoing }: FrontArgs<"run">,
  given: Values,
  home: Home,
): Promise<Printed> {
  const fromStdin = file === "-";
  const text = fromStdin ? await readStdin() : await readText(createReadStream(file), quote(file)).catch((error) => {
    if (hasCode(error, "usage")) throw error;
    throw new TabwireError("usage", `Cannot read ${quote(file)}: ${messageOf(error)}.`, "Check the path.");
  });
  const pairs = variables.map((pair) => pair.split(/=(.*)/s, 2) as [string, string]);
  return runScript({ steps: readSteps(text), variables: new Map(pairs), fromStdin, keepGoing }, given, home);
}

async function runScript(
  { steps, variables, fromStdin, keepGoing }: Script,
  given: Values,
  home: Home,
): Promise<Printed> {
  if (steps.length === 0) throw new TabwireError("usage", "There are no commands to run.", "Write one on each line.");
  checkSteps(steps, variables, given);
  let piped: Promise<string> | undefined;
  const hub = new HubConnection(home, { stdin: fromStdin ? undefined : () => piped ??= readStdin() });
  const results: object[] = [];
  let first: TabwireError | undefined;
  for (const step of steps) {
    const { line, assigns } = step;
    try {
      if (step.constant) {
        variables.set(assigns!, textOf(step.words[0], variables));
        continue;
      }
      const { data, text } = await hub.run(checked(draftStep(step, variables, given)));
      if (assigns) variables.set(assigns, text ?? JSON.stringify(successJson(data)));
      // What goes into a variable is not printed: it may be a revealed secret.
      if (given.json) results.push({ line, ...successJson(assigns ? null : data) });
      else if (!assigns) write(1, printSuccess(data, text).stdout);
    } catch (error) {
      const failure = onLine(line, error);
      first ??= failure;
      if (given.json) results.push({ line, ...failureJson(failure) });
      else write(2, printFailure(failure, false).stderr);
      // Later steps would use a value that was never read.
      if (!keepGoing || assigns) break;
    }
  }
  const summary = { ...first ? failureJson(first) : successJson(null), data: { results } };
  return { stdout: given.json ? jsonLine(summary) : "", stderr: "", exit: first ? EXIT_CODES[first.code] : 0 };
}
