// What BiDi cannot do in Chromium, each with its reason. Nothing else above the routes speaks CDP.

import { ignore } from "../base/errors.ts";
import type { CdpMethod, CdpParams, CdpResult } from "../bidi/cdp.ts";
import { ProtocolError } from "../bidi/connection.ts";
import { SANDBOX } from "../bidi/protocol.ts";
import type { Box } from "../page/drawing.ts";
import type { Frame } from "./frame.ts";

const CLICK_EVENTS = /^(click|dblclick|mousedown|mouseup|pointerdown|pointerup)$/;
/** Each costs a round trip. The next look takes the next ones. */
const MAX_LISTENERS_A_LOOK = 500;

/** Frames of one process share a session. */
export async function sessionOf({ work: { tab, deadline }, place }: Frame): Promise<string | undefined> {
  return (await tab.send("goog:cdp.getSession", { context: place.context }, deadline)).session;
}

async function cdpOf(frame: Frame): Promise<<M extends CdpMethod>(method: M, params: CdpParams<M>) => Promise<CdpResult<M>>> {
  const { tab, deadline } = frame.work;
  const session = await sessionOf(frame);
  return async (method, params) => (await tab.send("goog:cdp.sendCommand", { method, params, session } as never, deadline)).result as never;
}

/** BiDi can only press keys, one round trip each, and its Enter would send a chat message. */
export async function insertText(frame: Frame, text: string): Promise<void> {
  await (await cdpOf(frame))("Input.insertText", { text });
}

/** The nodes that a tab's documents have been told of. */
const told = new WeakMap<object, Map<string, Set<number>>>();

/** No script can see that a plain element has a click listener. Failing to find out costs only those refs. */
export async function findListeners(frame: Frame): Promise<void> {
  const { tab, deadline } = frame.work;
  const target = { context: frame.place.context, sandbox: SANDBOX };
  try {
    const [cdp, reply] = await Promise.all([
      cdpOf(frame),
      tab.send("script.evaluate", { expression: "document", target, awaitPromise: false, resultOwnership: "root" }, deadline),
    ]);
    if (reply.type !== "success" || reply.result.type !== "node") return;
    const { handle = "", sharedId = "" } = reply.result;
    const { listeners } = await cdp("DOMDebugger.getEventListeners", { objectId: handle, depth: -1, pierce: true });
    tab.send("script.disown", { handles: [handle], target }, deadline).catch(ignore);

    const known = knownListeners(tab, sharedId);
    const nodes = new Set(listeners.flatMap(({ type, backendNodeId }) => CLICK_EVENTS.test(type) && !known.has(backendNodeId!) ? backendNodeId! : []));
    if (nodes.size === 0) return;
    const { executionContextId } = await tab.send("goog:cdp.resolveRealm", { realm: reply.realm }, deadline);
    const objectGroup = "listeners";
    const resolved = await Promise.all([...nodes].slice(0, MAX_LISTENERS_A_LOOK).map((backendNodeId) => {
      known.add(backendNodeId);
      return cdp("DOM.resolveNode", { backendNodeId, executionContextId, objectGroup }).catch(ignore);
    }));
    await frame.enter("addListening", resolved.flatMap((node) => node?.object.objectId ? { handle: node.object.objectId } : []));
    cdp("Runtime.releaseObjectGroup", { objectGroup }).catch(ignore);
  } catch (error) {
    if (!(error instanceof ProtocolError)) throw error;
  }
}

function knownListeners(tab: object, document: string): Set<number> {
  const documents = told.get(tab) ?? told.set(tab, new Map()).get(tab)!;
  if (!documents.has(document)) documents.set(document, new Set());
  if (documents.size > 50) documents.delete(documents.keys().next().value!);
  return documents.get(document)!;
}

export interface Capture {
  /** In CSS pixels of the document. */
  area: Box;
  /** The area is not the viewport as it stands. */
  clipped: boolean;
  beyondViewport: boolean;
  scale: number;
  format: "png" | "jpeg";
  quality?: number;
}

/** BiDi's screenshot hangs in a background tab, and cannot scale. Resolves to base64. */
export async function captureImage(top: Frame, { area, clipped, beyondViewport, scale, format, quality }: Capture): Promise<string> {
  const cdp = await cdpOf(top);
  let clip: (Box & { scale: number }) | undefined;
  if (clipped || scale !== 1) {
    const { zoom = 1 } = (await cdp("Page.getLayoutMetrics", undefined)).cssVisualViewport;
    clip = { x: area.x * zoom, y: area.y * zoom, width: area.width * zoom, height: area.height * zoom, scale };
  }
  return (await cdp("Page.captureScreenshot", { format, quality, clip, captureBeyondViewport: beyondViewport, optimizeForSpeed: !beyondViewport })).data;
}
