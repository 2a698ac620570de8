// The stdin front: one JSON action a line in, one JSON result a line out, each as soon as it is done.

import { Buffer } from "node:buffer";
import { fstatSync } from "node:fs";
import { EXIT_CODES, TabwireError, toFailure } from "../base/errors.ts";
import type { Home } from "../host/home.ts";
import type { Printed } from "../link/protocol.ts";
import { draftAction, objectOf, parseJson, unknownKey } from "./action.ts";
import { checked, type Draft, type Values } from "./call.ts";
import { HubConnection } from "./connection.ts";
import { shortHelp } from "./help.ts";
import { failureJson, jsonLine, printSuccess, successJson } from "./print.ts";
import { decode, MAX_INPUT_BYTES, tooLarge, write } from "./stdio.ts";

const NEWLINE = 0x0a;

/** Goes on after a failure, and exits with the code of the first. */
export async function serveLines(_args: unknown, given: Values, home: Home): Promise<Printed> {
  // A terminal, or the null device that an agent's shell gives its commands.
  if (fstatSync(0).isCharacterDevice()) return printSuccess(null, shortHelp());
  const hub = new HubConnection(home);
  let exit = 0;
  let line = 0;
  for await (const bytes of splitLines(process.stdin)) {
    const name = `Line ${++line}`;
    let id: unknown;
    let result: object;
    try {
      if (!bytes) throw tooLarge(name);
      const text = decode(bytes, name).trim();
      if (text === "") continue;
      const request = objectOf(parseJson(text, name), name);
      id = request.id;
      result = successJson((await hub.run(checked(draftRequest(request, { ...given, json: true })))).data);
    } catch (error) {
      const failure = toFailure(error);
      exit ||= EXIT_CODES[failure.code];
      result = { ...failureJson(failure), line };
    }
    if (!write(1, jsonLine({ id, ...result }))) break;
  }
  return { stdout: "", stderr: "", exit };
}

function draftRequest({ id: _, action, args, session, timeout, ...rest }: Values, given: Values): Draft {
  const shape = 'A line is {"action": "…", "args": {…}}, with "id", "session" and "timeout" if wanted.';
  const [stray] = Object.keys(rest);
  if (stray !== undefined) throw unknownKey(stray, ["action", "args", "id", "session", "timeout"], shape);
  if (typeof action !== "string") throw new TabwireError("usage", 'The line names no "action".', shape);
  return draftAction(action, args ?? {}, {
    ...given,
    session: session ?? given.session,
    timeout: timeout ?? given.timeout,
  });
}

/** Yields nothing in place of a line as soon as it is too long, and skips its rest without keeping it. */
export async function* splitLines(
  source: AsyncIterable<Uint8Array>,
  limit = MAX_INPUT_BYTES,
): AsyncGenerator<Uint8Array | undefined> {
  let parts: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of source) {
    for (let start = 0; start < chunk.length;) {
      const found = chunk.indexOf(NEWLINE, start);
      const end = found < 0 ? chunk.length : found;
      const refused = size > limit;
      size += end - start;
      if (size <= limit) parts.push(chunk.subarray(start, end));
      else if (!refused) yield undefined;
      start = end + 1;
      if (found < 0) break;
      if (size <= limit) yield Buffer.concat(parts);
      [parts, size] = [[], 0];
    }
  }
  if (size > 0 && size <= limit) yield Buffer.concat(parts);
}
