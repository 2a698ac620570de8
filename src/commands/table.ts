// Every command, by topic.

import { captureCommands } from "./capture.ts";
import type { AnyCommand } from "./command.ts";
import { deviceCommands } from "./devices.ts";
import { dialogCommands } from "./dialogs.ts";
import { doctorCommand } from "./doctor.ts";
import { findCommands } from "./find.ts";
import { formCommands } from "./forms.ts";
import { FRONTS } from "./fronts.ts";
import { getCommands } from "./get.ts";
import { handoffCommands } from "./handoff.ts";
import { journalCommands } from "./journal.ts";
import { listenCommands } from "./listen.ts";
import { logCommands } from "./logs.ts";
import { navigationCommands } from "./navigation.ts";
import { networkCommands } from "./network.ts";
import { noFailuresCommand } from "./no_failures.ts";
import { pointerCommands } from "./pointer.ts";
import { recordCommands } from "./record.ts";
import { scriptCommands } from "./script.ts";
import { sessionCommands } from "./sessions.ts";
import { setupCommands } from "./setup.ts";
import { skillCommands } from "./skill.ts";
import { snapshotCommands } from "./snapshot.ts";
import { storageCommands } from "./storage.ts";
import { tabCommands } from "./tabs.ts";
import { viewportCommands } from "./viewport.ts";
import { waitingCommands } from "./waiting.ts";

export const TOPICS: Record<string, AnyCommand[]> = {
  "Pages and tabs": [...navigationCommands, ...tabCommands, ...sessionCommands],
  "See": [...snapshotCommands, ...getCommands, ...captureCommands],
  "Act": [
    ...pointerCommands,
    ...formCommands,
    ...findCommands,
    ...viewportCommands,
    ...dialogCommands,
    ...scriptCommands,
  ],
  "Keyboard and mouse": deviceCommands,
  "Wait and judge": [...waitingCommands, noFailuresCommand, ...handoffCommands],
  "Inspect": [...logCommands, ...networkCommands, ...storageCommands],
  "Journals": [...recordCommands, ...journalCommands],
  "Scripts and agents": [...Object.values(FRONTS) as AnyCommand[], ...skillCommands],
  "Set up": [...setupCommands, doctorCommand, ...listenCommands],
};

export const COMMANDS: AnyCommand[] = Object.values(TOPICS).flat();

const BY_NAME = new Map(
  COMMANDS.flatMap((command) => [command.name, ...command.aliases ?? []].map((name) => [name, command])),
);

export function commandNamed(name: string): AnyCommand | undefined {
  return BY_NAME.get(name.toLowerCase());
}

/** The command that the first words name, and how many words that takes. */
export function findCommand(words: string[]): { command: AnyCommand; length: number } | undefined {
  for (const length of [2, 1]) {
    const command = words.length >= length && !words[0].includes(" ")
      ? commandNamed(words.slice(0, length).join(" "))
      : undefined;
    if (command) return { command, length };
  }
}
