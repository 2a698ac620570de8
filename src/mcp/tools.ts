// Which commands are MCP tools. Types, choices and checks come from the command table; this only picks and groups.
// Nothing is offered unless it is named here, so no tool chooses a route, a profile or an executable.

import type { TOOL_SETS } from "../commands/fronts.ts";

/**
 * - reads: leaves the site and the disk as they are.
 * - loads: requests a page in a tab of the session's own, which the Read grant allows.
 * - adjusts: changes the tab, and loses nothing.
 * - acts: may do whatever the page's controls can, or overwrite a file.
 */
export type Effect = "reads" | "loads" | "adjusts" | "acts";

export interface ToolSpec {
  name: string;
  effect: Effect;
  /** With several, the tool's `action` chooses by the last word. */
  commands: string[];
  /** By default the command's summary. */
  about?: string;
  /** The arguments on offer, each with its description or "" for none. By default all, as the command describes them. */
  args?: Record<string, string>;
  /** With the default arguments: those that are left out. */
  without?: string[];
  /** The command's names of those that are spelled otherwise here. */
  spelled?: Record<string, string>;
  /** Arguments that the tool gives itself. */
  preset?: Record<string, unknown>;
  /** It answers with the command's data instead of its text. */
  json?: true;
}

/** The everyday tools. Every conversation pays for these words, so they are fewer than in `--help`. */
export const CORE: ToolSpec[] = [
  {
    name: "snapshot",
    effect: "reads",
    commands: ["snapshot"],
    about: "Show the page as a tree with refs (e3), frames included. A target in any tool is a ref or a CSS selector.",
    args: {
      find: "only what holds this text",
      selector: "only this target",
      interactive: "only controls",
      all: "no size budget",
      urls: "",
    },
  },
  {
    name: "read",
    effect: "reads",
    commands: ["read"],
    about: "The page, or a target, as Markdown.",
    args: { target: "" },
  },
  {
    name: "get",
    effect: "reads",
    commands: ["text", "value", "attr", "html", "table", "count", "url", "title"].map((fact) => `get ${fact}`),
    about: "One fact about a target or the page.",
    args: { target: "", name: "for attr" },
  },
  {
    name: "screenshot",
    effect: "reads",
    commands: ["screenshot"],
    about: "A picture of the viewport or a target.",
    args: { target: "", full: "whole page", annotate: "draw refs" },
  },
  {
    name: "wait",
    effect: "reads",
    commands: ["wait"],
    about: "Wait for, or verify, one of: a text, a URL, a target's state. Actions wait by themselves.",
    args: { text: "", url: "part or glob", target: "", state: "", timeout: "ms" },
  },
  {
    name: "scroll",
    effect: "reads",
    commands: ["scroll"],
    about: "Scroll the page, or the container of a selector.",
    args: { direction: "", pixels: "", selector: "" },
  },
  {
    name: "tab",
    effect: "reads",
    commands: ["tab"],
    about: "List the granted tabs, or switch to one.",
    args: { tab: "id, such as t2", take: "from another session" },
  },
  {
    name: "open",
    effect: "loads",
    commands: ["open"],
    about: "Open a URL in your own tab and show it. The person is asked to grant a new site.",
    args: { url: "" },
  },
  {
    name: "click",
    effect: "acts",
    commands: ["click", "dblclick", "hover", "check", "uncheck"],
    about:
      "Click (the default action) a target. Like every action, reports what changed, with refs, and failed requests.",
    args: { target: "", button: "" },
  },
  {
    name: "fill",
    effect: "acts",
    commands: ["fill"],
    about: "Replace the text of one or more fields.",
    args: { fields: "" },
  },
  {
    name: "select",
    effect: "acts",
    commands: ["select"],
    about: "Choose options by label or value.",
    args: { target: "", values: "" },
  },
  {
    name: "press",
    effect: "acts",
    commands: ["press"],
    about: "Press a key on the focused element.",
    args: { key: "Enter, Control+a" },
  },
  {
    name: "dialog",
    effect: "acts",
    commands: ["dialog accept", "dialog dismiss"],
    about: "Answer an alert, confirm or prompt.",
    args: { text: "" },
  },
  {
    name: "history",
    effect: "acts",
    commands: ["back", "forward", "reload"],
    about: "Go back or forward, or reload.",
    args: {},
  },
  {
    name: "handoff",
    effect: "adjusts",
    commands: ["handoff"],
    about: "Ask the person to take over the tab (login, code, captcha), and wait until they are done.",
    args: { message: "", url: "or until the URL holds this" },
  },
];

const ofJournal = { effect: "reads", args: { session_id: "" }, spelled: { session_id: "id" } } as const;

/** Named as in QA Wrap's bridge, where a journal is a session. They read files, and need no hub or browser. */
export const JOURNAL: ToolSpec[] = [
  {
    name: "list_sessions",
    effect: "reads",
    commands: ["journal list"],
    about: "List the journals of past runs, newest first. Where a session_id is left out, the newest is meant.",
    args: { limit: "" },
    json: true,
  },
  {
    ...ofJournal,
    name: "get_session",
    commands: ["journal show"],
    about: "A run's environment, steps, failures and notes.",
    args: { session_id: "", from: "first step" },
    preset: { limit: 30 },
    json: true,
  },
  {
    ...ofJournal,
    name: "get_failures",
    commands: ["journal failures"],
    about: "A run's failed requests and console errors, each with its step.",
    preset: { limit: 30 },
    json: true,
  },
  {
    ...ofJournal,
    name: "get_ai_brief",
    commands: ["journal brief"],
    about: "A short bug report of a run. Start here to fix what a tester met.",
  },
];

/** One tool for each command, named after it. */
function each(effect: Effect, commands: string[], without: string[] = []): ToolSpec[] {
  return commands.map((command) => ({ name: command.replace(/[ -]/g, "_"), effect, commands: [command], without }));
}

export const SETS: Record<typeof TOOL_SETS[number], ToolSpec[]> = {
  input: [
    ...each("acts", [
      "type",
      "focus",
      "drag",
      "keydown",
      "keyup",
      "keyboard type",
      "keyboard inserttext",
      "keyboard press",
    ]),
    ...each("acts", ["mouse move", "mouse down", "mouse up", "mouse wheel", "tab close"]),
    ...each("adjusts", ["set viewport"]),
    ...each("loads", ["tab new"]),
    ...each("reads", ["scrollintoview", "highlight"]),
  ],
  checks: [
    ...each(
      "reads",
      ["text", "url", "title", "value", "state", "count", "no-failures"].map((fact) => `expect ${fact}`),
    ),
    ...each("reads", ["is visible", "is enabled", "is checked", "get box", "dialog status"]),
    ...each("reads", ["find"], ["action", "text"]),
    ...each("reads", ["tab find"], ["take", "raise"]),
  ],
  files: each("acts", ["upload", "download", "pdf", "network har"]),
  inspect: each("reads", ["console", "errors", "network requests", "network request", "cookies"], ["clear"]),
  script: each("acts", ["eval", "network route", "network unroute", "cookies set", "cookies clear", "storage"]),
  record: [...each("adjusts", ["record start", "record stop", "note"]), ...each("reads", ["record status"])],
};
