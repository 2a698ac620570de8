// Waits for what an input set off, by events and by asking the page, and says whether anything happened.

import { SLOWEST_TICK_MS, strongest, type Verdict } from "../base/rhythm.ts";
import { hasCode } from "../base/errors.ts";
import { shorten } from "../base/text.ts";
import type { Activity } from "../page/activity.ts";
import type { Delivery } from "../page/guard.ts";
import { Frame, inTime, unlessGone } from "./frame.ts";
import { BIDI_LAG_MS, type Request, type Spans } from "./requests.ts";
import type { Work } from "./work.ts";

/** How long nothing must happen before a click counts as having done nothing. */
const NO_CHANGE_MS = 500;
/** Long enough for a doubtful change to come twice more, if it is a clock. */
const DOUBT_MS = NO_CHANGE_MS + 2.5 * SLOWEST_TICK_MS;
/** A request that the input sent itself is waited for this long; then it is reported as pending. */
const DIRECT_REQUEST_MS = 10_000;
/** Later requests may be long polls, and get less unless the page shows that it is loading. */
const LATER_REQUEST_MS = 2500;
const INNER_FRAME_MS = 3000;
const LOAD_EVENT_MS = 1500;
const BUSY_MS = 2000;
const DOWNLOAD_MS = 3000;
/** A navigation or window that the page has asked for should show up within this. */
const PROMISED_MS = 1000;
/** After an answer arrives the page gets a frame to show it, and a little longer while it is still changing. */
const QUIET_MS = 20;
const RESTLESS_MS = 300;

export interface Settled {
  effect: boolean;
  /** What each guarded frame saw of the input. */
  deliveries: { frame: Frame; delivery: Delivery }[];
  invalid: (Activity["invalid"][number] & { frame: Frame })[];
  pending: Request[];
  /** A drag of the browser's own began, and no element took the drop. */
  undropped?: boolean;
}

export class Settling {
  readonly result: Settled = { effect: false, deliveries: [], invalid: [], pending: [] };
  #looks: Activity[] = [];
  #spans: Spans = [];
  #inputEnded = 0;
  /** When the last thing that was waited for ended. */
  #lastWait = -Infinity;
  #replaced = false;

  /** `since` is the moment before the input. The first of `frames` is the top one. */
  constructor(private readonly work: Work, private frames: Frame[], private readonly since: number) {}

  async run(needsEffect: boolean): Promise<Settled> {
    const { tab: { log, route }, deadline } = this.work;
    this.#inputEnded = performance.now();
    deadline.step = () => `waiting for ${this.#awaited() ?? "the page to answer"}`;
    if (!route.mapped) await deadline.sleep(BIDI_LAG_MS);
    while (await this.#look()) {
      if (this.#awaited()) {
        await deadline.race(log.changed(50));
        await this.#awaitDocument();
        this.#lastWait = performance.now();
        continue;
      }
      if (this.#lastWait < 0 && log.requests.anySince(this.since)) this.#lastWait = performance.now();
      const verdict = this.#verdict();
      this.result.effect = verdict === "effect";
      const watching = needsEffect && !this.result.effect &&
        this.#elapsed() < (verdict === "doubtful" ? DOUBT_MS : NO_CHANGE_MS);
      if (!watching && !this.#isStillDrawing()) break;
      await deadline.sleep(watching ? 25 : QUIET_MS / 2);
    }
    this.result.effect ||= log.dialog !== undefined;
    const drags = this.#looks.map(({ drag }) => drag);
    this.result.undropped = drags.includes("started") && !drags.includes("dropped");
    this.result.pending = log.requests.open(this.since);
    log.requests.explain(this.since, this.#spans);
    return this.result;
  }

  /** Lets the pages stop listening. After a dialog they go on, for the command that answers it. */
  end(): void {
    for (const frame of this.frames) frame.call("endAction").catch(() => {});
  }

  #elapsed(): number {
    return performance.now() - this.#inputEnded;
  }

  /** Resolves to false when a dialog has stopped the page. */
  async #look(): Promise<boolean> {
    try {
      const looks = await Promise.all(
        this.frames.map((frame) => inTime(frame, frame.call("lookAtAction")).catch(unlessGone)),
      );
      if (!looks[0]) return await this.#watchNewDocument();
      looks.forEach((look, index) =>
        look?.delivery && this.result.deliveries.push({ frame: this.frames[index], delivery: look.delivery })
      );
      this.result.invalid = looks.flatMap((look, index) =>
        look?.invalid.map((field) => ({ ...field, frame: this.frames[index] })) ?? []
      );
      this.frames = this.frames.filter((_, index) => looks[index]);
      this.#looks = looks.filter((look) => look !== undefined);
      this.#spans = [...this.#spans, ...this.#looks.flatMap(({ handling }) => handling)].slice(-200);
      return true;
    } catch (error) {
      if (hasCode(error, "dialog_open")) return false;
      throw error;
    }
  }

  async #watchNewDocument(): Promise<boolean> {
    const { deadline } = this.work;
    this.#replaced ||= this.frames.length > 0;
    await this.#awaitDocument();
    const top = await Frame.top(this.work).catch(unlessGone);
    const began = await top?.call("beginAction", { whole: true }).then(() => true, unlessGone);
    this.frames = began ? [top!] : [];
    if (!began) await deadline.sleep(10);
    return this.#look();
  }

  async #awaitDocument(): Promise<void> {
    const { tab, tab: { log, route }, deadline } = this.work;
    while (this.#isNavigating() && !log.dialog) {
      await deadline.race(log.changed(50));
      const navigation = log.navigations.get(log.top);
      if (
        route.mapped || !navigation || performance.now() - navigation.startedAt < 2 * BIDI_LAG_MS ||
        log.requests.hasDocumentSince(this.since)
      ) continue;
      // A page that comes from the back/forward cache makes no request and fires no load event.
      const page = await (await Frame.top(this.work)).call("pageFacts").catch(unlessGone);
      // Nor are its frames announced again.
      if (page?.url === navigation.url && page.readyState === "complete") (await tab.connect(deadline)).close();
    }
  }

  #isNavigating(): boolean {
    const { log } = this.work.tab;
    const top = log.navigations.get(log.top);
    return top !== undefined && top.stageAt >= this.since && (top.stage === "started" || top.stage === "committed");
  }

  /** What there is to wait for, in words. */
  #awaited(): string | undefined {
    const { tab: { log }, deadline } = this.work;
    const now = performance.now();
    if (this.#isNavigating()) return `${shorten(log.navigations.get(log.top)!.url, 120)} to load`;
    const requests = log.requests.open(this.since);
    const direct = requests.find((request) =>
      now - request.at < DIRECT_REQUEST_MS && log.requests.isDirect(request, this.#spans)
    );
    if (direct) return `an answer to ${direct.method} ${shorten(direct.url, 120)}`;

    // The rest is worth waiting for, but not worth failing for.
    if (deadline.remaining() < Math.min(1000, deadline.ms / 2) || this.#elapsed() > 1.5 * DIRECT_REQUEST_MS) {
      return undefined;
    }
    for (const [context, { stage, stageAt, startedAt }] of log.navigations) {
      if (stageAt < this.since || stage === "ended" || (stage === "parsed" && now - stageAt > LOAD_EVENT_MS)) continue;
      if (context === log.top || now - startedAt < INNER_FRAME_MS) return "the page to finish loading";
    }
    const patience = this.#looks.some(({ busy }) => busy) ? DIRECT_REQUEST_MS : LATER_REQUEST_MS;
    if (requests.some(({ at }) => now - at < patience)) return "the page's requests";
    if (
      log.news.downloads.some(({ state }) => state === "running") && log.eventAt >= this.since &&
      now - log.eventAt < DOWNLOAD_MS
    ) return "a download";
    if (now - (log.windowRequestedAt ?? -Infinity) < PROMISED_MS) return "a new tab";
    const leaving = this.#looks.some(({ leaving }) => leaving) && !this.#navigated() && log.eventAt < this.since;
    return leaving && this.#elapsed() < PROMISED_MS ? "a navigation" : undefined;
  }

  #navigated(): boolean {
    return [...this.work.tab.log.navigations.values()].some(({ startedAt }) => startedAt >= this.since);
  }

  #verdict(): Verdict {
    const { log } = this.work.tab;
    const watched = new Set([log.top, ...this.frames.map(({ place }) => place.context)]);
    const moved = [...log.navigations].some(([context, { startedAt }]) =>
      startedAt >= this.since && (watched.has(context) || startedAt < this.#inputEnded + 100)
    );
    if (this.#replaced || moved || log.eventAt >= this.since) return "effect";
    return strongest([log.requests.judge(this.since, this.#spans), ...this.#looks.map(({ verdict }) => verdict)]);
  }

  #isStillDrawing(): boolean {
    if (this.work.deadline.remaining() < NO_CHANGE_MS) return false;
    const sinceWait = performance.now() - this.#lastWait;
    if (this.#looks.some(({ busy }) => busy) && Math.min(sinceWait, this.#elapsed()) < BUSY_MS) return true;
    return sinceWait < QUIET_MS || (sinceWait < RESTLESS_MS && this.#looks.some(({ quietMs }) => quietMs < QUIET_MS));
  }
}
