// Journals what the person does in a tab and in its popups, until it is stopped or the tabs are gone.

import { Buffer } from "node:buffer";
import { Deadline, sleep } from "../base/deadline.ts";
import { hasCode, ignore, TabwireError } from "../base/errors.ts";
import { readConfig } from "../host/config.ts";
import { ACTIVATION_MS, type Route } from "../routes/route.ts";
import { screenshot } from "./capture.ts";
import { Deeds } from "./deeds.ts";
import { RecordedTab } from "./recorded_tab.ts";
import type { Session } from "./session.ts";
import type { Sessions } from "./sessions.ts";
import type { Tab } from "./tab.ts";
import { TabJournal } from "./tab_journal.ts";

/** A recording that was forgotten ends by itself. */
const MAX_MS = 4 * 60 * 60_000;
const POPUP_POLL_MS = 50;
const TAB_POLL_MS = 1000;
/** The page gets this long to show a failure before its picture is taken. */
const PICTURE_DELAY_MS = 300;
const BROWSER_MS = 3000;
const PICTURED_FAILURES = 10;

export function requireIdle({ name, recording }: Session): void {
  if (!recording) return;
  throw new TabwireError("failed", `Session "${name}" is recording already.`, "Run `tabwire record stop` first.");
}

export class Recording {
  #tabs = new Map<string, RecordedTab>();
  #deeds: Deeds;
  #pictured = new Set<string>();
  #picturing?: Promise<unknown>;
  #stopping?: Promise<void>;

  private constructor(private readonly sessions: Sessions, private readonly session: Session, readonly route: Route) {
    this.#deeds = new Deeds(session, route);
  }

  /** The person has agreed. Begins a journal, and resolves once the tab's documents are listening. */
  static async start(sessions: Sessions, session: Session, route: Route, id: string, title?: string): Promise<void> {
    requireIdle(session);
    session.journal.begin(route, title);
    const recording = session.recording = new Recording(sessions, session, route);
    session.journal.beforeFailures = () => recording.#deeds.flush();
    try {
      const known = await recording.#listTabs();
      await recording.#add(id, "shared");
      void recording.#adoptPopups(known);
    } catch (error) {
      await recording.stop();
      throw error;
    }
  }

  /** The documents that are listening, frames included. */
  get pages(): { tabId: string; urls: string[] }[] {
    return [...this.#tabs].map(([tabId, { urls }]) => ({ tabId, urls }));
  }

  /** Writes a text that is still being typed, so that it comes before what a command adds. */
  flush(): void {
    this.#deeds.flush();
  }

  sawFailure(tab: Tab, key: string): void {
    if (this.#pictured.size >= PICTURED_FAILURES || this.#pictured.has(key)) return;
    this.#pictured.add(key);
    this.#picturing ??= sleep(PICTURE_DELAY_MS).then(() => this.#takePicture(this.#tabs.get(tab.id)))
      .finally(() => this.#picturing = undefined);
  }

  stop(): Promise<void> {
    return this.#stopping ??= (async () => {
      const tabs = [...this.#tabs.values()];
      await Promise.all(tabs.map((tab) => tab.stop()));
      this.#deeds.flush();
      await this.#picturing;
      if (this.#deeds.unpictured) await this.#takePicture(this.#tabs.get(this.#deeds.lastTab ?? "") ?? tabs[0]);
      this.#tabs.clear();
      this.route.showRecording?.(this.session.name, []);
      this.session.journal.end();
      this.session.journal.endedRecording = true;
      this.session.journal.beforeFailures = this.session.recording = undefined;
    })();
  }

  /** Resolves once the tab has been looked at. It stays in use, and so attached, for as long as it is recorded. */
  #add(id: string, origin: "shared" | "popup"): Promise<void> {
    const { sessions, session, route } = this;
    const show = (): void => route.showRecording?.(session.name, [...this.#tabs.keys()]);
    return new Promise((resolve, reject) => {
      sessions.holders(route).using(session, id, readConfig(sessions.home).idleDetachMinutes * 60_000, async (tab) => {
        TabJournal.of(tab, session).listenFrom(Date.now() - (origin === "popup" ? ACTIVATION_MS : 0));
        const recorded = new RecordedTab(session, tab, this.#deeds);
        this.#tabs.set(id, recorded);
        show();
        if (origin === "popup") this.#deeds.write(tab, { kind: "popup", at: Date.now(), tab: id });
        await recorded.look().catch((error) => origin === "popup" || Promise.reject(error));
        resolve();
        await recorded.follow();
        if (this.#stopping) return;
        this.#tabs.delete(id);
        show();
      }).catch(reject);
    });
  }

  async #listTabs(): Promise<string[]> {
    const { gate } = this.sessions.holders(this.route);
    return (await gate.listTabs(AbortSignal.timeout(BROWSER_MS), false)).map(({ id }) => id);
  }

  /** A granted tab that turns up right after a click is taken for its popup. Not every route names openers. */
  async #adoptPopups(known: string[]): Promise<void> {
    const holders = this.sessions.holders(this.route);
    const seenAt = new Map(known.map((id) => [id, -Infinity]));
    const followsInput = (time: number): boolean =>
      time >= this.#deeds.inputAt && time - this.#deeds.inputAt < ACTIVATION_MS;
    let end = Date.now() + MAX_MS;
    this.route.closed.then(() => end = 0);
    for (let listedAt = 0; !this.#stopping; await sleep(POPUP_POLL_MS)) {
      if (this.#tabs.size === 0 || Date.now() > end) return this.stop();
      if (!followsInput(Date.now()) && Date.now() - listedAt < TAB_POLL_MS) continue;
      const listed = await this.#listTabs().catch(() => []);
      listedAt = Date.now();
      for (const id of listed) {
        if (!seenAt.has(id)) seenAt.set(id, listedAt);
        const free = (holders.holderOf(id) ?? this.session) === this.session;
        if (!followsInput(seenAt.get(id)!) || !free || this.#stopping) continue;
        seenAt.set(id, -Infinity);
        this.#add(id, "popup").catch(ignore);
      }
    }
  }

  async #takePicture(recorded: RecordedTab | undefined): Promise<void> {
    if (!recorded || recorded.tab.handedOver) return;
    const { tab } = recorded;
    this.#deeds.unpictured = false;
    const deadline = new Deadline(BROWSER_MS);
    const settings = { full: false, annotate: false, format: "jpeg", quality: 70, maxSide: Infinity } as const;
    try {
      const { url } = await tab.gate.describeTab(tab.id, deadline.signal);
      const { base64 } = await tab.queued(deadline, () => screenshot(recorded.work(deadline), settings));
      if (!tab.handedOver) this.session.journal.addPicture(() => Buffer.from(base64, "base64"), "jpeg", url);
    } catch (error) {
      if (hasCode(error, "no_tab", "no_browser", "not_granted")) return;
      this.session.journal.amend([{ kind: "gap", at: Date.now(), text: "A screenshot could not be taken." }]);
    } finally {
      deadline.dispose();
    }
  }
}
