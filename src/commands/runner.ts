// The one runner: starts the deadline, runs the command, and masks whatever leaves.

import { maskedValue, type Masker } from "../access/mask.ts";
import { Deadline } from "../base/deadline.ts";
import { fromFailure, TabwireError, toFailure } from "../base/errors.ts";
import { shorten } from "../base/text.ts";
import { isGone } from "../browser/frame.ts";
import type { Sessions } from "../browser/sessions.ts";
import type { Caller, Command } from "./command.ts";
import { Context, readOnly } from "./context.ts";
import { journalCommand, trailFor } from "./journaled.ts";
import { DEFAULT_TIMEOUT_MS, type Options } from "./options.ts";

export async function runCommand(
  command: Command,
  args: Record<string, unknown>,
  options: Options,
  sessions: Sessions,
  caller: Caller,
): Promise<unknown> {
  if (options.readOnly && command.grant !== "read") throw readOnly();
  const { masker } = sessions.get(options.session);
  const deadline = new Deadline(options.timeout ?? DEFAULT_TIMEOUT_MS, caller.signal);
  const context = new Context(command, options, sessions, caller, deadline, trailFor(command, args));
  try {
    const data = await command.run(context, args);
    const masked = context.revealed ? data : mask(context.command, masker, data);
    await journalCommand(context, args, { data: masked });
    showPerson(context, true, data);
    return masked;
  } catch (error) {
    showPerson(context, false);
    const failure = masker.data(toFailure(isGone(error) ? pageLost(deadline) : error));
    await journalCommand(context, args, { failure });
    throw fromFailure(failure);
  } finally {
    deadline.dispose();
  }
}

function showPerson({ command, session, sessions }: Context, ok: boolean, data?: unknown): void {
  const route = sessions.liveRoute(session);
  // Asking how things stand is no action.
  if (!route?.show || /^(status|session|record status)/.test(command.name)) return;
  const { action = command.name } = Object(data) as { action?: string };
  sessions.holders(route).show({ session: session.name, text: shorten(session.masker.text(action), 160), ok });
}

function pageLost({ inputSent }: Deadline): TabwireError {
  return new TabwireError(
    "not_actionable",
    `The page or the connection to it changed under the command. ${
      inputSent ? "Input was sent; its outcome is unknown." : "No input was sent."
    }`,
    "Run `tabwire snapshot` before you repeat it.",
  );
}

function mask(command: Command, masker: Masker, data: unknown): unknown {
  const masked = masker.data(data);
  if (command.verbatim && JSON.stringify(masked) !== JSON.stringify(data)) throw maskedValue();
  return masked;
}
