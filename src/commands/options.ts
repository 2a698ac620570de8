// The options that every command takes.

import * as z from "zod";

export const DEFAULT_TIMEOUT_MS = 30_000;

export const optionsSchema = z.object({
  session: z.string().regex(/^[\p{L}\p{N}_.-]{1,48}$/u, "use up to 48 letters, digits, dots, dashes and underscores")
    .default("default").describe("which session to use"),
  browser: z.string().optional().describe("which connected browser, when there are several"),
  connect: z.string().min(1).optional().describe("a port, a BiDi, debugging or WebDriver URL, or auto"),
  launch: z.enum(["chromium", "firefox"]).optional().describe("use a headless throw-away browser"),
  headed: z.boolean().default(false).describe("show the launched browser's window"),
  profile: z.string().min(1).optional().describe("launch with this profile folder, which is kept"),
  executablePath: z.string().optional().describe("the browser to launch"),
  readOnly: z.boolean().default(false).describe("refuse anything above the read grant"),
  reveal: z.boolean().default(false).describe("do not mask secrets; needs the full grant"),
  timeout: z.number().int().min(1).max(86_400_000).optional().describe("the deadline in ms; default 30000"),
  json: z.boolean().default(false).describe("print one line of JSON"),
});

export type Options = z.output<typeof optionsSchema>;

export const OPTION_VARIABLES: Partial<Record<keyof Options, string>> = {
  session: "TABWIRE_SESSION",
  browser: "TABWIRE_BROWSER",
  connect: "TABWIRE_CONNECT",
  launch: "TABWIRE_LAUNCH",
  executablePath: "TABWIRE_EXECUTABLE_PATH",
  readOnly: "TABWIRE_READ_ONLY",
  timeout: "TABWIRE_TIMEOUT",
};
