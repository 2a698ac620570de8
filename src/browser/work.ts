// What every step of a command on a tab needs.

import type { Grant } from "../access/grants.ts";
import type { Deadline } from "../base/deadline.ts";
import type { Person } from "./person.ts";
import type { Session } from "./session.ts";
import type { Tab } from "./tab.ts";
import type { Trail } from "./trail.ts";

export interface Work {
  session: Session;
  tab: Tab;
  deadline: Deadline;
  person: Person;
  /** The grant that the command needs. */
  needs: Grant;
  /** Secrets may leave the page. */
  reveal: boolean;
  trail?: Trail;
}
