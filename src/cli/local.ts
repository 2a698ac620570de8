// The long path of a client: what needs no hub, and getting a hub of this build for the rest.

import { BUILD } from "../base/build.ts";
import { TabwireError } from "../base/errors.ts";
import type { Home } from "../host/home.ts";
import { takeOverOlderSetup } from "../host/upgrade.ts";
import type { HubLink } from "../link/dial.ts";
import type { Printed } from "../link/protocol.ts";
import { ensureHub } from "../link/start.ts";
import { stopHub } from "../link/stop.ts";
import { parseCommandLine } from "./parse.ts";
import { printSuccess } from "./print.ts";

/** Resolves to nothing when the command line is valid and needs the hub. */
export async function runLocally(argv: string[], home: Home): Promise<Printed | undefined> {
  const call = parseCommandLine(argv, process.env);
  if (typeof call === "string") return printSuccess({ text: call }, argv.includes("--json") ? undefined : call);
  const { command, args, options } = call;
  if ("front" in command) return (await import("./fronts.ts")).runFront(call, home);
  if (!("runLocally" in command)) return undefined;
  const data = await command.runLocally(home, args, call.given);
  return printSuccess(data, options.json ? undefined : command.render(data));
}

/** A hub of another build steps down, unless that would cost someone a running command or a launched browser. */
export async function currentHub(home: Home): Promise<HubLink> {
  // First, or the browser would bring the old hub back through the old launcher.
  takeOverOlderSetup(home);
  let link = await ensureHub(home, "client");
  if (link.build !== BUILD && await stopHub(link, false)) link = await ensureHub(home, "client");
  if (link.build === BUILD) return link;
  throw new TabwireError(
    "hub_failed",
    `A hub of version ${link.build} is in use, and this is ${BUILD}.`,
    "Run `tabwire hub stop`, which closes launched browsers. If this repeats, restart the MCP client, or run `tabwire setup`.",
  );
}
