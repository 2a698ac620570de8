// Reads journals, and changes nothing. Those of a site whose grant was taken back are withheld.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ruleFor } from "../access/grants.ts";
import { hasCode, messageOf, TabwireError } from "../base/errors.ts";
import { quote } from "../base/text.ts";
import { readConfig } from "../host/config.ts";
import type { Home } from "../host/home.ts";
import { isRunning } from "../host/processes.ts";
import { revokedIn } from "../host/revocations.ts";
import { journalIds } from "./folders.ts";
import { ENTRIES_FILE, entrySchema, FORMAT_VERSION, headerSchema, sitesOf } from "./format.ts";
import { type Journal, type Run, toRun } from "./run.ts";

export type Listed =
  | Pick<Run, "id" | "title" | "session" | "status" | "start" | "end" | "eventCount"> & { failureCount: number }
  | { id: string; status: "withheld" | "damaged" };

/** `wanted` is an id, or a session's name for its newest journal. By default it is the newest of all. */
export function findJournal(home: Home, wanted?: string): string {
  const ids = journalIds(home);
  const isOfSession = (id: string): boolean => {
    try {
      return readJournal(home, id).header.session === wanted;
    } catch {
      return false;
    }
  };
  const id = wanted === undefined ? ids[0] : ids.find((id) => id === wanted) ?? ids.find(isOfSession);
  if (id) return id;
  throw wanted === undefined
    ? new TabwireError("failed", "There is no journal yet.", "Act on a page, or run `tabwire record start`.")
    : new TabwireError("failed", `There is no journal ${quote(wanted, 60)}.`, "Run `tabwire journal list`.");
}

export function readRun(home: Home, wanted?: string): Run {
  const journal = readJournal(home, findJournal(home, wanted));
  if (!isWithheld(home, journal)) return toRun(journal);
  throw new TabwireError(
    "not_granted",
    `Journal ${journal.id} is withheld, because the grant of one of its sites was taken back.`,
    "Ask the person to grant the site again, or choose another from `tabwire journal list`.",
  );
}

export function listRuns(home: Home, limit: number): { sessions: Listed[]; shortened?: string } {
  const ids = journalIds(home);
  const sessions = ids.slice(0, limit).map((id): Listed => {
    try {
      const { title, session, status, start, end, eventCount, failures } = readRun(home, id);
      return { id, title, session, status, start, end, eventCount, failureCount: failures.length };
    } catch (error) {
      if (!(error instanceof Damaged) && !hasCode(error, "not_granted")) throw error;
      return { id, status: error instanceof Damaged ? "damaged" : "withheld" };
    }
  });
  const shortened = `Shortened to the newest ${limit} of ${ids.length}; raise the limit for more.`;
  return { sessions, ...ids.length > limit && { shortened } };
}

class Damaged extends TabwireError {
  constructor(id: string, cause: string) {
    super("failed", `Cannot read journal ${id}: ${cause}.`, `\`tabwire journal delete ${id}\` removes it.`);
  }
}

function parseLine(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

function readJournal(home: Home, id: string): Journal {
  let text: string;
  try {
    text = new TextDecoder().decode(readFileSync(join(home.journals, id, ENTRIES_FILE)));
  } catch (error) {
    throw new Damaged(id, messageOf(error));
  }
  const [first, ...lines] = text.split("\n").filter((line) => line.trim()).map(parseLine);
  const { data: header } = headerSchema.safeParse(first);
  if (!header) {
    const { version } = Object(first);
    const other = typeof version === "number" && version !== FORMAT_VERSION;
    throw new Damaged(id, other ? `it is of version ${version}, not ${FORMAT_VERSION}` : "its first line is damaged");
  }
  const entries = lines.flatMap((line) => entrySchema.safeParse(line).data ?? []);
  return { id, header, entries, damagedLines: lines.length - entries.length, alive: isRunning(header.pid) };
}

function isWithheld(home: Home, { header: { grants, profile }, entries }: Journal): boolean {
  if (grants === "none") return false;
  const [{ allow }, isRevoked] = [readConfig(home), revokedIn(home)];
  return sitesOf(entries).some((site) => ruleFor(allow, site) === "deny" || isRevoked(profile, site)) ||
    entries.some((entry) => entry.kind === "configured" && !ruleFor(allow, entry.site));
}
