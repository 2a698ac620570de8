// A session's refs. Each names one element of one document as the agent was told of it, and is never used again.

import { TabwireError } from "../base/errors.ts";
import { differOnlyInDigits } from "../base/text.ts";
import type { Identity } from "../snapshot/tree.ts";
import type { Place } from "./frame.ts";

export interface Sighting {
  identity: Identity;
  place: Place;
  /** Nothing else in its document had this description. */
  unique: boolean;
}

export interface RefEntry extends Sighting {
  ref: string;
  tab: string;
}

/** Numbers are saved in blocks, so that most snapshots write nothing. A restart skips the rest of a block. */
const SMALLEST_BLOCK = 100;
/** Beyond these, the oldest are forgotten, so that a page that lives for days costs no more and more memory. */
const MAX_DOCUMENTS = 100;
const MAX_REFS = 200_000;
const MAX_RETIRED = 2000;

interface DocumentRefs {
  /** By element: the ref that it was last shown with. */
  latest: Map<number, RefEntry>;
  all: Set<RefEntry>;
}

export function parseRef(target: string): string | undefined {
  return /^(?:@|ref=|@ref=)?(e[1-9]\d*)$/.exec(target.trim())?.[1];
}

export class Refs {
  #entries = new Map<string, RefEntry>();
  #documents = new Map<string | undefined, DocumentRefs>();
  /** Their elements were seen to go. They are kept to say so, and to find a replacement. */
  #retired = new Set<RefEntry>();
  #newest?: string;
  #reserved: number;

  constructor(private next: number, private readonly reserve: (next: number) => void) {
    this.#reserved = next;
  }

  /** The element's ref. A node that a framework has recycled for something else gets a new one. */
  issue(tab: string, sighting: Sighting): string {
    const { identity, place } = sighting;
    const document = this.#touch(place.document);
    const known = document.latest.get(identity.id);
    if (known && isSame(known.identity, identity)) {
      this.#retired.delete(known);
      return Object.assign(known, sighting).ref;
    }
    if (known) this.retire(known);
    if (this.next >= this.#reserved) {
      this.reserve(this.#reserved = this.next + Math.max(SMALLEST_BLOCK, this.#entries.size));
    }
    const entry = { ...sighting, tab, ref: `e${this.next++}` };
    this.#entries.set(entry.ref, entry);
    document.latest.set(identity.id, entry);
    document.all.add(entry);
    if (this.#entries.size > MAX_REFS) this.#forgetOldest(this.#entries.values(), MAX_REFS / 10);
    return entry.ref;
  }

  retire(entry: RefEntry): void {
    if (this.#retired.add(entry).size > MAX_RETIRED) this.#forgetOldest(this.#retired, MAX_RETIRED / 10);
  }

  /** The ref that an element was shown with, if it was. */
  shownAs(place: Place, { id }: Identity): RefEntry | undefined {
    return this.#documents.get(place.document)?.latest.get(id);
  }

  lookUp(ref: string): RefEntry {
    const entry = this.#entries.get(ref);
    // One that is still in use goes last.
    if (entry && this.#retired.delete(entry)) this.#retired.add(entry);
    if (entry) return entry;
    const hint = "Run `tabwire snapshot` for current refs.";
    if (Number(ref.slice(1)) >= this.next) {
      throw new TabwireError("unknown_ref", `This session has no ref ${ref}.`, hint);
    }
    throw new TabwireError(
      "stale_ref",
      `${ref} is from long ago, or from before the session or the hub ended.`,
      hint,
    );
  }

  forgetAll(): void {
    this.#entries.clear();
    this.#documents.clear();
    this.#retired.clear();
    this.reserve(this.#reserved = this.next);
  }

  #forgetOldest(entries: Iterable<RefEntry>, count: number): void {
    for (const entry of entries) {
      if (count-- <= 0) return;
      const document = this.#documents.get(entry.place.document);
      if (document?.latest.get(entry.identity.id) === entry) document.latest.delete(entry.identity.id);
      document?.all.delete(entry);
      this.#entries.delete(entry.ref);
      this.#retired.delete(entry);
    }
  }

  #touch(key: string | undefined): DocumentRefs {
    const known = this.#documents.get(key);
    if (known && key === this.#newest) return known;
    const document = known ?? { latest: new Map(), all: new Set() };
    this.#documents.delete(key);
    for (const [old, { all }] of this.#documents) {
      if (this.#documents.size < MAX_DOCUMENTS) break;
      this.#forgetOldest(all, Infinity);
      this.#documents.delete(old);
    }
    this.#documents.set(this.#newest = key, document);
    return document;
  }
}

/** A counter on a button that stands alone, as in "Cart (3)", does not make it another button. */
function isSame(was: Identity, now: Identity): boolean {
  if (was.role !== now.role || was.where !== now.where) return false;
  return was.name === now.name || (was.lone === true && now.lone === true && differOnlyInDigits(was.name, now.name));
}
