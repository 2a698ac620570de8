// Hands the tab to the person, for a login, a second factor or a captcha.

import * as z from "zod";
import { siteOf } from "../access/grants.ts";
import { abortable, sleep } from "../base/deadline.ts";
import { hasCode, ignore, TabwireError } from "../base/errors.ts";
import { matchesUrl } from "../base/url_pattern.ts";
import { askAll, Frame, unlessGone } from "../browser/frame.ts";
import { PERSON_MS } from "../browser/person.ts";
import type { Work } from "../browser/work.ts";
import { defineCommand } from "./command.ts";

const LOOK_MS = 250;

const args = z.object({
  message: z.string().trim().min(1, "it is empty").max(500).describe("what the person should do"),
  url: z.string().min(1).optional().describe("also end when the URL holds this, or matches this pattern"),
  text: z.string().min(1).optional().describe("also end when the page shows this text"),
});

type Ending = "done" | "url" | "text";

/** Only granted sites are looked at, so that a pattern is no way to probe another. */
async function sign(work: Work, { url, text }: z.output<typeof args>): Promise<Ending | undefined> {
  const { tab, deadline } = work;
  try {
    const now = await tab.gate.describeTab(tab.id, deadline.signal);
    if (url !== undefined && matchesUrl(url, now.url)) return "url";
    if (text === undefined) return undefined;
    const answers = await askAll(await Frame.top(work), (frame) => frame.call("showsText", { text }));
    return answers.some(({ answer }) => answer) ? "text" : undefined;
  } catch (error) {
    // A login passes through other sites, dialogs and a password manager's frames.
    return hasCode(error, "not_granted", "dialog_open", "not_actionable") ? undefined : unlessGone(error);
  }
}

async function awaitPerson(work: Work, wanted: z.output<typeof args>, signal: AbortSignal): Promise<Ending> {
  const { tab, person } = work;
  const now = await tab.gate.describeTab(tab.id, signal).catch((error) =>
    hasCode(error, "not_granted") ? undefined : Promise.reject(error)
  );
  const watching = async (): Promise<Ending> => {
    for (;; await abortable(sleep(LOOK_MS), signal)) {
      const ending = await sign(work, wanted);
      if (ending) return ending;
    }
  };
  const asking = async (): Promise<Ending> => {
    const site = siteOf(now?.url ?? "") ?? "";
    const answer = await person.put({ kind: "handoff", message: wanted.message, tab: tab.id, site }, signal);
    if (answer === "yes") return "done";
    if (answer !== "unreachable") {
      throw new TabwireError("not_granted", "The person did not take the tab over.", "Talk to them.");
    }
    if (wanted.url ?? wanted.text) return new Promise(ignore);
    throw new TabwireError(
      "usage",
      "Without the extension or a terminal, nobody can press Done.",
      "Tell the person yourself, and give --url or --text to wait for.",
    );
  };
  return abortable(Promise.race([asking(), watching()]), signal);
}

export const handoffCommands = [
  defineCommand({
    name: "handoff",
    summary: "ask the person to take over the tab, and wait until they are done",
    examples: ['handoff "Please sign in"', `handoff "Please enter the code" --url '**/orders'`],
    args,
    positionals: ["message"],
    takesText: true,
    grant: "read",
    run: (context, wanted) =>
      context.inTurnOnTab(async (work) => {
        const { tab, deadline } = work;
        const ms = context.options.timeout ?? PERSON_MS;
        const [over, patience] = [new AbortController(), AbortSignal.timeout(ms)];
        const signal = AbortSignal.any([deadline.signal, over.signal, patience]);
        try {
          return { ended: await deadline.paused(() => tab.handOver(() => awaitPerson(work, wanted, signal))) };
        } catch (error) {
          if (!patience.aborted) throw error;
          throw new TabwireError("timeout", `The person was not done after ${ms} ms.`, "Tell them, then try again.");
        } finally {
          over.abort();
        }
      }),
    render: ({ ended }) => ended === "done" ? "the person is done" : `the ${ended === "url" ? "URL" : ended} appeared`,
  }),
];
