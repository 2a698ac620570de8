// Calls the page script in one document, installing it on first use.

import { siteOf } from "../access/grants.ts";
import { BUILD } from "../base/build.ts";
import { TabwireError } from "../base/errors.ts";
import { Disconnected, ProtocolError } from "../bidi/connection.ts";
import { type LocalValue, type ParamsOf, type Plain, type RemoteValue, SANDBOX } from "../bidi/protocol.ts";
import { PAGE_SCRIPT } from "../host/embedded.ts";
import type { Envelope, PageApi } from "../page/api.ts";
import type { PageEntry } from "../page/main.ts";
import type { Work } from "./work.ts";

/** The element, document or frame went away under a command. Looking again may find its successor. */
export class Gone extends Error {}

export class Unresponsive extends Gone {}

/** The person has denied the site of this inner frame. */
export class Denied extends TabwireError {}

/** Where a document is. It outlives the command, so that refs can keep it. */
export interface Place {
  context: string;
  /** Known from the first call on. Later calls fail rather than reach another document. */
  document?: string;
  /** As much of its URL as names its site. Known with the document. */
  url?: string;
  /** The document around it, and the frame element there. */
  outer?: { place: Place; element: number };
}

/** A hub of another build gets its own copy of the script. */
const KEY = JSON.stringify(`tabwire ${BUILD}`);
const INSTALLED = `globalThis[Symbol.for(${KEY})]`;

type Options = Pick<Plain<ParamsOf<"script.callFunction">>, "serializationOptions" | "resultOwnership">;

export class Frame {
  /** The frames that calls have met in this document, by their elements. */
  readonly children = new Map<number, Frame>();

  /** Which stretch of the document was in view at the last call. */
  stretch?: string;

  /** See `Tab.send` for `lateMs`. */
  constructor(readonly work: Work, readonly place: Place, private readonly lateMs = 0) {}

  /** The tab's top document, whichever that is now. */
  static async top(work: Work): Promise<Frame> {
    await work.tab.connect(work.deadline).catch(asGone);
    return new Frame(work, { context: work.tab.log.top });
  }

  get outer(): Frame | undefined {
    return this.place.outer && new Frame(this.work, this.place.outer.place);
  }

  /** A frame without a site of its own belongs to the one around it. */
  get site(): string {
    return siteOf(this.place.url ?? "") ?? this.outer?.site ?? "";
  }

  async call<M extends keyof PageApi>(
    method: M,
    ...[args]: Parameters<PageApi[M]>
  ): Promise<Awaited<ReturnType<PageApi[M]>>> {
    const request = JSON.stringify([method, args ?? {}, this.place.document ?? null]);
    const reply = await this.enter("call", [{ type: "string", value: request }]);
    const [json, ...windows] = reply.type === "string" ? [reply] : itemsOf(reply);
    const envelope: Envelope = JSON.parse((json as { value: string }).value);
    if (envelope.detached) {
      throw new Gone(envelope.document === this.place.document ? "it was removed" : "the page has changed");
    }
    this.#admit(envelope.url);
    for (const secret of envelope.secrets) this.work.session.masker.learn(secret);
    this.place.document = envelope.document;
    this.stretch = envelope.stretch;
    windows.forEach((window, index) => {
      const element = envelope.frames[index];
      if (window.type === "window") {
        this.children.set(
          element,
          new Frame(this.work, { context: window.value.context, outer: { place: this.place, element } }),
        );
      }
    });
    if (envelope.hosts && await this.#openClosedRoots()) return this.call(method, ...[args] as Parameters<PageApi[M]>);
    return envelope.value as Awaited<ReturnType<PageApi[M]>>;
  }

  /** For the few entries that take or return nodes. */
  async enter(entry: PageEntry, args: Plain<LocalValue>[] = [], options: Options = {}): Promise<Plain<RemoteValue>> {
    const call = `${INSTALLED}.${entry}(...args) ?? true`;
    const { log } = this.work.tab;
    // A document that has just arrived cannot have the script yet.
    if (this.place.document || !log.fresh.delete(this.place.context)) {
      const result = await this.#run(`(...args) => ${INSTALLED} && (${call})`, args, options);
      if (result.type !== "undefined") return result;
      if (this.place.document) throw new Gone("the page has changed");
    }
    return this.#run(`(...args) => { const INSTALL_AS = ${KEY}; ${PAGE_SCRIPT}\nreturn ${call}; }`, args, options);
  }

  async #run(functionDeclaration: string, args: Plain<LocalValue>[], options: Options): Promise<Plain<RemoteValue>> {
    const { tab, deadline } = this.work;
    const target = { context: this.place.context, sandbox: SANDBOX };
    const reply = await tab.send(
      "script.callFunction",
      {
        functionDeclaration,
        arguments: args,
        target,
        awaitPromise: true,
        ...options,
      },
      deadline,
      this.lateMs,
    ).catch(asGone);
    if (reply.type === "exception") throw new Error(`The page script failed: ${reply.exceptionDetails.text}`);
    return reply.result;
  }

  /** The document's own word counts, because around a redirect the browser's word on a tab's URL lags behind it. */
  #admit(url: string): void {
    const { tab: { gate, id, log, frames }, needs } = this.work;
    this.place.url = url;
    if (this.place.context === log.top) {
      gate.require(url, id, needs === "full" ? needs : "read");
      if (siteOf(url)) frames.note(log.top, url);
    } else if (gate.denies(url, id)) {
      throw new Denied(
        "not_granted",
        "The person has denied the site of this frame.",
        "Go on without it, or talk to them.",
      );
    }
  }

  /** Serializing an element names its shadow root, open or closed. Resolves to whether there were any. */
  async #openClosedRoots(): Promise<boolean> {
    const hosts = await this.enter("takeHostsToAsk", [], {
      serializationOptions: { maxDomDepth: 0, includeShadowTree: "all" },
    });
    const roots = itemsOf(hosts).flatMap((host) => host.type === "node" && host.value?.shadowRoot?.sharedId || []);
    if (roots.length > 0) await this.enter("adoptClosedRoots", roots.map((sharedId) => ({ sharedId })));
    return roots.length > 0;
  }
}

function itemsOf(value: Plain<RemoteValue>): Plain<RemoteValue>[] {
  return value.type === "array" ? value.value ?? [] : [];
}

/** A script's own errors come back as results, so the protocol fails only when the realm is no more. */
function asGone(error: unknown): never {
  throw error instanceof ProtocolError || error instanceof Disconnected ? new Gone(error.message) : error;
}

/** A connection that ended is made anew by the next call, so it too is a reason to look again. */
export function isGone(error: unknown): error is Error {
  return error instanceof Gone || error instanceof Disconnected;
}

export function unlessGone(error: unknown): undefined {
  if (!isGone(error)) throw error;
}

/** Repeats a look until no navigation gets in its way. */
export async function steadily<T>(work: Work, look: () => Promise<T>): Promise<T> {
  for (let attempt = 0;; attempt++) {
    try {
      return await look();
    } catch (error) {
      unlessGone(error);
      work.deadline.step = `waiting for the page to hold still (${(error as Error).message})`;
      await work.deadline.sleep(Math.min(100, 5 * attempt));
    }
  }
}

/** A frame of another site can hang by itself. It must not take the whole command with it. */
const INNER_FRAME_MS = 3000;

export function inTime<T>(frame: Frame, call: Promise<T>): Promise<T> {
  if (!frame.place.outer) return call;
  return new Promise((resolve, reject) => {
    const limit = Math.min(INNER_FRAME_MS, frame.work.deadline.remaining() / 2);
    const timer = setTimeout(() => reject(new Unresponsive("it does not answer")), limit);
    call.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

export function unlessOutOfReach(error: unknown): undefined {
  if (!(error instanceof Denied)) unlessGone(error);
}

/** Asks a frame, and then all the frames that the call met in it. Inner frames that fail are left out. */
export async function askAll<T>(
  frame: Frame,
  ask: (frame: Frame) => Promise<T>,
): Promise<{ frame: Frame; answer: T }[]> {
  const answer = await inTime(frame, ask(frame));
  const inner = await Promise.all(
    [...frame.children.values()].map((child) => askAll(child, ask).catch(unlessOutOfReach)),
  );
  return [{ frame, answer }, ...inner.flatMap((answers) => answers ?? [])];
}
