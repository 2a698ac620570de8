// The page's requests: listing, reading, archiving and answering them.

import * as z from "zod";
import { TabwireError } from "../base/errors.ts";
import { count, quote, shorten } from "../base/text.ts";
import { matchesUrl } from "../base/url_pattern.ts";
import { toHar } from "../browser/har.ts";
import type { Rule } from "../browser/interception.ts";
import type { Exchange } from "../browser/records.ts";
import { learnSecrets } from "../browser/secrets.ts";
import { readBodies } from "../browser/site_data.ts";
import type { Work } from "../browser/work.ts";
import { flag } from "./arguments.ts";
import { save } from "./capture.ts";
import { defineCommand } from "./command.ts";
import type { Context } from "./context.ts";
import { clear, readRecords, renderRecords } from "./logs.ts";

const MAX_BODY_CHARS = 20_000;
const pattern = z.string().min(1).describe("a part of the URL, or a pattern with * and **");

/** A request to another site carries that site's cookies, which need its own grant. */
function isRevealed({ reveal, tab }: Work, { url }: Exchange): boolean {
  return reveal && tab.gate.grantFor(url, tab.id) === "full";
}

function shown(work: Work, exchange: Exchange): Exchange {
  return isRevealed(work, exchange) ? exchange : work.session.masker.data(exchange);
}

function changeRules(context: Context, change: (rules: Rule[]) => Rule[]): Promise<{ routes: string[] }> {
  return context.onTab(async ({ tab, deadline }) => {
    tab.interception.rules = change(tab.interception.rules);
    await tab.interception.apply(await tab.connect(deadline), deadline);
    return { routes: tab.interception.rules.map(({ pattern }) => pattern) };
  });
}

function renderRoutes({ routes }: { routes: string[] }): string {
  return `routes: ${routes.map((route) => quote(route)).join(", ") || "none"}`;
}

export const networkCommands = [
  defineCommand({
    name: "network requests",
    summary: "list the tab's requests",
    examples: ["network requests", "network requests --filter /api/ --status 5xx"],
    args: z.object({
      filter: pattern.optional(),
      method: z.string().optional().describe("such as POST"),
      status: z.string().regex(/^[1-5][\dx]{2}$/i, "write it as 404 or 4xx").optional().describe("such as 404 or 4xx"),
      clear,
    }),
    positionals: [],
    grant: "read",
    concurrent: true,
    async run(context, { filter, method, status, clear }) {
      const { items, notes } = await readRecords(context, ({ exchanges }) => exchanges, clear);
      const wanted = new RegExp(`^${status?.replace(/x/gi, "\\d") ?? ""}`);
      const requests = items.filter((item) =>
        matchesUrl(filter ?? "", item.url) && item.method === (method?.toUpperCase() ?? item.method) &&
        wanted.test(String(item.status))
      );
      return {
        requests: requests.map(({ id, method, url, status, error, mimeType, ms }) => ({
          id,
          method,
          url,
          status,
          error,
          mimeType,
          ms,
        })),
        notes,
      };
    },
    render: ({ requests, notes }) =>
      renderRecords(
        requests.map(({ id, method, url, status, error }) =>
          `${id} ${method} ${shorten(url, 200)} ${status ?? error ?? "pending"}`
        ),
        notes,
      ),
  }),
  defineCommand({
    name: "network request",
    summary: "show one request with its headers and bodies",
    examples: ["network request r12"],
    args: z.object({ id: z.string().describe("from `network requests`") }),
    positionals: ["id"],
    grant: "full",
    run: (context, { id }) =>
      context.onTab(async (work) => {
        const found = work.tab.records.exchanges.items.find((exchange) =>
          exchange.id === id || exchange.id === `r${id}`
        );
        if (!found) {
          throw new TabwireError(
            "not_found",
            `This tab has no request ${quote(id, 40)}.`,
            "Run `tabwire network requests` for the list.",
          );
        }
        await learnSecrets(work);
        const { handle: _, ...exchange } = shown(work, found);
        // Masked before they are cut, because half a secret matches no pattern.
        const bodies = Object.entries(await readBodies(work, found))
          .map((
            [side, body],
          ) => [
            side,
            body && shorten(isRevealed(work, found) ? body : work.session.masker.text(body), MAX_BODY_CHARS),
          ]);
        return { ...exchange, ...Object.fromEntries(bodies) };
      }),
    render: (exchange) => JSON.stringify(exchange, null, 1),
  }),
  defineCommand({
    name: "network har",
    summary: "record requests into a HAR file, masked and without bodies",
    examples: ["network har start", "network har stop run.har"],
    args: z.object({
      action: z.enum(["start", "stop"]).describe("start or stop"),
      path: z.string().min(1).default("tabwire.har").describe("the file that stop writes"),
    }),
    positionals: ["action", "path"],
    grant: "full",
    run: (context, args) =>
      context.onTab(async (work) => {
        const { tab, tab: { records }, deadline } = work;
        await tab.connect(deadline);
        if (args.action === "start") return { recordingSince: new Date(records.harSince = Date.now()).toISOString() };
        const since = records.harSince;
        if (since === undefined) {
          throw new TabwireError("usage", "This tab is not being recorded.", "Run `tabwire network har start` first.");
        }
        const exchanges = records.exchanges.items.filter(({ startedAt }) => startedAt >= since);
        const cut = records.exchanges.dropped > 0 && exchanges.length === records.exchanges.items.length
          ? "Older requests did not fit."
          : undefined;
        const path = context.path(args.path);
        await learnSecrets(work);
        await save(
          path,
          JSON.stringify(toHar(exchanges.map((exchange) => shown(work, exchange)), cut), null, 1),
          "utf8",
        );
        records.harSince = undefined;
        if (cut) context.caller.notice(`${count(exchanges.length, "request")} saved. ${cut}`);
        return { path, requests: exchanges.length };
      }),
    render: (data) => data.path ?? "recording",
  }),
  defineCommand({
    name: "network route",
    summary: "block or answer the tab's requests to a URL",
    examples: ["network route '**/ads/*' --abort", `network route /api/orders --body '{"orders":[]}'`],
    args: z.object({
      url: pattern,
      abort: flag("make them fail"),
      body: z.string().optional().describe("answer with this"),
      status: z.number().int().min(200).max(599).optional().describe("answer with this status; default 200"),
      contentType: z.string().default("application/json").describe("the answer's type; default application/json"),
    }),
    positionals: ["url"],
    grant: "full",
    run(context, { url, abort, body, status, contentType }) {
      if (abort === (body !== undefined || status !== undefined)) {
        throw new TabwireError("usage", "A route either blocks or answers.", "Give --abort, or --body or --status.");
      }
      const response = abort ? undefined : { status: status ?? 200, contentType, body: body ?? "" };
      return changeRules(
        context,
        (rules) => [...rules.filter(({ pattern }) => pattern !== url), { pattern: url, response }],
      );
    },
    render: renderRoutes,
  }),
  defineCommand({
    name: "network unroute",
    summary: "remove one route, or all",
    examples: ["network unroute"],
    args: z.object({ url: z.string().optional().describe("the pattern as it was given") }),
    positionals: ["url"],
    grant: "full",
    run: (context, { url }) =>
      changeRules(context, (rules) => {
        const left = rules.filter(({ pattern }) => pattern !== (url ?? pattern));
        if (url !== undefined && left.length === rules.length) {
          throw new TabwireError("not_found", `There is no route ${quote(url)}.`, "Leave it out to remove all.");
        }
        return left;
      }),
    render: renderRoutes,
  }),
];
