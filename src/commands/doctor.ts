// The declaration of `doctor`, which runs in the client because the hub may be what is broken.

import * as z from "zod";
import { flag } from "./arguments.ts";
import { defineFrontCommand } from "./command.ts";

export const doctorCommand = defineFrontCommand<z.ZodObject>({
  name: "doctor",
  summary: "check each hop from here to a tab, and name the first broken one",
  examples: ["doctor", "doctor --connect 9222", "doctor --fix"],
  args: z.object({ fix: flag("make the repairs that cost nobody anything, then check again") }),
  positionals: [],
});
