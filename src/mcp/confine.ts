// Keeps a tool's files under the working folder. An agent that has only MCP was given no other way to the disk.

import { lstatSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";
import { TabwireError } from "../base/errors.ts";
import { quote } from "../base/text.ts";
import { parseUrl } from "../browser/navigate.ts";
import type { Call } from "../cli/call.ts";
import { resolveEitherSide } from "../host/wsl.ts";

/** The same call, with each path replaced by the real one that was checked. */
export function confine(call: Call): Call {
  const { path, files, url } = call.args as { path?: string; files?: string[]; url?: string };
  // Even a file inside the folder could show one outside it in a frame.
  if (["open", "tab new"].includes(call.command.name) && parseUrl(url!).startsWith("file:")) {
    throw new TabwireError("not_granted", "file: URLs cannot be opened over MCP.", "Serve the folder on localhost.");
  }
  return {
    ...call,
    args: { ...call.args, ...path && { path: inside(path) }, ...files && { files: files.map(inside) } },
  };
}

function inside(given: string): string {
  const root = realpathSync(process.cwd());
  const refuse = (why: string, hint = `Give a file under ${root}.`): TabwireError =>
    new TabwireError("not_granted", `${quote(given, 200)} ${why}.`, hint);
  if (holds(root, real(homedir()) ?? root)) {
    throw refuse(`is refused, because the server runs in ${root}`, "Start the MCP server in a project's folder.");
  }
  const path = real(resolveEitherSide(root, given));
  if (!path) throw refuse("leads through a broken link, or through a file");
  if (!holds(root, path)) throw refuse("is outside the working folder");
  // Such as .env, and .git or .mcp.json, whose contents get run.
  if (relative(root, path).split(sep).some((part) => part.startsWith("."))) throw refuse("is hidden");
  // The page would choose the name within it, which could be that of a link.
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) throw refuse("is a folder");
  return path;
}

function holds(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

/** Resolves links in as much of the path as exists. */
function real(path: string): string | undefined {
  try {
    if (lstatSync(path, { throwIfNoEntry: false })) return realpathSync(path);
  } catch {
    return undefined;
  }
  const parent = dirname(path) === path ? undefined : real(dirname(path));
  return parent && join(parent, basename(path));
}
