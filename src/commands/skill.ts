// The Agent Skill: printing it, and putting it where agents look.

import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import * as z from "zod";
import { messageOf, TabwireError } from "../base/errors.ts";
import SKILL from "../skill/SKILL.md" with { type: "text" };
import { flag } from "./arguments.ts";
import { defineLocalCommand } from "./command.ts";

const FOLDERS = { claude: ".claude", codex: ".agents", cursor: ".agents" };

function install(paths: string[], replace: boolean): void {
  const other = paths.find((path) => existsSync(path) && readFileSync(path, "utf8") !== SKILL);
  if (other && !replace) {
    throw new TabwireError("failed", `${other} is another version, or was edited.`, "Pass --replace to overwrite it.");
  }
  for (const path of paths) {
    try {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, SKILL);
    } catch (error) {
      throw new TabwireError("failed", `Cannot write ${path}: ${messageOf(error)}.`, "Save `tabwire skill` elsewhere.");
    }
  }
}

export const skillCommands = [
  defineLocalCommand({
    name: "skill",
    summary: "print the Agent Skill that teaches an agent to use tabwire",
    examples: ["skill"],
    args: z.object({}),
    positionals: [],
    runLocally: () => Promise.resolve({ skill: SKILL }),
    render: ({ skill }) => skill.trimEnd(),
  }),
  defineLocalCommand({
    name: "skill install",
    summary: "install the skill for Claude Code, Codex and Cursor",
    examples: ["skill install", "skill install claude --project"],
    args: z.object({
      agent: z.enum(["claude", "codex", "cursor"]).optional().describe("claude, codex or cursor; by default all"),
      project: flag("install in the working folder instead of your home folder"),
      replace: flag("overwrite a copy that differs"),
    }),
    positionals: ["agent"],
    runLocally(_home, { agent, project, replace }) {
      const folders = agent ? [FOLDERS[agent]] : [...new Set(Object.values(FOLDERS))];
      const paths = folders.map((folder) =>
        join(project ? process.cwd() : homedir(), folder, "skills/tabwire/SKILL.md")
      );
      install(paths, replace);
      return Promise.resolve({ installed: paths });
    },
    render: ({ installed }) => installed.map((path) => `installed ${path}`).join("\n"),
  }),
];
