// A command's outcome as a shell sees it: stdout, stderr and an exit code.

import { EXIT_CODES, type Failure } from "../base/errors.ts";
import { printable, squeeze } from "../base/text.ts";
import type { Printed } from "../link/protocol.ts";

function lines(text: string): string {
  return text === "" ? "" : `${printable(text)}\n`;
}

/** Without a text, prints JSON. */
export function printSuccess(data: unknown, text?: string): Printed {
  return { stdout: lines(text ?? JSON.stringify(successJson(data))), stderr: "", exit: 0 };
}

export function successJson(data: unknown): object {
  return { success: true, data, error: null };
}

export function failureJson({ code, message, hint, details }: Failure): object {
  return { success: false, data: details ? { details } : null, error: message, code, hint };
}

export function jsonLine(value: object): string {
  return lines(JSON.stringify(value));
}

export function printFailure(failure: Failure, json: boolean): Printed {
  const { code, message, hint, details } = failure;
  const exit = EXIT_CODES[code];
  if (!json) {
    return { stdout: "", stderr: lines([squeeze(`tabwire: ${message} ${hint}`), ...details ?? []].join("\n")), exit };
  }
  return { stdout: jsonLine(failureJson(failure)), stderr: "", exit };
}
