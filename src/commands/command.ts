// A command is declared once. The command line, help and the reference all derive from the declaration.

import type * as z from "zod";
import type { Grant } from "../access/grants.ts";
import type { Terminal } from "../browser/person.ts";
import type { Home } from "../host/home.ts";
import type { Origin } from "../link/protocol.ts";
import type { Context } from "./context.ts";

/** The front that a command came through. */
export interface Caller extends Origin, Terminal {
  signal: AbortSignal;
  stdin(): Promise<string>;
}

interface Declaration<Schema extends z.ZodObject, Data> {
  /** One word, or two as in `get text`. */
  name: string;
  aliases?: string[];
  summary: string;
  examples: string[];
  args: Schema;
  /** The arguments that are given by place. The others are flags. */
  positionals: (keyof Schema["shape"] & string)[];
  short?: { [Key in keyof Schema["shape"]]?: string };
  /** A positional is free text, which may start with a dash. */
  takesText?: true;
  render(data: Data): string;
}

export interface Command<Schema extends z.ZodObject = z.ZodObject, Data = unknown> extends Declaration<Schema, Data> {
  /** What the person must have granted for the tab. */
  grant: Grant;
  /** It touches no tab, so `grant` only says whether `--read-only` refuses it. */
  tabless?: true;
  /** It does not take its turn in the tab's queue, because it waits for what other commands do. */
  concurrent?: true;
  /** It prints a bare value, so it fails where masking would change that. */
  verbatim?: true;
  run(context: Context, args: z.output<Schema>): Promise<Data>;
}

/** Runs in the client and needs no hub. */
export interface LocalCommand<Schema extends z.ZodObject = z.ZodObject, Data = unknown>
  extends Declaration<Schema, Data> {
  /** `session` is there only if the caller named one. */
  runLocally(home: Home, args: z.output<Schema>, given: { session?: string }): Promise<Data>;
}

/** Works with the table itself and owns the standard streams, as `batch` does. src/cli/fronts.ts starts it. */
export interface FrontCommand<Schema extends z.ZodObject = z.ZodObject>
  extends Omit<Declaration<Schema, never>, "render"> {
  front: true;
}

export type AnyCommand = Command | LocalCommand | FrontCommand;

export function defineFrontCommand<Schema extends z.ZodObject>(
  command: Omit<FrontCommand<Schema>, "front">,
): FrontCommand<Schema> {
  return { ...command, front: true };
}

export function defineCommand<Schema extends z.ZodObject, Data>(command: Command<Schema, Data>): Command {
  return command as unknown as Command;
}

export function defineLocalCommand<Schema extends z.ZodObject, Data>(
  command: LocalCommand<Schema, Data>,
): LocalCommand {
  return command as unknown as LocalCommand;
}
