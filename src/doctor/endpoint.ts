// The path to a debugging port: who listens there, and whether a browser answers.

import { resolve } from "node:path";
import { Deadline } from "../base/deadline.ts";
import { toFailure } from "../base/errors.ts";
import {
  commandLinesWith,
  isForwarder,
  nameHolder,
  type PortHolder,
  portHolders,
  thisSide,
} from "../host/processes.ts";
import { type Announcement, chromiumFolders, usualAnnouncements } from "../host/profiles.ts";
import { TURN_INTEROP_ON } from "../host/windows.ts";
import { inWsl, networkingMode, sharesLoopback } from "../host/wsl.ts";
import { SessionTaken } from "../routes/bidi_route.ts";
import { type Address, isLoopback, knock, liveAddresses, parseEndpoint, portOf, wayTo } from "../routes/endpoint.ts";
import type { Route } from "../routes/route.ts";
import { fail, type Finding, type Hop, ok, run } from "./check.ts";
import { proxyVariables, roundTrip } from "./in_hub.ts";
import type { Visit } from "./visit.ts";

const KNOCK_MS = 4000;
const CONNECT_MS = 30_000;
const FLAG = "--remote-debugging-port";
/** The program itself is the browser, and not a shell or an editor that mentions one. */
const FLAGGED_BROWSER = /^(?:"[^"]*|\/Applications\/.*?|\S*)(?:chrom|edge|brave).* --remote-debugging-port=(\d+)/i;
const TURN_ON = "Turn the port on at chrome://inspect/#remote-debugging, or run `tabwire setup firefox`.";
const BROWSER_OR_DRIVER = /chrom|edge|brave|firefox|driver|java/i;

export async function endpointHops(visit: Visit, given: string): Promise<Hop[]> {
  const announced = usualAnnouncements(process.env);
  const url = given === "auto" ? undefined : parseEndpoint(given);
  const [address] = !url
    ? await liveAddresses(announced, process.env)
    : [isLoopback(url) ? await wayTo(url, process.env) : { url }];
  const holders = address && isLoopback(address.url)
    ? portHolders(portOf(address.url), visit.windows).filter((holder) => !inWsl() || !isForwarder(holder))
    : [];
  const holder = holders.find(({ side }) => (side === thisSide()) !== Boolean(address?.relay)) ?? holders[0];
  const host = (address?.url ?? url)?.host ?? "the port that a profile announces";
  const dialler = address?.relay
    ? "starts PowerShell on Windows, which relays its standard streams and dials"
    : "dials";
  return [
    {
      id: "port",
      link: `the hub ${thisSide()} ${dialler} ${host}, where the browser${holder ? ` ${holder.side}` : ""} listens`,
      check() {
        if (!address) return whyNobody(visit, url, announced);
        return isLoopback(address.url) ? checkHolder(holder) : checkRemote(visit, address.url);
      },
    },
    {
      id: "browser",
      check: () => checkBrowser(visit, given, address!, holder),
    },
    visit.tabHop(
      "the hub attaches to a granted tab over that connection",
      `Open a site that "allow" in ${visit.home.config} grants.`,
    ),
  ];
}

export function launchHops(visit: Visit, family: "chromium" | "firefox"): Hop[] {
  const { ownSessions, question } = visit;
  const check = (): Promise<Finding> =>
    reach(visit, async (deadline) => {
      const origin = { cwd: process.cwd(), env: process.env };
      const route = await ownSessions.browsers.launch(family, { ...question, profile: undefined }, origin, deadline);
      await route.openTab("doctor", deadline.signal);
      return route;
    });
  const way = family === "firefox" ? "dials the loopback port that it opens" : "talks to it over a pipe; no port";
  return [
    { id: "browser", link: `the hub starts the browser ${thisSide()}, and ${way}`, check },
    visit.tabHop("the hub attaches to a tab over that connection", "Try again."),
  ];
}

function checkHolder(holder: PortHolder | undefined): Finding {
  if (!holder?.allInterfaces) return ok(holder ? `${nameHolder(holder)} listens.` : "It is open.");
  const seen = `${nameHolder(holder)} listens on all interfaces, so the whole network may use this browser's logins.`;
  return {
    ...fail("all-interfaces", seen, "Make it listen on 127.0.0.1 only; tabwire needs no more."),
    status: "warn",
  };
}

/** Chrome obeys the flag only together with a folder that is not its usual one. */
function isOnDefaultProfile(line: string): boolean {
  const folder = /--user-data-dir="?(.*?)"?(?= -|\s*$| \w+:)/.exec(line)?.[1];
  return folder === undefined || /\\(Chrome|Edge|Brave-Browser|Chromium)\\User Data\\?$/i.test(folder) ||
    chromiumFolders(process.env).includes(resolve(folder));
}

function whyNobody({ windows }: Visit, url: URL | undefined, announced: Announcement[]): Finding {
  const ignoring = commandLinesWith(FLAG, windows).find(({ line }) => {
    const port = FLAGGED_BROWSER.exec(line)?.[1];
    return port && (!url || Number(port) === portOf(url)) && !line.includes("--type=") && isOnDefaultProfile(line);
  });
  if (ignoring) {
    return fail(
      "default-profile",
      `A browser ${ignoring.side} was started with ${FLAG} on its default profile, where Chrome ignores that flag.`,
      "Turn the port on at chrome://inspect/#remote-debugging, or use the extension (`tabwire setup`).",
    );
  }
  const stale = announced.find((one) => !url || one.url.port === url.port);
  if (stale) {
    return fail(
      "stale-port-file",
      `A file in ${stale.folder} names port ${stale.url.port}, where nobody listens any more.`,
      TURN_ON,
    );
  }
  if (inWsl() && !windows && !(url && sharesLoopback(networkingMode()))) {
    return fail("interop-off", "Nobody listens in WSL, and Windows is out of reach without interop.", TURN_INTEROP_ON);
  }
  const where = inWsl() && windows ? ", in WSL or on Windows" : "";
  return fail(
    "nobody-listening",
    url ? `Nobody listens on port ${portOf(url)}${where}.` : `No browser announces a port${where}.`,
    TURN_ON,
  );
}

async function checkRemote(visit: Visit, url: URL): Promise<Finding> {
  const met = await knock(url, KNOCK_MS);
  if (met === "open") return ok("It is open.");
  // Behind a proxy, a direct connection need not work.
  if (proxiesFor(visit, url).length > 0) return { status: "skipped", seen: "Only a proxy can tell." };
  const port = String(portOf(url));
  const near = portHolders(portOf(url), visit.windows).find((holder) =>
    !isForwarder(holder) && BROWSER_OR_DRIVER.test(holder.program ?? "")
  );
  if (near) {
    return fail(
      "wrong-side",
      `${nameHolder(near)} listens on its own loopback, not at ${url.hostname}.`,
      run("connect", port),
    );
  }
  if (met === "silent") {
    const fix = inWsl()
      ? `Give only the port, as in --connect ${port}: tabwire reaches Windows without an address.`
      : "Check the address, and any firewall or VPN between; an SSH forward to loopback avoids all three.";
    return fail(
      "timeout",
      `${url.host} did not answer: a firewall or VPN drops the connection, or the address has changed.`,
      fix,
    );
  }
  const seen = met === "refused" ? `Nobody listens at ${url.host}.` : `The name ${url.hostname} is unknown.`;
  return fail("nobody-listening", seen, "Check the address, and start the browser or server there.");
}

/** The variables that would send a request for this URL to a proxy, here or in the running hub. */
function proxiesFor({ report }: Visit, url: URL): string[] {
  const exempt = (process.env.no_proxy ?? "").split(",").map((name) => name.trim().replace(/^\*?\.?/, ""));
  if (exempt.some((name) => name && `.${url.hostname}`.endsWith(`.${name}`))) return [];
  const scheme = url.protocol.endsWith("s:") ? "https" : "http";
  return [...new Set([...proxyVariables(), ...report?.proxies ?? []])].filter((name) =>
    new RegExp(`^(${scheme}|all)_`, "i").test(name)
  );
}

async function reach(visit: Visit, find: (deadline: Deadline) => Promise<Route>): Promise<Finding> {
  const deadline = new Deadline(visit.question.timeout ?? CONNECT_MS);
  const route = await find(deadline).finally(() => deadline.dispose());
  visit.roundTrip = () => roundTrip(visit.ownSessions, route);
  return ok(`Connected to ${route.name}.`);
}

async function checkBrowser(visit: Visit, given: string, { url }: Address, holder?: PortHolder): Promise<Finding> {
  const held = visit.report?.browsers.find(({ profile }) => profile === `connect ${url.host}`);
  if (held) {
    visit.useHubsBrowsers([held.name]);
    return ok(`The hub is connected to ${held.name}.`);
  }
  try {
    return await reach(visit, async (deadline) => {
      const route = await visit.ownSessions.browsers.connect(given, { cwd: process.cwd(), env: process.env }, deadline);
      // A WebDriver server's browser is new, and may have no tab yet.
      if (!route.personal) await route.openTab("doctor", deadline.signal);
      return route;
    });
  } catch (error) {
    if (error instanceof SessionTaken) return fail("session-taken", error.message, error.hint);
    const { message } = toFailure(error);
    const proxies = isLoopback(url) ? [] : proxiesFor(visit, url);
    if (proxies.length > 0) {
      const fix = `Run \`export no_proxy=${url.hostname},$no_proxy; tabwire hub stop\`.`;
      return fail(
        "proxy",
        `${proxies.join(" and ")} sends the connection to a proxy, and it fails there. ${message}`,
        fix,
      );
    }
    if (!holder || BROWSER_OR_DRIVER.test(holder.program ?? "")) throw error;
    const seen = `Port ${portOf(url)} is in use by ${nameHolder(holder)}, and no browser answers there. ${message}`;
    return fail("port-in-use", seen, "End that program, or give the browser another port and use --connect auto.");
  }
}
