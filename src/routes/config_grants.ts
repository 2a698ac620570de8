// Puts the grants of config.json in front of a route to someone's own profile that has no extension to hold them.

import { allowedGrant, type Grant, siteOf } from "../access/grants.ts";
import { TabwireError } from "../base/errors.ts";
import type { Transport } from "../base/transport.ts";
import type { Event, Plain } from "../bidi/protocol.ts";
import { readConfig } from "../host/config.ts";
import type { Home } from "../host/home.ts";
import { type OwnRoute, type TabInfo, tabOffLimits } from "./route.ts";

/** The file is read at each check, so that an edit counts at once. */
export function withConfigGrants<T extends OwnRoute>(route: T, home: Home): T {
  const grantOf = (
    { url, sharedAt }: Pick<TabInfo, "url" | "sharedAt">,
    allow = readConfig(home).allow,
  ): Grant | undefined =>
    sharedAt === undefined && (url === "about:blank" || url === "") ? "read" : allowedGrant(allow, url);
  const [list, describe, attach] = [
    route.listTabs.bind(route),
    route.describeTab.bind(route),
    route.attach.bind(route),
  ];

  route.listTabs = async (signal) => {
    const { allow } = readConfig(home);
    const tabs = await list(signal, (tab) => grantOf(tab, allow) !== undefined);
    return tabs.flatMap((tab) => grantOf(tab, allow) ? { ...tab, grant: grantOf(tab, allow)! } : []);
  };
  route.describeTab = async (id, signal) => {
    const tab = await describe(id, signal);
    const grant = grantOf(tab);
    if (!grant) throw tabOffLimits(id, `Ask the person to add it to "allow" in ${home.config}`);
    return { ...tab, grant };
  };
  route.attach = async (id, signal) => {
    const { grant, sharedAt } = await route.describeTab(id, signal);
    const { transport: inner, context } = await attach(id, signal, (url) => grantOf({ url, sharedAt }) !== undefined);
    const transport: Transport = { send: (message) => inner.send(message), close: () => inner.close() };
    let held: Grant | undefined = grant;
    inner.onClose = (reason) => transport.onClose?.(reason);
    inner.onMessage = (message) => {
      const event = message as Plain<Event>;
      if (event.method === "browsingContext.navigationCommitted" && event.params.context === context) {
        const before = held;
        held = grantOf({ url: event.params.url, sharedAt });
        // A command that was checked against the old site must not go on at the new one.
        if (!held || (held !== before && before !== "read")) return inner.close();
      }
      transport.onMessage?.(message);
    };
    return { transport, context };
  };
  route.isGranted = (url) => Promise.resolve(grantOf({ url }) !== undefined);
  route.requestGrant = (url) => {
    const site = siteOf(url);
    const hint = site
      ? `Ask the person to put {"allow": {"${site}": "act"}} in ${home.config}.`
      : "Use --launch chromium for other URLs.";
    throw new TabwireError(
      "not_granted",
      site ? `${site} is not granted.` : "Only http and https sites can be granted.",
      hint,
    );
  };
  return route;
}
