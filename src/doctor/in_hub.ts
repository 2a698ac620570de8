// The doctor's part that needs the browsers themselves. It runs in the hub, or in the doctor on a connection of its own.

import { randomUUID } from "node:crypto";
import { Deadline } from "../base/deadline.ts";
import { TabwireError } from "../base/errors.ts";
import { SANDBOX } from "../bidi/protocol.ts";
import { Session } from "../browser/session.ts";
import type { Sessions } from "../browser/sessions.ts";
import { readConfig } from "../host/config.ts";
import type { HubReport, RoundTrip } from "../link/protocol.ts";
import type { Browsers } from "../routes/browsers.ts";
import type { Route } from "../routes/route.ts";

const ROUND_TRIP_MS = 8000;

export function proxyVariables(): string[] {
  return Object.keys(process.env).filter((name) => /^(https?|all)_proxy$/i.test(name) && process.env[name]);
}

export function examineHub(browsers: Browsers): HubReport {
  const { paired, sawOutdated } = browsers.extensions;
  return {
    pid: process.pid,
    browsers: browsers.all().map((route) => {
      const { name, kind, profile } = route;
      return { name, kind, profile, paired: paired.has(route) };
    }),
    sawOutdatedExtension: sawOutdated,
    proxies: proxyVariables(),
  };
}

export function roundTripByName(sessions: Sessions, name: string, signal: AbortSignal): Promise<RoundTrip> {
  const route = sessions.browsers.all().find((route) => route.name === name);
  if (!route) throw new TabwireError("no_browser", "The browser has just disconnected.", "Run `tabwire doctor` again.");
  return roundTrip(sessions, route, signal);
}

/** Evaluates a random text in a granted tab. No session gains or loses a tab by it. */
export async function roundTrip(sessions: Sessions, route: Route, signal?: AbortSignal): Promise<RoundTrip> {
  const deadline = new Deadline(ROUND_TRIP_MS, signal);
  const holders = sessions.holders(route);
  const visitor = new Session("doctor", sessions.home);
  let visiting = false;
  try {
    const ids = (await holders.gate.listTabs(deadline.signal, false)).map(({ id }) => id);
    if (ids.length === 0) return { tabs: 0 };
    const id = ids.find((id) => holders.holderOf(id)?.tab === id) ?? ids.find((id) => !holders.holderOf(id)) ?? ids[0];
    const holder = holders.holderOf(id);
    visiting = !holder;
    const idleMs = readConfig(sessions.home).idleDetachMinutes * 60_000;
    return await holders.using(holder ?? visitor, id, idleMs, async (tab) => {
      await tab.connect(deadline);
      deadline.step = `waiting for tab ${id} to answer`;
      const [text, start] = [randomUUID(), performance.now()];
      const target = { context: tab.log.top, sandbox: SANDBOX };
      const reply = await tab.send(
        "script.evaluate",
        { expression: `"${text}"`, target, awaitPromise: false },
        deadline,
      );
      if (!JSON.stringify(reply).includes(text)) throw new Error(`Tab ${id} gave a wrong answer.`);
      return { tabs: ids.length, ms: Math.ceil(performance.now() - start) };
    });
  } finally {
    deadline.dispose();
    if (visiting) holders.release(visitor);
  }
}
