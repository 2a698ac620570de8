// The short path of a command: hand the command line to a running hub and print what comes back.

import { BUILD } from "../base/build.ts";
import { toFailure } from "../base/errors.ts";
import { Peer } from "../base/rpc.ts";
import { Home } from "../host/home.ts";
import { dialHub, type HubLink } from "../link/dial.ts";
import { type ClientApi, type HubApi, hubLost, type Printed } from "../link/protocol.ts";
import { printFailure } from "./print.ts";
import { readStdin, write } from "./stdio.ts";

/** Resolves to the exit code. */
export async function runClient(argv: string[]): Promise<number> {
  const printed = await run(argv, new Home()).catch((error) => printFailure(toFailure(error), argv.includes("--json")));
  write(1, printed.stdout);
  write(2, printed.stderr);
  return printed.exit;
}

async function run(argv: string[], home: Home): Promise<Printed> {
  // Help and usage errors need no hub, so a broken one is reported only by those who need it.
  const link = await dialHub(home, "client").catch(() => undefined);
  const answer = link?.build === BUILD ? await askHub(link, argv) : "local";
  if (answer !== "local") return answer;
  link?.stream.close();
  const { runLocally, currentHub } = await import("./local.ts");
  return await runLocally(argv, home) ?? await askHub(await currentHub(home), argv) as Printed;
}

function askHub({ stream }: HubLink, argv: string[]): Promise<Printed | "local"> {
  const hub = new Peer<ClientApi, HubApi>(stream, {
    stdin: readStdin,
    ask: async ({ text }, signal) => (await import("./terminal.ts")).askAtTerminal(text, signal),
    notice: ({ text }) => void write(2, `${text}\n`),
  }, hubLost);
  return hub.call("cli", { argv, cwd: process.cwd(), env: { ...process.env } });
}
