// What goes into a journal besides commands: the person's own steps, and remarks.

import * as z from "zod";
import { siteOf } from "../access/grants.ts";
import { TabwireError } from "../base/errors.ts";
import { Recording, requireIdle } from "../browser/recording.ts";
import { defineCommand } from "./command.ts";
import type { Context } from "./context.ts";

async function requireConsent(context: Context, tab: string, url: string): Promise<void> {
  const question = { kind: "record", site: siteOf(url) ?? url, tab } as const;
  const answer = context.session.answers.get("record") ?? await (await context.person()).ask(question);
  if (answer === "yes") return;
  if (answer === "deny") context.session.answers.set("record", answer);
  const [cause, hint] = answer === "deny"
    ? ["The person does not want to be recorded.", "Go on without it, or talk to them."]
    : answer === "unanswered"
    ? ["The person has not agreed to be recorded.", "Tell them, then try again."]
    : [
      "The person must agree to be recorded, and no terminal is there to ask at.",
      "Have them run this at a terminal.",
    ];
  throw new TabwireError("not_granted", cause, hint);
}

const plain = { args: z.object({}), positionals: [], grant: "read" as const };

export const recordCommands = [
  defineCommand({
    name: "record start",
    summary: "journal what the person does in the tab, once they agree",
    examples: ["record start", 'record start "Saving billing details"'],
    args: z.object({ title: z.string().trim().min(1).max(200).optional().describe("the journal's title") }),
    positionals: ["title"],
    takesText: true,
    grant: "read",
    async run(context, { title }) {
      const { session, sessions, deadline } = context;
      requireIdle(session);
      const { id, url } = await context.onTab(({ tab }) => tab.gate.describeTab(tab.id, deadline.signal));
      const route = await context.route();
      // A throw-away browser is nobody's own.
      if (route.personal) await requireConsent(context, id, url);
      await Recording.start(sessions, session, route, id, title);
      return { journal: session.journal.id, tabId: id };
    },
    render: ({ journal, tabId }) => `recording ${tabId} in journal ${journal}; \`tabwire record stop\` ends it`,
  }),
  defineCommand({
    name: "record stop",
    summary: "end the recording",
    examples: ["record stop"],
    ...plain,
    async run({ session: { recording, journal }, sessions, caller }) {
      if (!recording) {
        const other = sessions.all().find(({ recording }) => recording);
        const hint = other ? `Add --session ${other.name}, which is.` : "`tabwire journal list` shows earlier ones.";
        throw new TabwireError("failed", "This session is not recording.", hint);
      }
      await recording.stop();
      const complaint = journal.takeComplaint();
      if (complaint) caller.notice(complaint);
      return { journal: journal.id };
    },
    render: ({ journal }) => `recorded journal ${journal}`,
  }),
  defineCommand({
    name: "record status",
    summary: "list the pages and frames that are being recorded",
    examples: ["record status"],
    ...plain,
    run: ({ session: { recording, journal } }) =>
      Promise.resolve({ journal: recording ? journal.id : null, tabs: recording?.pages ?? [] }),
    render: ({ journal, tabs }) =>
      journal === null ? "not recording" : [
        `recording in journal ${journal}`,
        ...tabs.flatMap(({ tabId, urls }) => urls.map((url) => `${tabId} ${url}`)),
      ]
        .join("\n"),
  }),
  defineCommand({
    name: "note",
    summary: "add a remark to the session's journal",
    examples: ['note "The total should be 54,400"'],
    args: z.object({ text: z.string().trim().min(1, "it is empty").max(4000).describe("up to 4,000 characters") }),
    positionals: ["text"],
    takesText: true,
    grant: "read",
    run({ session: { journal, recording } }, { text }) {
      recording?.flush();
      journal.dropGathered();
      if (journal.amend([{ kind: "note", at: Date.now(), text }])) return Promise.resolve({ journal: journal.id });
      throw new TabwireError(
        "failed",
        journal.takeComplaint() ?? "This session has no journal that can be written to.",
        "A journal begins with the first step, or with `tabwire record start`, unless config.json turns them off.",
      );
    },
    render: ({ journal }) => `noted in journal ${journal}`,
  }),
];
