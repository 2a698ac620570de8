// Starts and stops a recording for the popup's Record button. Pressing it is the person's consent.

import { Deadline } from "../base/deadline.ts";
import { messageOf } from "../base/errors.ts";
import type { Route } from "../routes/route.ts";
import { Recording } from "./recording.ts";
import type { Session } from "./session.ts";
import type { Sessions } from "./sessions.ts";

const START_MS = 10_000;

/** Where it can be, the default session, so that `note` and `expect` join in without a flag. */
function sessionFor(sessions: Sessions, route: Route, tab: string): Session {
  const usual = sessions.get("default");
  const free = !sessions.liveRoute(usual) || (usual.route === route && (usual.tab ?? tab) === tab);
  return sessions.holders(route).holderOf(tab) ?? (free ? usual : sessions.get(`recording-${route.name}`));
}

async function start(sessions: Sessions, route: Route, session: Session, tab: string): Promise<void> {
  const deadline = new Deadline(START_MS);
  try {
    await sessions.routeFor(session, { browser: route.name, headed: false }, { cwd: "", env: {} }, deadline);
    await sessions.holders(route).gate.describeTab(tab, deadline.signal);
    session.bind(tab);
    await Recording.start(sessions, session, route, tab);
  } finally {
    deadline.dispose();
  }
}

export function obeyRecordButton(sessions: Sessions, route: Route): void {
  route.onRecord = async (tab, on) => {
    const recorder = sessions.all().find(({ recording }) =>
      recording?.route === route && recording.pages.some(({ tabId }) => tabId === tab)
    );
    if (on === (recorder !== undefined)) return;
    const session = recorder ?? sessionFor(sessions, route, tab);
    const tell = (text: string, ok: boolean): void => sessions.holders(route).show({ session: session.name, text, ok });
    try {
      await (on ? start(sessions, route, session, tab) : session.recording!.stop());
      tell(`record ${on ? "start" : "stop"}: journal ${session.journal.id}`, true);
    } catch (error) {
      tell(messageOf(error), false);
    }
  };
}
