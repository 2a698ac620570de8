// Passes a tab's failed requests and errors to the journal of the session that used it last.

import { siteOf } from "../access/grants.ts";
import type { Event, Plain } from "../bidi/protocol.ts";
import type { FailureEntry } from "../journal/format.ts";
import type { FailedRequest } from "./requests.ts";
import type { Session } from "./session.ts";
import type { Tab } from "./tab.ts";

const ATTACHED = new WeakMap<Tab, TabJournal>();
const REMEMBERED_SPANS = 8;
const MAX_TEXT_CHARS = 8000;

export class TabJournal {
  /** The whole address of the top document, of which the tab may know only the site. */
  url = "";
  /** A browser tells of old console messages again at each attachment. */
  #since = 0;
  /** When commands were sending input, so that a recording does not take it for the person's. */
  #spans: { from: number; to: number }[] = [];
  #lastFailure?: FailedRequest;

  private constructor(private readonly tab: Tab, private session: Session) {
    this.#lastFailure = tab.log.news.failures.at(-1);
    tab.observers.add((event) => this.#receive(event));
  }

  static of(tab: Tab, session: Session): TabJournal {
    const journal = ATTACHED.get(tab) ?? new TabJournal(tab, session);
    ATTACHED.set(tab, journal);
    journal.session = session;
    return journal;
  }

  /** What the tab logged before that time, while it was not attached, is left out. */
  listenFrom(time: number): void {
    const { log, records: { gaps } } = this.tab;
    if (!log.top || (gaps.length > 0 && !gaps.at(-1)!.to)) this.#since = time;
  }

  /** The caller sets its end. */
  beginInput(): { to: number } {
    const span = { from: Date.now(), to: Infinity };
    if (this.#spans.push(span) > REMEMBERED_SPANS) this.#spans.shift();
    return span;
  }

  hadInputAt(time: number): boolean {
    return this.#spans.some(({ from, to }) => to === Infinity || (from <= time && time <= to));
  }

  #receive(event: Plain<Event>): void {
    const { log, records } = this.tab;
    if (event.method === "log.entryAdded" && event.params.level === "error") {
      const { type, text, timestamp, stackTrace } = event.params;
      if (timestamp < Math.max(this.#since, Date.parse(records.gaps.at(-1)?.from ?? "") || 0)) return;
      const { url, lineNumber = 0 } = stackTrace?.callFrames[0] ?? {};
      this.#add(timestamp, Date.now(), {
        type: type === "javascript" ? "page" : "console",
        message: text ?? "",
        ...url && { url, line: lineNumber + 1 },
      });
    } else if (/\.(navigationCommitted|fragmentNavigated|historyUpdated)$/.test(event.method)) {
      const { context, url } = event.params as { context: string; url: string };
      if (context === log.top) this.url = url;
    } else if (event.method === "network.beforeRequestSent") {
      const { journal } = this.session;
      journal.userAgent = records.exchanges.items.at(-1)?.requestHeaders["user-agent"] ?? journal.userAgent;
    } else if (/^network\.(response|fetchError)/.test(event.method)) {
      // The log decides what counts as failed.
      const failure = log.news.failures.at(-1);
      if (!failure || failure === this.#lastFailure) return;
      this.#lastFailure = failure;
      this.#addRequest(failure, (event.params as { request: { request: string } }).request.request);
    }
  }

  #addRequest({ method, url, status, error }: FailedRequest, id: string): void {
    const { log, gate } = this.tab;
    const { type, frame, at, wallTime } = log.requests.get(id)!;
    // The tab is then on its way to that address, and may be leaving the granted sites.
    const page = type === "Document" && frame === log.top ? url : undefined;
    if (page && !gate.grantFor(page, this.tab.id)) return;
    const sentAt = Date.now() - (performance.now() - at);
    this.#add(wallTime, sentAt, { type: "request", method, url, status, message: error }, page);
  }

  /** A person's steps are timed by the browser's clock and a command's by the hub's, which may be another. */
  #add(
    browserTime: number,
    hubTime: number,
    { message, url, ...facts }: Omit<FailureEntry, "kind" | "at" | "tab" | "count">,
    page = this.tab.url,
  ): void {
    if (this.tab.handedOver) return;
    const { journal, recording } = this.session;
    journal.gather({
      kind: "failure",
      at: Math.ceil(recording ? browserTime : hubTime),
      tab: this.tab.id,
      site: siteOf(page),
      ...facts,
      url: url?.slice(0, MAX_TEXT_CHARS),
      message: message?.slice(0, MAX_TEXT_CHARS),
      count: 1,
    });
    recording?.sawFailure(this.tab, `${url?.split("?")[0]} ${facts.status ?? message?.slice(0, 100)}`);
  }
}
