// Reloads the extension when an upgrade has replaced its files, without costing the person their shared tabs.

import { BUILD } from "../src/base/build.ts";

/** A reload empties session storage, so that waits in local storage meanwhile. */
interface Parked {
  version: 1;
  at: number;
  session: Record<string, unknown>;
}

/** A reload takes a moment. After longer the browser may have closed, which must end these grants. */
const PARKED_MS = 20_000;

/** Resolves only when this worker is to go on. */
export async function reloadIfReplaced(): Promise<void> {
  const { version_name: onDisk } = await fetch("/manifest.json").then((file) => file.json()).catch(() => ({}));
  if (!onDisk || onDisk === BUILD) return;
  const session = await chrome.storage.session.get();
  // Files that disagree with each other would otherwise reload for ever.
  if (session.reloadedFor === onDisk) return;
  const parked: Parked = { version: 1, at: Date.now(), session: { ...session, reloadedFor: onDisk } };
  await chrome.storage.local.set({ parked });
  chrome.runtime.reload();
  await new Promise(() => {});
}

export async function resumeAfterReload(): Promise<void> {
  const { parked } = await chrome.storage.local.get<{ parked?: Parked }>("parked");
  if (!parked) return;
  await chrome.storage.local.remove("parked");
  if (parked.version === 1 && Math.abs(Date.now() - parked.at) < PARKED_MS) {
    await chrome.storage.session.set(parked.session);
  }
}
