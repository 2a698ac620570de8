// Holds a consequential step back until the person has approved it, as the page then stands.

import { type Consequence, consequenceOf, consequenceOfQuestion, isMessageField } from "../access/consequences.ts";
import { siteOf } from "../access/grants.ts";
import type { StepQuestion } from "../access/questions.ts";
import { TabwireError } from "../base/errors.ts";
import { quote, shorten } from "../base/text.ts";
import { readConfig } from "../host/config.ts";
import type { Trigger } from "../page/triggers.ts";
import { unlessGone } from "./frame.ts";
import type { Dialog } from "./tab_log.ts";
import type { Found } from "./targets.ts";
import type { Work } from "./work.ts";

export interface Stakes extends Omit<StepQuestion, "kind" | "within"> {
  site: string;
  /** Equal for as long as the control, its form and what stands around it are. */
  state: string;
}

/** An Enter in a field may press a button next to it, but not one that only clears the field or its row. */
const BY_ENTER = /^(send|publish|pay|other)$/;

function ownWords({ tab }: Work): string[] {
  return readConfig(tab.gate.home).approvals.words;
}

async function stakesAround(
  { frame }: Pick<Found, "frame">,
  id: number,
  asked: Pick<Stakes, "consequence" | "how" | "control">,
): Promise<Stakes> {
  const { fields, place, state } = await frame.call("surroundings", { id, amounts: asked.consequence === "pay" });
  return {
    ...asked,
    site: frame.site,
    place,
    fields,
    state: `${frame.place.document} ${id} ${asked.control} ${state}`,
  };
}

/** What working this element would set off. `key` is the key that works it, and `option` the choice made in it. */
export async function weighControl(
  found: Found,
  how: Stakes["how"],
  { key, option }: { key?: string; option?: string } = {},
): Promise<Stakes | undefined> {
  const words = ownWords(found.frame.work);
  const judge = ({ wording, by }: Trigger): Consequence | undefined => {
    if (by === "field") return isMessageField(wording.names) ? "send" : undefined;
    if (by === "erasing") return "delete";
    const consequence = consequenceOf(wording, words);
    return by === "neighbour" && !BY_ENTER.test(consequence ?? "") ? undefined : consequence;
  };
  for (const trigger of await found.frame.call("triggers", { id: found.identity.id, key, option })) {
    const consequence = judge(trigger);
    const { list, names: [name] } = trigger.wording;
    const control = shorten([trigger.by === "erasing" ? "Delete" : list ?? [], name ?? []].flat().join(": "), 120);
    if (consequence) return stakesAround(found, trigger.id, { consequence, how, control });
  }
}

/** An upload may take a click and then the files, so it is approved as a whole beforehand. */
export async function approveUpload(found: Found, paths: string[]): Promise<void> {
  const { frame: { work }, identity: { id, name } } = found;
  if (!asksFirst(work)) return;
  const weigh = (): Promise<Stakes> => stakesAround(found, id, { consequence: "upload", how: "upload", control: name });
  const stakes = await weigh();
  await approve(work, { ...stakes, fields: [...paths.map((path): [string, string] => ["↑", path]), ...stakes.fields] });
  const now = await weigh().catch(unlessGone);
  if (!now || (now.state !== stakes.state && !isApproved(work, stakes))) throw changedSinceApproval();
}

export function weighDialog(work: Work, { type, message, context }: Dialog, text?: string): Stakes | undefined {
  const consequence = /^(confirm|prompt)$/.test(type) ? consequenceOfQuestion(message, ownWords(work)) : undefined;
  const site = siteOf(work.tab.frames.urlOf(context)) ?? "";
  const fields: Stakes["fields"] = text === undefined ? [] : [["→", text]];
  const control = shorten(message, 500);
  return consequence && { consequence, how: "dialog", control, place: "", fields, site, state: `${site} ${message}` };
}

function keyOf({ site, consequence, control }: Stakes): string {
  return `step ${site} ${consequence} ${control}`;
}

export function asksFirst({ tab }: Work): boolean {
  return tab.gate.asksOn(tab.url, tab.id);
}

export function isApproved({ session }: Work, stakes: Stakes): boolean {
  return session.answers.get(keyOf(stakes)) === "session";
}

/** Fails unless the person approves. */
export async function approve({ session, tab, person }: Work, stakes: Stakes): Promise<void> {
  const { state: _, ...shown } = stakes;
  const top = siteOf(tab.url);
  const answer = session.answers.get(keyOf(stakes)) ??
    await person.ask({ kind: "step", ...shown, tab: tab.id, within: top === stakes.site ? undefined : top });
  if (answer === "deny" || answer === "session") session.answers.set(keyOf(stakes), answer);
  if (answer === "yes" || answer === "session") return;
  const step = stakes.how === "upload" ? "the upload" : quote(stakes.control, 80);
  const [cause, hint] = answer === "deny"
    ? [`The person denied ${step}`, "Do not try another way; talk to them."]
    : answer === "unanswered"
    ? [`The person has not approved ${step}`, "Tell them, then try again."]
    : [
      `The person must approve ${step}, and no terminal is there to ask at`,
      `Have them run the command at a terminal, or list the site under "approvals": {"off": […]} in ${tab.gate.home.config}.`,
    ];
  throw new TabwireError("not_granted", `${cause}; nothing was sent.`, hint);
}

export function changedSinceApproval(): TabwireError {
  return new TabwireError(
    "not_granted",
    "The page changed while the person was deciding, so their approval does not cover it; nothing was sent.",
    "Look at the page, then try again.",
  );
}
