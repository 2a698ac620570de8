// Judges a tab by what failed in it, for scripts that must notice what no page shows.

import * as z from "zod";
import { TabwireError } from "../base/errors.ts";
import { count, quote } from "../base/text.ts";
import { defineCommand } from "./command.ts";

export const noFailuresCommand = defineCommand({
  name: "expect no-failures",
  summary: "expect that the tab has had no server error (5xx) and no uncaught error",
  examples: ["expect no-failures", 'expect no-failures "POST /api/billing 403" "Could not save"'],
  args: z.object({
    also: z.array(z.string().min(1)).default([])
      .describe('also fail on a console error, or a "METHOD /path STATUS", that holds one of these'),
  }),
  positionals: ["also"],
  takesText: true,
  grant: "read",
  run: (context, { also }) =>
    context.onTab(async ({ tab, tab: { records: { exchanges, errors, messages } }, deadline }) => {
      await tab.connect(deadline);
      const named = (text: string): boolean => also.some((part) => text.includes(part));
      const found = new Set([
        ...exchanges.items.flatMap(({ method, url, status = 0 }) => {
          const line = `${method} ${new URL(url).pathname} ${status}`;
          return status >= 500 || (status >= 400 && named(line)) ? `failed: ${line}` : [];
        }),
        ...[...errors.items, ...messages.items.filter(({ type, text }) => type === "error" && named(text))]
          .map(({ text }) => `error: ${quote(context.session.masker.text(text), 200)}`),
      ]);
      if (found.size === 0) return { met: "no failures" };
      throw new TabwireError(
        "unmet",
        `Expected no failures, but the tab has had ${count(found.size, "kind")}.`,
        "`tabwire journal failures` names the steps that set them off.",
        [...found].slice(0, 10),
      );
    }),
  render: ({ met }) => `ok: ${met}`,
});
