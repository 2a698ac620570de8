// What tabwire asks of the person, on the extension's consent page or at their terminal.

import type { Consequence } from "./consequences.ts";
import type { Level } from "./grants.ts";

export interface StepQuestion {
  kind: "step";
  consequence: Consequence;
  how: "click" | "double-click" | "key" | "select" | "drop" | "dialog" | "upload";
  /** The control's name, or a dialog's text. */
  control: string;
  /** Its row, region or dialog. */
  place: string;
  /** Masked, as name and value. */
  fields: [string, string][];
  /** The tab's site, when the control is in a frame of another. */
  within?: string;
}

export type Question =
  & { site: string; tab?: string }
  & (
    | { kind: "site" }
    | StepQuestion
    | { kind: "handoff"; message: string }
    | { kind: "record" }
  );

/** A site gets a level. All else gets yes or deny, and a step may get yes for the whole session. */
export type Answer = Level | "yes" | "session";
