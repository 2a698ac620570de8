// The port of `tabwire listen`, as the hub holds it and as the browser's side sees it.

import { sleep } from "../base/deadline.ts";
import type { Listening } from "../host/listening.ts";
import { isForwarder, nameHolder, type PortHolder, portHolders, thisSide, windowsHolders } from "../host/processes.ts";
import { inWsl, networkingMode, sharesLoopback } from "../host/wsl.ts";
import { fail, type Finding, type Hop, ok, repairable, run } from "./check.ts";
import type { Visit } from "./visit.ts";

/** WSL looks for new listeners once a second. */
const FORWARDING_MS = 1500;

export function listenerHop(visit: Visit, listening: Listening, connected: boolean): Hop {
  const link = `the hub listens on 127.0.0.1:${listening.port} ${thisSide()}, for paired browsers only`;
  return { id: "listener", link, check: () => check(visit, listening, connected) };
}

function freePortAbove(port: number, { windows }: Visit): string {
  do port = port < 65_535 ? port + 1 : 1024; while (portHolders(port, windows).length > 0);
  return String(port);
}

async function check(visit: Visit, { port, pairings }: Listening, connected: boolean): Promise<Finding> {
  const { report, windows } = visit;
  const holders = portHolders(port, windows);
  const isOurs = (holder: PortHolder): boolean =>
    holder.side === thisSide() ? report !== undefined && holder.pid === report.pid : isForwarder(holder);
  const other = holders.find((holder) => !isOurs(holder));
  if (other && connected) {
    if (!other.allInterfaces) return ok(`A paired browser has come in, by way of ${nameHolder(other)}.`);
    const seen = `${nameHolder(other)} opens port ${port} to the whole network.`;
    return { ...fail("all-interfaces", seen, "Make that forward listen on 127.0.0.1 only."), status: "warn" };
  }
  if (other) {
    const fix = run("listen", "--port", freePortAbove(port, visit));
    return inWsl() && other.program === "tabwire.exe"
      ? fail("both-sides", `tabwire runs on both Windows and WSL, and ${nameHolder(other)} has port ${port}.`, fix)
      : fail("port-in-use", `Port ${port} is in use by ${nameHolder(other)}.`, fix);
  }
  if (!report) return repairable("nobody-listening", `Nobody listens on port ${port} while no hub runs.`, "status");
  if (connected) return ok("A paired browser has come in.");

  if (inWsl() && windows && !sharesLoopback(networkingMode()) && !holders.some(isForwarder)) {
    await sleep(FORWARDING_MS);
    if (windowsHolders(port, windows).length === 0) {
      return fail(
        "wrong-side",
        `The hub listens in WSL, but WSL does not forward port ${port} to Windows, where the browser dials.`,
        "Remove localhostForwarding=false from %USERPROFILE%\\.wslconfig and restart WSL, or use `tabwire setup`.",
      );
    }
  }
  return pairings.length > 0
    ? ok("Listening.")
    : fail("not-paired", "Listening, but no browser is paired.", run("listen"));
}
