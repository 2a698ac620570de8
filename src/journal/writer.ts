// Writes one session's journals. Everything is masked first, and a failure to write stops nothing else.

import { appendFileSync, existsSync, writeFileSync } from "node:fs";
import { release } from "node:os";
import { join } from "node:path";
import { ruleFor } from "../access/grants.ts";
import { MASK, type Masker } from "../access/mask.ts";
import { VERSION } from "../base/build.ts";
import { ignore, messageOf, TabwireError } from "../base/errors.ts";
import { shorten } from "../base/text.ts";
import { readConfig } from "../host/config.ts";
import type { Home } from "../host/home.ts";
import type { Route } from "../routes/route.ts";
import { makeFolder, prune, removeJournal } from "./folders.ts";
import {
  ENTRIES_FILE,
  type Entry,
  type FailureEntry,
  failureKey,
  FORMAT_VERSION,
  type Header,
  sitesOf,
} from "./format.ts";

/** After such a pause, or at such a size, the next step begins another journal. */
const IDLE_MS = 60 * 60_000;
const MAX_CHARS = 4_000_000;
const MAX_TEXT_CHARS = 10_000;
const MAX_PICTURES = 30;
/** Failures are gathered and folded this long, so that a page that fails in a loop cannot fill the disk. */
const GATHER_MS = 500;
const MAX_GATHERED = 30;
const PRUNE_DELAY_MS = 500;

interface Current {
  id: string;
  instance: string;
  chars: number;
  pictures: number;
  writtenAt: number;
  ended: boolean;
  userAgent?: string;
  /** Where config.json holds the grants: the sites that have been noted as its own. */
  configured?: Set<string>;
}

/** The rest counts as masked, so that no test repeats half a text. */
function shortened(_key: string, value: unknown): unknown {
  return typeof value === "string" && value.length > MAX_TEXT_CHARS ? shorten(value, 200) + MASK : value;
}

export class JournalWriter {
  /** Called before failures are written, so that a secret that is being typed is known by then. */
  beforeFailures?: () => void;
  /** The last journal was a recording, and nothing has begun since. */
  endedRecording = false;
  /** Set by whoever comes across it, and written with the next entries. */
  userAgent?: string;
  #current?: Current;
  #gathered = new Map<string, FailureEntry>();
  #overflowed = false;
  #timer?: ReturnType<typeof setTimeout>;
  #lostSince?: number;
  #complaint?: string;

  constructor(private readonly home: Home, private readonly session: string, private readonly masker: Masker) {}

  /** The journal that is being written, or else the one that ended last. */
  get id(): string | undefined {
    return this.#current?.id;
  }

  get isOpen(): boolean {
    return this.#current?.ended === false;
  }

  /** Why the last write failed. It is told once, until writing has worked again. */
  takeComplaint(): string | undefined {
    const complaint = this.#complaint;
    this.#complaint = undefined;
    return complaint;
  }

  /** Adds to the open journal, or begins one. Returns whether the entries are on disk. */
  write(route: Route, entries: Entry[]): boolean {
    return this.#attempt(() => {
      const now = this.#current;
      const fits = now && !now.ended && now.instance === route.instance && Date.now() - now.writtenAt < IDLE_MS;
      if (fits && now.chars < MAX_CHARS && this.#append(entries)) return true;
      const continued = fits && now.chars >= MAX_CHARS;
      this.#begin(route);
      if (continued) this.#append([{ kind: "gap", at: Date.now(), text: `Earlier steps are in journal ${now.id}.` }]);
      return this.#append(entries);
    });
  }

  /** Adds to the last journal even if it has ended, as a remark on it may. */
  amend(entries: Entry[]): boolean {
    return this.#current !== undefined && this.#attempt(() => this.#append(entries));
  }

  /** For a recording, which is of no use without its journal. */
  begin(route: Route, title?: string): void {
    this.#gathered.clear();
    this.#lostSince = undefined;
    if (this.#attempt(() => (this.#begin(route, title), true))) return;
    const complaint = this.takeComplaint();
    throw complaint
      ? new TabwireError("failed", complaint, "Then record again.")
      : new TabwireError("failed", "Journals are turned off.", `Turn them on in ${this.home.config}.`);
  }

  end(): void {
    if (this.isOpen) this.amend([{ kind: "end", at: Date.now() }]);
    if (this.#current) this.#current.ended = true;
    this.endedRecording = false;
  }

  /** It is written with the next step, or after a moment. */
  gather(failure: FailureEntry): void {
    const key = failureKey(failure);
    const known = this.#gathered.get(key);
    if (known) known.count++;
    else if (this.#gathered.size < MAX_GATHERED) this.#gathered.set(key, failure);
    else this.#overflowed = true;
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.beforeFailures?.();
      if (this.isOpen && this.#gathered.size > 0 && this.#current!.chars < 2 * MAX_CHARS) this.amend([]);
    }, GATHER_MS);
  }

  /** Those that came between two journals belong to neither. */
  dropGathered(): void {
    if (!this.isOpen) this.#gathered.clear();
  }

  addPicture(read: () => Uint8Array, format: "png" | "jpeg", url?: string): void {
    const now = this.#current;
    if (!now || now.pictures > MAX_PICTURES) return;
    this.#attempt(() => {
      const [at, file] = [Date.now(), `${++now.pictures}.${format}`];
      if (now.pictures > MAX_PICTURES) {
        return this.#append([{ kind: "gap", at, text: `Screenshots after the first ${MAX_PICTURES} were not kept.` }]);
      }
      writeFileSync(join(this.home.journals, now.id, file), read(), { mode: 0o600 });
      return this.#append([{ kind: "picture", at, file, url }]);
    });
  }

  #attempt(write: () => boolean): boolean {
    try {
      if (readConfig(this.home).journals.enabled) return write();
      this.#current = undefined;
    } catch (error) {
      if (this.#lostSince === undefined) {
        this.#complaint = `The journal cannot be written: ${messageOf(error).replace(/\.$/, "")}. ` +
          `Commands still work. Make room in ${this.home.journals}, as \`tabwire journal delete --all\` does.`;
      }
      this.#lostSince ??= Date.now();
    }
    this.#gathered.clear();
    return false;
  }

  #begin(route: Route, title?: string): void {
    // They belong to the step that begins the new journal.
    const gathered = this.#gathered;
    this.#gathered = new Map();
    this.end();
    this.#gathered = gathered;
    const [id, at] = [makeFolder(this.home), Date.now()];
    const header: Header = {
      kind: "journal",
      version: FORMAT_VERSION,
      at,
      session: this.session,
      title: title && this.masker.text(title),
      pid: process.pid,
      grants: route.kind === "extension" ? "extension" : route.personal ? "config" : "none",
      profile: this.masker.text(route.profile),
      environment: {
        tabwire: VERSION,
        system: `${process.platform} ${release()} ${process.arch}`,
        browser: route.name,
        route: route.kind,
      },
    };
    try {
      writeFileSync(join(this.home.journals, id, ENTRIES_FILE), `${JSON.stringify(header)}\n`, { mode: 0o600 });
    } catch (error) {
      // Or a full disk would get an empty journal for every step.
      removeJournal(this.home, id);
      throw error;
    }
    this.#current = { id, instance: route.instance, chars: 0, pictures: 0, writtenAt: at, ended: false };
    if (header.grants === "config") this.#current.configured = new Set();
    setTimeout(() => prune(this.home, id).catch(ignore), PRUNE_DELAY_MS);
  }

  /** One write, so that a killed hub leaves whole steps. Returns false when the journal has been deleted. */
  #append(entries: Entry[]): boolean {
    const now = this.#current!;
    const { userAgent } = this;
    const gap = (at: number, text: string): Entry => ({ kind: "gap", at, text });
    const all = [
      ...this.#lostSince ? [gap(this.#lostSince, "Some entries could not be written to the disk.")] : [],
      ...this.#overflowed ? [gap(Date.now(), "Failures came too fast for all to be kept.")] : [],
      ...userAgent && !now.userAgent ? [{ kind: "browser", at: Date.now(), userAgent } as const] : [],
      ...entries,
      ...this.#gathered.values(),
    ];
    const configured = now.configured
      ? sitesOf(all).filter((site) => !now.configured!.has(site) && ruleFor(readConfig(this.home).allow, site))
      : [];
    all.unshift(...configured.map((site): Entry => ({ kind: "configured", at: Date.now(), site })));
    // A write that failed may have left half a line.
    const text = (this.#lostSince ? "\n" : "") +
      all.map((entry) => `${JSON.stringify(this.masker.data(entry), shortened)}\n`).join("");
    const folder = join(this.home.journals, now.id);
    try {
      appendFileSync(join(folder, ENTRIES_FILE), text, { mode: 0o600 });
    } catch (error) {
      if (existsSync(folder)) throw error;
      this.#current = undefined;
      return false;
    }
    this.#gathered.clear();
    for (const site of configured) now.configured!.add(site);
    this.#overflowed = false;
    this.#lostSince = undefined;
    now.userAgent = userAgent;
    now.chars += text.length;
    now.writtenAt = Date.now();
    return true;
  }
}
