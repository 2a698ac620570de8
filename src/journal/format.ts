// A journal on disk: a folder that holds one file of JSON lines, and the pictures that it names.

import * as z from "zod";
import { siteOf } from "../access/grants.ts";

export const FORMAT_VERSION = 1;
export const ENTRIES_FILE = "entries.jsonl";
/** When it began, in UTC, so that ids sort by age. */
export const JOURNAL_ID = /^\d{8}-\d{6}-\d{3}$/;

const locator = z.object({
  css: z.array(z.string()),
  role: z.string().optional(),
  name: z.string().optional(),
  loose: z.boolean().optional(),
  within: z.object({ css: z.string(), text: z.string() }).optional(),
});

/** An element with the frames around it, outermost first; or a selector as it was given, for any frame. */
const target = z.union([locator.extend({ frames: z.array(locator) }), z.object({ selector: z.string() })]);

// deno-fmt-ignore
const ACTIONS = [
  "open", "back", "forward", "reload", "click", "dblclick", "rightclick", "hover", "focus", "check", "uncheck", "fill",
  "type", "select", "press", "upload", "drag", "accept", "dismiss", "viewport", "expect text", "expect url",
  "expect title", "expect value", "expect state", "expect count", "look", "other",
] as const;

const at = z.number().int().min(0).max(8e15);

export const headerSchema = z.object({
  kind: z.literal("journal"),
  version: z.literal(FORMAT_VERSION),
  at,
  session: z.string(),
  title: z.string().optional(),
  /** The hub that writes it. */
  pid: z.number().int().positive(),
  /** Who holds the grants of its sites, and for which browser profile. */
  grants: z.enum(["extension", "config", "none"]),
  profile: z.string(),
  environment: z.object({ tabwire: z.string(), system: z.string(), browser: z.string(), route: z.string() }),
});

const step = z.object({
  kind: z.literal("step"),
  at,
  by: z.enum(["agent", "person"]),
  tab: z.string().optional(),
  /** The page on which it began. */
  url: z.string().optional(),
  text: z.string(),
  /** `look` changes nothing, and `other` cannot be repeated from what is kept. */
  action: z.enum(ACTIONS),
  target: target.optional(),
  /** Where a drag ends. */
  goal: target.optional(),
  values: z.array(z.string()).optional(),
  not: z.boolean().optional(),
  error: z.object({ code: z.string(), message: z.string(), hint: z.string() }).optional(),
});

const failure = z.object({
  kind: z.literal("failure"),
  /** For a request, when it was sent. */
  at,
  tab: z.string(),
  site: z.string().optional(),
  type: z.enum(["request", "console", "page"]),
  method: z.string().optional(),
  url: z.string().optional(),
  status: z.number().optional(),
  message: z.string().optional(),
  line: z.number().optional(),
  count: z.number().int().positive(),
});

export const entrySchema = z.discriminatedUnion("kind", [
  step,
  failure,
  z.object({ kind: z.literal("page"), at, tab: z.string(), url: z.string(), title: z.string().optional() }),
  z.object({ kind: z.literal("said"), at, text: z.string() }),
  z.object({ kind: z.literal("browser"), at, userAgent: z.string() }),
  z.object({ kind: z.literal("popup"), at, tab: z.string() }),
  z.object({ kind: z.literal("picture"), at, file: z.string().regex(/^\d+\.(png|jpeg)$/), url: z.string().optional() }),
  z.object({ kind: z.literal("note"), at, text: z.string() }),
  z.object({ kind: z.literal("gap"), at, text: z.string() }),
  z.object({ kind: z.literal("configured"), at, site: z.string() }),
  z.object({ kind: z.literal("end"), at }),
]);

export type Header = z.output<typeof headerSchema>;
export type Entry = z.output<typeof entrySchema>;
export type StepEntry = z.output<typeof step>;
export type FailureEntry = z.output<typeof failure>;
export type Target = z.output<typeof target>;
export type Action = StepEntry["action"];

/** Failures are equal when they differ at most in a request's query. */
export function failureKey({ type, method, url, status, message }: Omit<FailureEntry, "kind" | "at" | "tab">): string {
  return JSON.stringify([type, method, url?.split("?")[0], status, message]);
}

/** The sites of the pages that these entries are of. */
export function sitesOf(entries: Entry[]): string[] {
  const urls = entries.map((entry) => entry.kind === "failure" ? entry.site : "url" in entry ? entry.url : undefined);
  return [...new Set([...new Set(urls)].flatMap((url) => siteOf(url ?? "") ?? []))];
}

export function isExpectation({ action }: Pick<StepEntry, "action">): boolean {
  return action.startsWith("expect ");
}
