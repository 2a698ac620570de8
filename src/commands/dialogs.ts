// Answering the browser's own dialogs: alert, confirm, prompt and "leave this page?".

import * as z from "zod";
import { TabwireError } from "../base/errors.ts";
import { quote } from "../base/text.ts";
import { perform, type Step } from "../browser/act.ts";
import { weighDialog } from "../browser/approval.ts";
import { renderReport } from "../browser/report_text.ts";
import type { Work } from "../browser/work.ts";
import { defineCommand } from "./command.ts";

function answer(work: Work, accept: boolean, text?: string): Promise<Step> {
  const { tab, deadline } = work;
  const { dialog } = tab.log;
  if (!dialog) {
    throw new TabwireError(
      "not_found",
      "No dialog is open.",
      "A dialog that the page draws itself is in `tabwire snapshot`.",
    );
  }
  return perform(work, () => ({
    summary: `${accept ? "accepted" : "dismissed"} the ${dialog.type} ${quote(dialog.message, 200)}`,
    blind: true,
    // The person may have answered this dialog by hand meanwhile, and the page opened another.
    weigh: () => Promise.resolve(accept && tab.log.dialog === dialog ? weighDialog(work, dialog, text) : undefined),
    async send() {
      await tab.send("browsingContext.handleUserPrompt", {
        context: dialog.context,
        accept,
        userText: text ?? dialog.defaultValue,
      }, deadline);
      while (tab.log.dialog === dialog) await deadline.race(tab.log.changed(50));
      // The navigation that was asked about starts only now.
      if (accept && dialog.type === "beforeunload") await deadline.race(tab.log.changed(500));
    },
  }));
}

export const dialogCommands = [
  defineCommand({
    name: "dialog accept",
    summary: "press OK in the open dialog",
    examples: ["dialog accept", 'dialog accept "New name"'],
    args: z.object({ text: z.string().optional().describe("the answer to a prompt") }),
    positionals: ["text"],
    takesText: true,
    grant: "act",
    run: (context, { text }) => context.acting((work) => answer(work, true, text)),
    render: renderReport,
  }),
  defineCommand({
    name: "dialog dismiss",
    summary: "press Cancel in the open dialog",
    examples: ["dialog dismiss"],
    args: z.object({}),
    positionals: [],
    grant: "act",
    run: (context) => context.acting((work) => answer(work, false)),
    render: renderReport,
  }),
  defineCommand({
    name: "dialog status",
    summary: "show the open dialog, if any",
    examples: ["dialog status"],
    args: z.object({}),
    positionals: [],
    grant: "read",
    concurrent: true,
    run: (context) =>
      context.onTab(async ({ tab, deadline }) => {
        await tab.connect(deadline);
        const { type, message, defaultValue } = tab.log.dialog ?? {};
        return { open: type !== undefined, type, message, defaultValue };
      }),
    render: ({ open, type, message }) => open ? `${type} ${quote(message!)}` : "no dialog",
  }),
];
