// Turns what recorded documents note into the journal's steps.

import { MASK } from "../access/mask.ts";
import { isSecretName } from "../access/secret_names.ts";
import { quote } from "../base/text.ts";
import type { Entry, StepEntry } from "../journal/format.ts";
import type { Locator } from "../page/locator.ts";
import type { Arrival, Deed } from "../page/recording.ts";
import type { Route } from "../routes/route.ts";
import { nameElement } from "../snapshot/lines.ts";
import type { Session } from "./session.ts";
import type { Tab } from "./tab.ts";
import { TabJournal } from "./tab_journal.ts";
import { toAimed } from "./trail.ts";

type Told = Omit<StepEntry, "kind" | "by" | "tab" | "url">;

/** A document that begins this close to the page's asking for one is that one. */
const LEAVING_MS = 250;
const VERBS = { click: "clicked", dblclick: "double-clicked", check: "checked", uncheck: "unchecked", fill: "filled" };

/** What was typed into a prompt, unless the question asks for a secret. */
export function promptAnswer({ masker }: Session, question: string, text: string | undefined): string[] | undefined {
  if (text === undefined) return undefined;
  if (!isSecretName(question.slice(-60))) return [text];
  masker.learn(text);
  return [MASK];
}

export class Deeds {
  lastTab?: string;
  /** A step has been taken since the last picture. */
  unpictured = true;
  /** When the person last clicked or pressed a key. */
  inputAt = 0;
  /** The text that is being typed. It is written when something else happens. */
  #typing?: { step: StepEntry; secret?: string };
  /** When each tab's page last asked for another document itself. */
  #leftAt = new Map<string, number>();
  #urls = new Map<string, string>();

  constructor(private readonly session: Session, private readonly route: Route) {}

  take(tab: Tab, { at, action, element, values }: Deed, frames: (Locator | undefined)[]): void {
    if (this.#isCommanded(tab, at)) return;
    if (action === "say") {
      for (const text of values!.slice(0, 3)) this.write(tab, { kind: "said", at, text });
      return;
    }
    if (action === "leave" || action === "move") {
      if (frames.length > 0) return;
      if (action === "leave") return void this.#leftAt.set(tab.id, at);
      this.#urls.set(tab.id, values![0]);
      return this.write(tab, { kind: "page", at, tab: tab.id, url: values![0] });
    }
    if (action !== "fill") this.inputAt = Math.min(at, Date.now());
    const { target } = toAimed([...frames, element!.locator]);
    const name = nameElement(element!.identity);
    const listed = values?.map((value) => quote(value, 80)).join(", ");
    const text = action === "select"
      ? `selected ${listed} in ${name}`
      : action === "upload"
      ? `gave ${listed} to ${name}`
      : action === "press"
      ? `pressed ${values![0]} on ${name}`
      : `${VERBS[action]} ${name}`;
    if (action !== "fill") return this.#step(tab, { at, action, text, target, values });

    const same = this.#typing?.step.tab === tab.id &&
      JSON.stringify(this.#typing.step.target) === JSON.stringify(target);
    if (!same) this.flush();
    const hidden = element!.locator.secret;
    this.#typing = {
      step: this.#toStep(tab, {
        at: this.#typing?.step.at ?? at,
        action,
        text,
        target,
        values: hidden ? [MASK] : values,
      }),
      secret: hidden ? values![0] : undefined,
    };
  }

  /** `how` may also be `first`, for the page on which recording began, or `restored`. */
  arrive(tab: Tab, page: Arrival): void {
    const { url, title, how } = page;
    this.session.journal.userAgent = page.userAgent;
    const at = how === "first" || how === "restored" ? Date.now() : page.at;
    const byPage = Math.abs(at - (this.#leftAt.get(tab.id) ?? 0)) < LEAVING_MS || (how === "navigate" && page.referred);
    if (!byPage && how === "reload") this.#step(tab, { at, action: "reload", text: "reloaded" });
    else if (!byPage && how !== "first" && url !== "about:blank") {
      const text = `${/^(restored|back_forward)$/.test(how) ? "went back or forward to" : "opened"} ${url}`;
      this.#step(tab, { at, action: "open", text, values: [url] });
    }
    this.#urls.set(tab.id, url);
    if (!this.#isCommanded(tab, at)) this.write(tab, { kind: "page", at: at + 1, tab: tab.id, url, title });
  }

  answer(tab: Tab, dialog: { type: string; message: string; accepted: boolean; userText?: string }): void {
    const { type, message, accepted, userText } = dialog;
    this.#step(tab, {
      at: Date.now(),
      action: accepted ? "accept" : "dismiss",
      text: `${accepted ? "accepted" : "dismissed"} the ${type} ${quote(message, 200)}`,
      values: promptAnswer(this.session, message, accepted && type === "prompt" ? userText : undefined),
    });
  }

  flush(): void {
    const { step, secret } = this.#typing ?? {};
    this.#typing = undefined;
    // Only now, or each of its beginnings would be learnt too.
    if (secret) this.session.masker.learn(secret);
    if (step) this.session.journal.write(this.route, [step]);
  }

  write(tab: Tab, entry: Entry): void {
    this.flush();
    if (!tab.handedOver) this.session.journal.write(this.route, [entry]);
  }

  #step(tab: Tab, told: Told): void {
    if (!this.#isCommanded(tab, told.at)) this.write(tab, this.#toStep(tab, told));
  }

  #toStep(tab: Tab, told: Told): StepEntry {
    this.lastTab = tab.id;
    this.unpictured = true;
    return { kind: "step", by: "person", tab: tab.id, url: this.#urls.get(tab.id), ...told };
  }

  /** A command's input is journaled by the command, and what is done during a hand-off not at all. */
  #isCommanded(tab: Tab, at: number): boolean {
    return TabJournal.of(tab, this.session).hadInputAt(at);
  }
}
