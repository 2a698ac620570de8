// Arguments that several commands share.

import * as z from "zod";
import { TabwireError } from "../base/errors.ts";
import type { Context } from "./context.ts";

export const target = z.string({ error: "give a ref such as e3 (PowerShell drops an unquoted @e3) or a CSS selector" })
  .trim().min(1, "it is empty")
  .describe("a ref such as e3, a CSS selector, text=… or xpath=…");

export function flag(about: string): z.ZodDefault<z.ZodBoolean> {
  return z.boolean().default(false).describe(about);
}

export const allowNoChange = flag("succeed even if nothing follows");

export const fromStdin = flag("read the text from standard input, as secrets should be");

/** The text from the command line or from standard input, less the line break that `echo` or an editor adds. */
export async function textOf({ caller, deadline }: Context, text: string | undefined, stdin: boolean): Promise<string> {
  if (stdin === (text !== undefined)) {
    throw new TabwireError(
      "usage",
      stdin ? "The text is given twice." : "The text is missing.",
      'Give it as an argument ("" for none) or with --stdin.',
    );
  }
  deadline.step = "waiting for standard input to end";
  return text ?? (await deadline.race(caller.stdin())).replace(/\r?\n$/, "");
}
