// Checks the path that a command with the same options would take.

import { homedir } from "node:os";
import { Masker } from "../access/mask.ts";
import { hasCode } from "../base/errors.ts";
import { Session } from "../browser/session.ts";
import type { Home } from "../host/home.ts";
import { localPath } from "../host/wsl.ts";
import { loopbackUnproxied } from "../link/start.ts";
import { type Check, type Hop, walk } from "./check.ts";
import { endpointHops, launchHops } from "./endpoint.ts";
import { extensionHops } from "./extension.ts";
import { type Question, Visit } from "./visit.ts";

export async function examine(home: Home, question: Question): Promise<Check[]> {
  // This process stands in for the hub where it connects by itself.
  Object.assign(process.env, loopbackUnproxied());
  const visit = new Visit(home, question);
  try {
    await visit.askHub();
    const later = await laterHops(visit).catch((error): Hop[] => {
      if (hasCode(error, "usage")) throw error;
      return [{ id: "route", check: () => Promise.reject(error) }];
    });
    const conceal = concealer(visit);
    return (await walk([...visit.firstHops(), ...later])).map((check) => (
      { ...check, seen: conceal(check.seen), fix: check.fix && conceal(check.fix) }
    ));
  } finally {
    await visit.end();
  }
}

async function laterHops(visit: Visit): Promise<Hop[]> {
  const { launch, connect, browser, session } = visit.question;
  if (launch) return launchHops(visit, launch);
  const endpoint = connect ??
    (browser ? undefined : /^connect (.*)/.exec(new Session(session, visit.home).profile ?? "")?.[1]);
  return endpoint ? await endpointHops(visit, endpoint) : extensionHops(visit);
}

/** A report is pasted in public, and a user's folder spells their name. */
function concealer({ windows }: Visit): (text: string) => string {
  const profile = windows?.variable("USERPROFILE");
  const folders = [[profile, "%USERPROFILE%"], [profile && localPath(profile), "%USERPROFILE%"], [homedir(), "~"]];
  return (text) =>
    new Masker().text(
      folders.reduce(
        (rest, [folder, name]) => folder && folder.length > 1 ? rest.replaceAll(folder, name!) : rest,
        text,
      ),
    );
}
