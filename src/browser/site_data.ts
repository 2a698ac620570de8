// The cookies of the tab's own site, and the bodies of its requests. Other sites' cookies stay out of reach.

import { siteOf } from "../access/grants.ts";
import { ignore, TabwireError } from "../base/errors.ts";
import { cdpOf } from "./chromium.ts";
import { Frame, steadily } from "./frame.ts";
import type { Exchange } from "./records.ts";
import type { Work } from "./work.ts";

export interface Cookie {
  name: string;
  value: string;
  domain: string;
  path: string;
  httpOnly: boolean;
  secure: boolean;
}

async function currentSite(
  work: Work,
): Promise<{ top: Frame; url: URL; partition: { type: "context"; context: string } }> {
  const [top, { url }] = await steadily(work, async () => {
    const top = await Frame.top(work);
    return [top, await top.call("pageFacts")] as const;
  });
  if (!siteOf(url)) throw new TabwireError("failed", "This tab shows no web site.", "Run `tabwire open <url>` first.");
  return { top, url: new URL(url), partition: { type: "context", context: top.place.context } };
}

/** The cookies that a request for the page would carry. */
export async function readCookies(work: Work): Promise<Cookie[]> {
  const { top, url, partition } = await currentSite(work);
  const cookies = work.tab.route.mapped
    ? (await (await cdpOf(top))("Network.getCookies", { urls: [url.href] })).cookies
    : (await work.tab.send("storage.getCookies", { partition }, work.deadline)).cookies
      .filter(({ domain, path }) =>
        (domain === url.hostname || (domain.startsWith(".") && `.${url.hostname}`.endsWith(domain))) &&
        url.pathname.startsWith(path)
      )
      .map((cookie) => ({ ...cookie, value: cookie.value.value }));
  return cookies.map(({ name, value, domain, path, httpOnly, secure }) => ({
    name,
    value,
    domain,
    path,
    httpOnly,
    secure,
  }));
}

export async function setCookie(work: Work, name: string, value: string): Promise<void> {
  const { top, url, partition } = await currentSite(work);
  const secure = url.protocol === "https:";
  if (work.tab.route.mapped) {
    await (await cdpOf(top))("Network.setCookie", { name, value, url: url.origin, path: "/", secure }).catch(ignore);
  } else {await work.tab.send("storage.setCookie", {
      partition,
      cookie: { name, value: { type: "string", value }, domain: url.hostname, path: "/", secure },
    }, work.deadline).catch(ignore);}
  if ((await readCookies(work)).some((cookie) => cookie.name === name && cookie.value === value)) return;
  throw new TabwireError(
    "rejected",
    "The browser did not keep the cookie.",
    "Leave out semicolons and control characters, and keep it under 4 KB.",
  );
}

export async function clearCookies(work: Work): Promise<number> {
  const { top, partition } = await currentSite(work);
  const cookies = await readCookies(work);
  for (const { name, domain, path } of cookies) {
    if (work.tab.route.mapped) await (await cdpOf(top))("Network.deleteCookies", { name, domain, path });
    else await work.tab.send("storage.deleteCookies", { partition, filter: { name, domain, path } }, work.deadline);
  }
  return cookies.length;
}

/** A body is missing when it is not text, or when the browser no longer has it. */
export async function readBodies(
  work: Work,
  { handle: { request, context } }: Exchange,
): Promise<{ requestBody?: string; responseBody?: string }> {
  const { tab, deadline } = work;
  if (!tab.route.mapped) {
    const [requestBody, responseBody] = await Promise.all((["request", "response"] as const).map(async (dataType) => {
      const { bytes } = await tab.send("network.getData", { request, dataType }, deadline).catch(ignore) ?? {};
      return bytes?.type === "string" ? bytes.value : undefined;
    }));
    return { requestBody, responseBody };
  }
  const cdp = await cdpOf(new Frame(work, { context: context ?? tab.log.top })).catch(ignore);
  const [sent, got] = await Promise.all([
    cdp?.("Network.getRequestPostData", { requestId: request }).catch(ignore),
    cdp?.("Network.getResponseBody", { requestId: request }).catch(ignore),
  ]);
  return { requestBody: sent?.postData, responseBody: got?.base64Encoded ? undefined : got?.body };
}
