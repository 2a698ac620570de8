// Uploads and downloads.

import { copyFile, mkdir, readFile, realpath, rm, stat } from "node:fs/promises";
import { basename, dirname, extname, join, sep } from "node:path";
import { ignore, TabwireError } from "../base/errors.ts";
import { quote } from "../base/text.ts";
import { ProtocolError } from "../bidi/connection.ts";
import { windowsPath } from "../host/wsl.ts";
import type { FileInput } from "../page/files.ts";
import { nameElement } from "../snapshot/lines.ts";
import { perform, type Step } from "./act.ts";
import { approveUpload } from "./approval.ts";
import { Frame } from "./frame.ts";
import { click } from "./pointer.ts";
import type { Download } from "./tab_log.ts";
import { type Found, readTarget, READY_MS, type Target } from "./targets.ts";
import type { Work } from "./work.ts";

const MAX_CARRIED_BYTES = 32 * 1024 * 1024;

// deno-fmt-ignore
const MEDIA_TYPES: Record<string, string> = {
  ".csv": "text/csv", ".gif": "image/gif", ".html": "text/html", ".jpeg": "image/jpeg", ".jpg": "image/jpeg",
  ".json": "application/json", ".mp4": "video/mp4", ".pdf": "application/pdf", ".png": "image/png",
  ".svg": "image/svg+xml", ".txt": "text/plain", ".webp": "image/webp", ".xml": "text/xml", ".zip": "application/zip",
  ".docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
  ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
};

export async function checkUploads(paths: string[], home: string): Promise<void> {
  const secret = await realpath(home) + sep;
  for (const path of paths) {
    if (!(await stat(path).catch(ignore))?.isFile()) {
      throw new TabwireError("usage", `There is no file at ${path}.`, "Check the path.");
    }
    if ((await realpath(path)).startsWith(secret)) {
      throw new TabwireError(
        "not_granted",
        `${path} is in tabwire's home, which is never uploaded.`,
        "Copy it elsewhere first.",
      );
    }
  }
}

interface Chooser {
  frame: Frame;
  element: { sharedId: string };
  input: FileInput;
}

export async function upload(work: Work, target: Target, paths: string[]): Promise<Step> {
  const { found, input } = await readTarget(
    work,
    target,
    async (found) => ({ found, input: await found.frame.call("fileInput", { id: found.identity.id }) }),
    false,
  );
  await approveUpload(found, paths);
  const node = input && await found.frame.enter("elementOf", [{ type: "number", value: input.id }]);
  const chooser = input
    ? { frame: found.frame, input, element: { sharedId: (node as { sharedId: string }).sharedId } }
    : await openPicker(work, target, found);
  const name = nameElement(found.identity);
  if (chooser.input.disabled) {
    throw new TabwireError(
      "not_actionable",
      `${name} ${chooser.input.disabled}; nothing was sent.`,
      "Enable it first.",
    );
  }
  if (paths.length > 1 && !chooser.input.multiple) {
    throw new TabwireError("rejected", `${name} takes one file.`, "Upload them one at a time.");
  }
  const files = paths.map((path) => quote(basename(path))).join(", ");
  return perform(
    work,
    () => ({ summary: `gave ${files} to ${name}`, target: found, send: () => setFiles(work, chooser, paths) }),
  );
}

/** A button may make its file input only when it is clicked. */
async function openPicker(work: Work, target: Target, found: Found): Promise<Chooser> {
  const { tab: { log }, deadline } = work;
  const since = performance.now();
  await click(work, target);
  for await (const _ of deadline.attempts(1000)) {
    const { at = 0, element, context = "" } = log.picker ?? {};
    if (at < since || !element) continue;
    const frame = new Frame(work, { context });
    const { value } = await frame.enter("describeFileInput", [element]) as { value: string };
    return { frame, element, input: JSON.parse(value) };
  }
  const message = `${nameElement(found.identity)} is no file input, and clicking it opened no file picker.`;
  throw new TabwireError("not_actionable", message, "Give the file input or the button that opens it.");
}

/**
 * A browser may lack the permission, run on another machine, or drop a name that its locale cannot spell.
 * An input that the page never sees shows whether it can read the files.
 */
async function browserCanRead(frame: Frame, paths: string[], sizes: number[]): Promise<boolean> {
  const { tab, deadline } = frame.work;
  const { sharedId } = await frame.enter("trialInput") as { sharedId: string };
  await tab.send("input.setFiles", { context: frame.place.context, element: { sharedId }, files: paths }, deadline)
    .catch((error) => {
      if (!(error instanceof ProtocolError)) throw error;
    });
  return String(await frame.call("trialSizes")) === String(sizes);
}

async function setFiles({ tab, deadline }: Work, { frame, element }: Chooser, paths: string[]): Promise<void> {
  const sizes = await Promise.all(paths.map(async (path) => (await stat(path)).size));
  const onWindows = paths.flatMap((path) => windowsPath(path) ?? []);
  // Under WSL the browser may be on either side. Empty files cannot show which, so they are carried.
  for (const files of onWindows.length === 0 ? [paths] : sizes.some(Boolean) ? [onWindows, paths] : []) {
    if (!await browserCanRead(frame, files, sizes)) continue;
    return void await tab.send("input.setFiles", { context: frame.place.context, element, files }, deadline);
  }
  if (sizes.reduce((sum, size) => sum + size) > MAX_CARRIED_BYTES) {
    const cause = "The browser cannot read the files itself, and they are too large to carry over (32 MB).";
    throw new TabwireError("failed", cause, 'Turn on "Allow access to file URLs" for the tabwire extension.');
  }
  const files = await Promise.all(paths.map(async (path) => ({
    name: basename(path),
    type: MEDIA_TYPES[extname(path).toLowerCase()] ?? "",
    base64: await readFile(path, "base64"),
  })));
  await frame.enter("putFiles", [element, { type: "string", value: JSON.stringify(files) }]);
}

/** Clicks, waits for the download that this starts, and moves the file to `path`, or into it if it is a folder. */
export async function download(work: Work, target: Target, path: string): Promise<Step> {
  const { tab: { log }, deadline } = work;
  const earlier = new Set(log.news.downloads);
  const step = await click(work, target);
  let file: Download | undefined;
  for await (const _ of deadline.attempts(READY_MS)) {
    if ((file = log.news.downloads.find((item) => !earlier.has(item)))) break;
  }
  if (!file) {
    throw new TabwireError(
      "unmet",
      `The input was delivered (${step.summary}), but no download began.`,
      "Run `tabwire snapshot` to see what happened instead.",
    );
  }
  deadline.step = `downloading ${quote(file.name)}`;
  while (file.state === "running") await deadline.race(log.changed(100));
  if (!file.path) {
    throw new TabwireError(
      "failed",
      `The download of ${quote(file.name)} was cancelled or blocked.`,
      "Look at the browser's list of downloads.",
    );
  }
  const isFolder = (await stat(path).catch(ignore))?.isDirectory();
  const destination = isFolder ? join(path, basename(file.name)) : path;
  if (destination !== file.path) {
    await mkdir(dirname(destination), { recursive: true });
    await copyFile(file.path, destination);
    await rm(file.path);
  }
  file.path = destination;
  return step;
}
