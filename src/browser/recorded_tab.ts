// Keeps every document of one tab listening to the person, and fetches what they note.

import { Deadline } from "../base/deadline.ts";
import { hasCode, ignore } from "../base/errors.ts";
import type { Event, Plain } from "../bidi/protocol.ts";
import type { Locator } from "../page/locator.ts";
import type { Deed } from "../page/recording.ts";
import type { Deeds } from "./deeds.ts";
import { askAll, Frame, type Place, steadily } from "./frame.ts";
import { Person } from "./person.ts";
import type { Session } from "./session.ts";
import type { Tab } from "./tab.ts";
import { locateFrames } from "./trail.ts";
import type { Work } from "./work.ts";

/** Events prompt a look at once. This is for what they miss, such as a tab that comes back to a granted site. */
const LOOK_EVERY_MS = 1000;
const LOOK_MS = 10_000;
const STOP_MS = 2000;
/** A document may come back from the back/forward cache. */
const REMEMBERED_DOCUMENTS = 200;
const PROMPTS = /^browsingContext\.(contextCreated|navigationCommitted|domContentLoaded|load|userPromptClosed)$/;

interface Listening {
  place: Place;
  url: string;
  frames: (Locator | undefined)[];
  /** The number of the last deed that was fetched. */
  after: number;
  /** Present while its deeds are being fetched. */
  fetching?: AbortController;
}

export class RecordedTab {
  #id = crypto.randomUUID();
  #documents = new Map<string, Listening>();
  #shown: Listening[] = [];
  #top?: string;
  #dialog?: { type: string; message: string };
  #prompted = false;
  #wake: () => void = ignore;
  #stopped = false;

  constructor(private readonly session: Session, readonly tab: Tab, private readonly deeds: Deeds) {}

  get urls(): string[] {
    return this.#shown.filter(({ fetching }) => fetching).map(({ url }) => url);
  }

  /** Any call would attach again to a tab that the person has taken over. */
  get #isPaused(): boolean {
    return this.#stopped || this.tab.handedOver;
  }

  work(deadline: Deadline): Work {
    const { session, tab } = this;
    const person = new Person(tab.route, session, { notice: ignore, ask: () => Promise.resolve(null) }, deadline);
    return { session, tab, deadline, person, needs: "read", reveal: false };
  }

  /** Resolves when it is stopped, or the tab is gone. */
  async follow(): Promise<void> {
    const { tab } = this;
    const observer = (event: Plain<Event>): void => this.#receive(event);
    tab.observers.add(observer);
    for (let away = false; !this.#stopped;) {
      this.#prompted = false;
      const failed = await this.look().then(() => false, () => true);
      // The gate knows best why a tab cannot be reached.
      const error = failed && await tab.gate.describeTab(tab.id, AbortSignal.timeout(LOOK_MS)).catch((why) => why);
      if (hasCode(error, "no_tab", "no_browser")) break;
      if (hasCode(error, "not_granted") && !away) {
        this.deeds.write(tab, { kind: "gap", at: Date.now(), text: "What happened on a site that is not granted." });
      }
      away = hasCode(error, "not_granted");
      if (this.#stopped || (this.#prompted && !failed)) continue;
      await new Promise<void>((resolve) =>
        setTimeout(this.#wake = resolve, failed ? LOOK_EVERY_MS / 4 : LOOK_EVERY_MS)
      );
    }
    tab.observers.delete(observer);
  }

  async look(): Promise<void> {
    const { tab } = this;
    const deadline = new Deadline(LOOK_MS);
    const work = this.work(deadline);
    try {
      const answers = await steadily(work, async () => {
        if (this.#isPaused) return [];
        return askAll(await Frame.top(work), (frame) => frame.call("startRecording", { id: this.#id }));
      });
      if (answers.length === 0 || this.#isPaused) return;
      const [{ frame: { place: { document: top } }, answer: arrival }] = answers;
      if (top !== this.#top) {
        const how = this.#top === undefined ? "first" : this.#documents.has(top!) ? "restored" : arrival.how;
        this.deeds.arrive(tab, { ...arrival, how });
      }
      this.#top = top;
      this.#shown = await Promise.all(answers.map(({ frame, answer }) => this.#listen(frame, answer.url)));
    } finally {
      deadline.dispose();
    }
  }

  async stop(): Promise<void> {
    const listening = this.#isPaused ? [] : this.#shown;
    this.#stopped = true;
    const deadline = new Deadline(STOP_MS);
    await Promise.all(listening.map(async (document) => {
      const rest = await new Frame(this.work(deadline), document.place).call("stopRecording").catch(() => []);
      this.#take(document, rest);
    }));
    deadline.dispose();
    for (const { fetching } of this.#documents.values()) fetching?.abort();
    this.#wake();
  }

  async #listen({ work, place }: Frame, url: string): Promise<Listening> {
    const document = this.#documents.get(place.document!) ??
      { place, url, frames: await Promise.all(locateFrames(work, place)), after: 0 };
    this.#documents.delete(place.document!);
    this.#documents.set(place.document!, Object.assign(document, { place, url }));
    if (this.#documents.size > REMEMBERED_DOCUMENTS) this.#documents.delete(this.#documents.keys().next().value!);
    if (!document.fetching && !this.#stopped) void this.#fetch(document);
    return document;
  }

  /** Two questions are always open, since a click and the navigation that it starts leave no time for another. */
  async #fetch(document: Listening): Promise<void> {
    const fetching = document.fetching = new AbortController();
    const endless = new Deadline(0, fetching.signal);
    endless.dispose();
    const frame = new Frame(this.work(endless), document.place);
    const ask = async (anew: boolean): Promise<void> => {
      for (; !this.#isPaused; anew = false) {
        this.#take(document, await frame.call("nextDeeds", { after: document.after, anew }));
      }
    };
    await Promise.allSettled([ask(true), ask(false)]);
    document.fetching = undefined;
  }

  #take(document: Listening, deeds: Deed[]): void {
    for (const deed of deeds.filter(({ number }) => number > document.after)) {
      document.after = deed.number;
      this.deeds.take(this.tab, deed, document.frames);
    }
  }

  #receive(event: Plain<Event>): void {
    if (event.method === "browsingContext.userPromptOpened") this.#dialog = event.params;
    else if (event.method === "browsingContext.userPromptClosed" && this.#dialog) {
      this.deeds.answer(this.tab, { ...this.#dialog, ...event.params });
    }
    if (!PROMPTS.test(event.method)) return;
    this.#prompted = true;
    this.#wake();
  }
}
