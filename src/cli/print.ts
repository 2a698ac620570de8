// A command's outcome as a shell sees it: stdout, stderr and an exit code.

import { EXIT_CODES, type Failure } from "../base/errors.ts";
import { printable, squeeze } from "../base/text.ts";
import type { Printed } from "../link/protocol.ts";

function lines(text: string): string {
  return text === "" ? "" : `${printable(text)}\n`;
}

/** Without a text, prints JSON. */
export function printSuccess(data: unknown, text?: string): Printed {
  return { stdout: lines(text ?? JSON.stringify({ success: true, data, error: null })), stderr: "", exit: 0 };
}

export function printFailure({ code, message, hint, details }: Failure, json: boolean): Printed {
  const exit = EXIT_CODES[code];
  if (!json) {
    return { stdout: "", stderr: lines([squeeze(`tabwire: ${message} ${hint}`), ...details ?? []].join("\n")), exit };
  }
  const data = details ? { details } : null;
  return { stdout: lines(JSON.stringify({ success: false, data, error: message, code, hint })), stderr: "", exit };
}
