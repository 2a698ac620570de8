// Finds an element by what a person would call it, and hands it to another command.

import * as z from "zod";
import { TabwireError } from "../base/errors.ts";
import { readTarget, refFor, withRef } from "../browser/targets.ts";
import { flag } from "./arguments.ts";
import { type Command, defineCommand } from "./command.ts";
import { formCommands } from "./forms.ts";
import { getCommands } from "./get.ts";
import { pointerCommands } from "./pointer.ts";

const ACTIONS = ["click", "dblclick", "hover", "focus", "check", "uncheck", "fill", "type", "select", "text"] as const;

function commandFor(action: string): Command {
  return [...pointerCommands, ...formCommands, ...getCommands].find(({ name }) =>
    name === (action === "text" ? "get text" : action)
  )!;
}

export const findCommands = [
  defineCommand({
    name: "find",
    summary: "find an element by role, text or label; print its ref or act on it",
    examples: [
      "find role button --name Save",
      "find role button click --name Save",
      'find label Phone fill "090-1234-5678"',
    ],
    args: z.object({
      by: z.enum(["role", "text", "label", "placeholder", "alt", "title", "testid"]).describe(
        "role, text, label, placeholder, alt, title or testid",
      ),
      value: z.string().min(1).describe("what to look for"),
      action: z.enum(ACTIONS).optional().describe(ACTIONS.join(", ")),
      text: z.string().optional().describe("for fill, type and select"),
      name: z.string().optional().describe("with role: the element's name"),
      exact: flag("match whole texts, in the same case"),
    }),
    positionals: ["by", "value", "action", "text"],
    takesText: true,
    grant: "read",
    async run(context, { by, value, action, text, name, exact }) {
      if (/^(fill|type|select)$/.test(action ?? "") !== (text !== undefined)) {
        throw new TabwireError(
          "usage",
          "A text goes with fill, type and select, and with no other action.",
          "See `tabwire help find`.",
        );
      }
      if (name !== undefined && by !== "role") {
        throw new TabwireError("usage", "--name goes with role.", "See `tabwire help find`.");
      }
      const found = await context.onTab((work) =>
        readTarget(
          work,
          { by, value, name, exact },
          (found) => Promise.resolve({ ref: refFor(work, found), element: withRef(work, found) }),
        )
      );
      if (!action) return found;
      const command = commandFor(action);
      return {
        ...found,
        via: action,
        ...await context.delegate(command, { target: found.ref, text, values: [text] }) as object,
      };
    },
    render: (data) => "via" in data ? commandFor(data.via as string).render(data) : data.element,
  }),
];
