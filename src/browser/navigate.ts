// Opening URLs and moving through history.

import { siteOf } from "../access/grants.ts";
import { hasCode, messageOf, TabwireError } from "../base/errors.ts";
import { quote } from "../base/text.ts";
import { ProtocolError } from "../bidi/connection.ts";
import { perform, type Step } from "./act.ts";
import { stopEndlessScript } from "./chromium.ts";
import { Frame, steadily } from "./frame.ts";
import { STUB_PATH } from "./interception.ts";
import { dialogIsOpen } from "./tab.ts";
import type { Work } from "./work.ts";

export function parseUrl(text: string): string {
  const given = text.trim();
  const hasScheme = /^[a-z][a-z\d+.-]*:(?!\d+(\/|\?|#|$))/i.test(given);
  const local = /^(localhost|127\.\d+\.\d+\.\d+|\[::1\]|[^/]+\.localhost)(?![\w.-])/i.test(given);
  const full = hasScheme ? given : `${local ? "http" : "https"}://${given}`;
  if (!URL.canParse(full) || (!hasScheme && /^[./]|^[^/?#]*\s/.test(given))) {
    throw new TabwireError(
      "usage",
      `${quote(text, 120)} is not a URL.`,
      "Write it as https://example.com/path, or file:///path for a file.",
    );
  }
  const { href, protocol } = new URL(full);
  if (/^(https?|file|data):$/.test(protocol) || href === "about:blank") return href;
  throw new TabwireError("usage", `${protocol} URLs cannot be opened.`, "Use an http or https URL.");
}

async function navigation(work: Work, summary: string, send: (context: string) => Promise<unknown>): Promise<Step> {
  const { tab, deadline } = work;
  await tab.connect(deadline);
  if (tab.log.dialog) throw dialogIsOpen(tab.log.dialog);
  const since = performance.now();
  let refusal: string | undefined;
  const verify = (): Promise<undefined> => {
    const latest = tab.log.navigations.get(tab.log.top);
    const error = (latest && latest.startedAt >= since ? latest.error : undefined) ?? refusal;
    if (!error) return Promise.resolve(undefined);
    tab.log.takeNews();
    throw new TabwireError(
      "navigation_failed",
      `The page could not be loaded: ${error}.`,
      "Check the address, and that the server is up.",
    );
  };
  const start = (): Promise<unknown> =>
    send(tab.log.top).catch((error) => {
      if (!(error instanceof ProtocolError)) throw error;
      if (error.kind === "no such history entry") {
        throw new TabwireError("failed", "The tab's history ends here.", "Use `tabwire open <url>`.");
      }
      // A download, a 204, an error page and a redirect by script all end a navigation early, and are reported as such.
      if (
        /^net::(?!ERR_ABORTED|ERR_HTTP_RESPONSE_CODE_FAILURE)|^Cannot navigate|NS_ERROR_(?!ABORT)/.test(error.message)
      ) {
        refusal = messageOf(error);
      }
    });
  const step = await perform(work, () => ({ summary, blind: true, send: start, verify }));
  if (step.lost) throw step.lost;
  return step;
}

export function open(work: Work, url: string): Promise<Step> {
  const { session, tab, deadline } = work;
  return navigation(work, `opened in ${tab.id}`, (context) => {
    session.told.delete(tab.id);
    deadline.step = `waiting for ${url} to answer`;
    const site = siteOf(url);
    return tab.route.kind === "extension" && site
      ? openFromWithin(work, site, url)
      : tab.send("browsingContext.navigate", { context, url, wait: "none" }, deadline);
  });
}

/**
 * An extension's navigation counts as coming from another site, so SameSite=Strict cookies stay behind and the
 * person looks logged out. One that starts on the site itself sends them, if need be from an empty stub page.
 */
async function openFromWithin(work: Work, site: string, url: string): Promise<void> {
  const { tab, deadline } = work;
  // While a navigation waits for its server, the page answers nothing.
  const waiting = tab.log.navigations.get(tab.log.top)?.stage === "started";
  const here = waiting ? undefined : await steadily(work, async () => (await Frame.top(work)).call("pageFacts"));
  const needsStub = siteOf(here?.url ?? "") !== site;
  if (needsStub) {
    const { interception } = tab;
    const stub = {
      pattern: site + STUB_PATH,
      stub: true as const,
      response: { status: 200, contentType: "text/html", body: '<link rel="icon" href="data:,">' },
    };
    const connection = await tab.connect(deadline);
    interception.rules.push(stub);
    try {
      await interception.apply(connection, deadline);
      await tab.send(
        "browsingContext.navigate",
        { context: tab.log.top, url: stub.pattern, wait: "complete" },
        deadline,
      );
    } finally {
      interception.rules = interception.rules.filter((rule) => rule !== stub);
      await interception.apply(connection, deadline).catch(() => connection.close());
    }
  }
  await untilMoving(work, async () => (await Frame.top(work)).call("navigate", { url, replace: needsStub }));
}

/** These commands return before the browser has told of the navigation that they start. */
async function untilMoving({ tab: { log }, deadline }: Work, start: () => Promise<unknown>): Promise<void> {
  const since = performance.now();
  await start();
  while (log.movedAt < since && !log.dialog && performance.now() - since < 1000) await deadline.race(log.changed(50));
}

export function traverse(work: Work, delta: -1 | 1): Promise<Step> {
  return navigation(
    work,
    delta < 0 ? "went back" : "went forward",
    (context) =>
      untilMoving(work, () => work.tab.send("browsingContext.traverseHistory", { context, delta }, work.deadline)),
  );
}

export async function reload(work: Work): Promise<Step> {
  const { tab, deadline } = work;
  const attached = await tab.connect(deadline).catch((error) =>
    hasCode(error, "no_tab") ? undefined : Promise.reject(error)
  );
  if (attached) {
    await stopEndlessScript(await Frame.top(work));
    return navigation(
      work,
      "reloaded",
      (context) => untilMoving(work, () => tab.send("browsingContext.reload", { context, wait: "none" }, deadline)),
    );
  }
  deadline.step = "reloading the tab";
  await tab.route.reviveTab(tab.id, deadline.signal);
  // The load has begun unwatched, so its end is asked for.
  for await (const _ of deadline.attempts()) {
    const facts = await steadily(work, async () => (await Frame.top(work)).call("pageFacts")).catch((error) =>
      hasCode(error, "no_tab") ? undefined : Promise.reject(error)
    );
    if (facts?.readyState === "complete" && facts.url !== "about:blank") break;
  }
  return { summary: "reloaded", notes: [], pending: [] };
}
