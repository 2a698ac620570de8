// The cookies and web storage of the tab's site.

import * as z from "zod";
import { MASK, maskedValue } from "../access/mask.ts";
import { TabwireError } from "../base/errors.ts";
import { count, quote } from "../base/text.ts";
import { Frame, steadily } from "../browser/frame.ts";
import { clearCookies, readCookies, setCookie } from "../browser/site_data.ts";
import { fromStdin, textOf } from "./arguments.ts";
import { defineCommand } from "./command.ts";

export const storageCommands = [
  defineCommand({
    name: "cookies",
    aliases: ["cookies get"],
    summary: "list the page's cookies; values need --reveal",
    examples: ["cookies"],
    args: z.object({}),
    positionals: [],
    grant: "full",
    run: (context) =>
      context.onTab(async (work) => ({
        cookies: (await readCookies(work)).map((cookie) => work.reveal ? cookie : { ...cookie, value: MASK }),
      })),
    render: ({ cookies }) => cookies.map(({ name, value }) => `${name}=${value}`).join("\n"),
  }),
  defineCommand({
    name: "cookies set",
    summary: "set a cookie for the page's site",
    examples: ["cookies set theme dark"],
    args: z.object({
      name: z.string().min(1).describe("its name"),
      value: z.string().optional().describe("its value"),
      stdin: fromStdin,
    }),
    positionals: ["name", "value"],
    takesText: true,
    grant: "full",
    async run(context, { name, value, stdin }) {
      const text = await textOf(context, value, stdin);
      await context.onTab((work) => setCookie(work, name, text));
      return { name };
    },
    render: ({ name }) => `set the cookie ${name}`,
  }),
  defineCommand({
    name: "cookies clear",
    summary: "delete the page's cookies, which logs the browser out of that site",
    examples: ["cookies clear"],
    args: z.object({}),
    positionals: [],
    grant: "full",
    run: (context) => context.onTab(async (work) => ({ cleared: await clearCookies(work) })),
    render: ({ cleared }) => `deleted ${count(cleared, "cookie")}`,
  }),
  defineCommand({
    name: "storage",
    summary: "read, set or clear local or session storage",
    examples: ["storage local", "storage local get theme", "storage session set step 2", "storage local clear"],
    args: z.object({
      area: z.enum(["local", "session"]).describe("local or session"),
      action: z.enum(["get", "set", "clear"]).default("get").describe("get, set or clear"),
      key: z.string().optional().describe("one key; by default all"),
      value: z.string().optional().describe("for set"),
    }),
    positionals: ["area", "action", "key", "value"],
    takesText: true,
    grant: "full",
    run(context, args) {
      const { action, key, value } = args;
      if ((action === "set") !== (value !== undefined)) {
        throw new TabwireError(
          "usage",
          "A key and a value go with set, and a value with nothing else.",
          "See `tabwire help storage`.",
        );
      }
      return context.onTab(async (work): Promise<{ value?: string; entries?: Record<string, string> }> => {
        const { entries, refusal } = await steadily(work, async () => (await Frame.top(work)).call("useStorage", args));
        if (!entries) {
          throw new TabwireError(
            "failed",
            `The page's storage refused: ${refusal}`,
            "Open a web site first, or store less.",
          );
        }
        if (action !== "get") return {};
        if (key === undefined) return { entries };
        if (!Object.hasOwn(entries, key)) {
          throw new TabwireError(
            "not_found",
            `There is no key ${quote(key, 80)}.`,
            `Run \`tabwire storage ${args.area}\` for all.`,
          );
        }
        if (!work.reveal && work.session.masker.data({ [key]: entries[key] })[key] !== entries[key]) {
          throw maskedValue();
        }
        return { value: entries[key] };
      });
    },
    render: ({ value, entries }) => value ?? (entries ? JSON.stringify(entries) : "done"),
  }),
];
