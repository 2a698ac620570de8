// What a client and the hub say to each other after the handshake.

import { TabwireError } from "../base/errors.ts";

/** Where a command was called from. The hub's own folder and environment mean nothing. */
export interface Origin {
  cwd: string;
  env: Record<string, string | undefined>;
}

export interface Printed {
  stdout: string;
  stderr: string;
  exit: number;
}

/** A command that a long-lived front has parsed itself. */
export interface ParsedCall extends Origin {
  name: string;
  args: Record<string, unknown>;
  options: Record<string, unknown>;
  /** Comes back with the call's notices. */
  tag: number;
  /** The session is this client's own, and ends when the client goes away. */
  ownSession: boolean;
}

export interface Outcome {
  data: unknown;
  /** Absent under `--json`. */
  text?: string;
}

/** What only the hub knows, for `doctor`. */
export interface HubReport {
  pid: number;
  browsers: { name: string; kind: string; profile: string; paired: boolean }[];
  sawOutdatedExtension: boolean;
  /** The names of the proxy variables that it was started with. */
  proxies: string[];
}

export interface RoundTrip {
  /** How many tabs are granted. With none, nothing was sent. */
  tabs: number;
  ms?: number;
}

export interface HubApi {
  /** The hub parses too, so that a client loads no parser. "local" sends the command line back. */
  cli(params: Origin & { argv: string[] }): Printed | "local";
  call(params: ParsedCall): Outcome;
  examine(params: null): HubReport;
  roundTrip(params: { browser: string }): RoundTrip;
  /** Every build keeps this call as it is: a newer client retires an older hub with it. */
  stop(params: { force: boolean }): { stopping: boolean };
}

export interface ClientApi {
  stdin(params: null): string;
  /** Resolves to the line that a person typed at the client's terminal, or to null where there is none. */
  ask(params: { text: string }): string | null;
  /** Something to tell the user while the command is still waiting. */
  notice(params: { text: string; tag?: number }): void;
}

export function hubLost(): TabwireError {
  return new TabwireError(
    "hub_failed",
    "The hub stopped before it answered, so the command's outcome is unknown.",
    "Check the page before repeating it.",
  );
}
