// The one error type that reaches users: a code from a closed set, a cause and a next step.

export const EXIT_CODES = {
  failed: 1,
  hub_failed: 1,
  navigation_failed: 1,
  script_error: 1,
  usage: 2,
  no_browser: 3,
  no_tab: 3,
  unknown_ref: 4,
  stale_ref: 4,
  not_found: 4,
  ambiguous: 4,
  not_actionable: 4,
  dialog_open: 4,
  unmet: 5,
  rejected: 5,
  no_change: 5,
  not_granted: 6,
  masked: 6,
  timeout: 7,
} as const;

export type ErrorCode = keyof typeof EXIT_CODES;

export interface Failure {
  code: ErrorCode;
  message: string;
  hint: string;
  /** Lines of evidence, such as the candidates of an ambiguous target. */
  details?: string[];
}

export class TabwireError extends Error implements Failure {
  constructor(readonly code: ErrorCode, message: string, readonly hint: string, readonly details?: string[]) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Anything unexpected keeps its own words: no cause is invented for it. */
export function toFailure(error: unknown): Failure {
  if (error instanceof TabwireError) {
    return { code: error.code, message: error.message, hint: error.hint, details: error.details };
  }
  const message = messageOf(error).replace(/\.?\s*$/, ".");
  return { code: "failed", message, hint: "If this repeats, report it with the command that you ran." };
}

export function fromFailure({ code, message, hint, details }: Failure): TabwireError {
  return new TabwireError(code, message, hint, details);
}

export function hasCode(error: unknown, ...codes: ErrorCode[]): error is TabwireError {
  return error instanceof TabwireError && codes.includes(error.code);
}

/** For promises whose failure changes nothing, such as clean-up on a connection that may be closed. */
export function ignore(): undefined {
  return undefined;
}
