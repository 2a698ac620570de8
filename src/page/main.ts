// The page script's entry. It runs in a sandbox realm of each frame, which the page can neither see nor change.

import { api, type Envelope, type PageApi } from "./api.ts";
import { keepWatching } from "./changes.ts";
import { addListening } from "./clickable.ts";
import { adoptClosedRoots, hasHostsToAsk, takeHostsToAsk } from "./closed_roots.ts";
import { stretchInView } from "./events.ts";
import { describeFileInput, putFiles, trialInput } from "./files.ts";
import { takeAnnouncedFrames } from "./frames.ts";
import { forgetCall } from "./memo.ts";
import { Detached, elementOf, idOf } from "./registry.ts";
import { takeMetSecrets } from "./secrets.ts";

const DOCUMENT = crypto.getRandomValues(new Uint32Array(2)).join("-");

async function call(request: string): Promise<string | unknown[]> {
  const [method, args, expected] = JSON.parse(request) as [keyof PageApi, never, string | null];
  keepWatching();
  const url = /^https?:$/.test(location.protocol) ? location.origin : location.href.slice(0, 40);
  const envelope: Envelope = { document: DOCUMENT, url, secrets: [], frames: [], hosts: false };
  try {
    // Element numbers mean something only in the document that gave them out.
    if (expected && expected !== DOCUMENT) throw new Detached();
    forgetCall();
    envelope.value = await api[method](args);
  } catch (error) {
    if (!(error instanceof Detached)) throw error;
    envelope.detached = true;
  } finally {
    forgetCall();
  }
  const frames = takeAnnouncedFrames();
  envelope.stretch = stretchInView();
  envelope.secrets = takeMetSecrets();
  envelope.frames = frames.map(idOf);
  // The hub repeats a call after opening closed roots, which is safe only for calls that look.
  envelope.hosts = /^(collect|query|searchText)/.test(method) && hasHostsToAsk();
  // A bare string is the quickest to send, and leaves no object to release.
  const json = JSON.stringify(envelope);
  return frames.length > 0 ? [json, ...frames.map((frame) => frame.contentWindow)] : json;
}

/** Besides `call`, the functions that take or return nodes and so cannot go through JSON. */
const entries = {
  call,
  addListening,
  adoptClosedRoots,
  describeFileInput: (input: HTMLInputElement): string => JSON.stringify(describeFileInput(input)),
  document: (): Document => document,
  elementOf,
  putFiles,
  takeHostsToAsk,
  trialInput,
};

export type PageEntry = keyof typeof entries;

declare const INSTALL_AS: string;

// Two commands may install at once; the first one's numbers must stay.
(globalThis as unknown as Record<symbol, unknown>)[Symbol.for(INSTALL_AS)] ??= entries;
