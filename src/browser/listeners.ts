// Finds the elements that have click listeners, which no script can see. Chromium's debugger can.

import { ignore } from "../base/errors.ts";
import type { CdpSend } from "../bidi/cdp.ts";
import { ProtocolError } from "../bidi/connection.ts";
import { SANDBOX } from "../bidi/protocol.ts";
import { cdpOf } from "./chromium.ts";
import type { Frame } from "./frame.ts";
import type { Tab } from "./tab.ts";

const CLICK_EVENTS = /^(click|dblclick|mousedown|mouseup|pointerdown|pointerup)$/;
/** Each costs a round trip. The next look takes the next ones. */
const MAX_NODES_A_LOOK = 500;
const MAX_DOCUMENTS = 50;
const objectGroup = "listeners";

/** The nodes that each document of a tab has been told of. */
const told = new WeakMap<Tab, Map<string, Set<number>>>();

function toldNodes(tab: Tab, document: string): Set<number> {
  const documents = told.get(tab) ?? told.set(tab, new Map()).get(tab)!;
  if (!documents.has(document)) documents.set(document, new Set());
  if (documents.size > MAX_DOCUMENTS) documents.delete(documents.keys().next().value!);
  return documents.get(document)!;
}

/** Failing to find out costs only the refs of such elements. */
export async function findListeners(frame: Frame): Promise<void> {
  const { tab, deadline } = frame.work;
  if (!tab.route.mapped) return;
  const target = { context: frame.place.context };
  try {
    // The page's own `document`, which it cannot replace. Asking with the sandbox's crashes the renderer.
    const [cdp, reply] = await Promise.all([
      cdpOf(frame),
      tab.send(
        "script.evaluate",
        { expression: "document", target, awaitPromise: false, resultOwnership: "root" },
        deadline,
      ),
    ]);
    if (reply.type !== "success" || reply.result.type !== "node") return;
    const { handle = "", sharedId = "" } = reply.result;
    const { listeners } = await cdp("DOMDebugger.getEventListeners", { objectId: handle, depth: -1, pierce: true });
    tab.send("script.disown", { handles: [handle], target }, deadline).catch(ignore);

    const known = toldNodes(tab, sharedId);
    const found = listeners.flatMap(({ type, backendNodeId }) =>
      CLICK_EVENTS.test(type) && !known.has(backendNodeId!) ? backendNodeId! : []
    );
    const nodes = [...new Set(found)].slice(0, MAX_NODES_A_LOOK);
    for (const node of nodes) known.add(node);
    if (nodes.length > 0) await tellPage(frame, cdp, handle, nodes);
  } catch (error) {
    if (!(error instanceof ProtocolError)) throw error;
  }
}

async function tellPage(frame: Frame, cdp: CdpSend, document: string, nodes: number[]): Promise<void> {
  const { work: { tab, deadline }, place: { context } } = frame;
  const resolve = async (backendNodeId: number, executionContextId?: number): Promise<string | undefined> =>
    (await cdp("DOM.resolveNode", { backendNodeId, executionContextId, objectGroup }).catch(ignore))?.object.objectId;
  const [{ realm }, { contexts }] = await Promise.all([
    tab.send(
      "script.evaluate",
      { expression: "0", target: { context, sandbox: SANDBOX }, awaitPromise: false },
      deadline,
    ),
    tab.send("browsingContext.getTree", { root: context, maxDepth: 1 }, deadline),
  ]);
  const { executionContextId } = await tab.send("goog:cdp.resolveRealm", { realm }, deadline);
  // The list includes child frames. A node of theirs, once seen from here, would keep this frame's prototypes.
  const realmOf = (handle = ""): string => handle.slice(0, handle.lastIndexOf("."));
  const handles = await Promise.all(nodes.map(async (node) => {
    const foreign = contexts[0].children?.length && realmOf(await resolve(node)) !== realmOf(document);
    return foreign ? undefined : resolve(node, executionContextId);
  }));
  await frame.enter("addListening", handles.flatMap((handle) => handle ? { handle } : []));
  cdp("Runtime.releaseObjectGroup", { objectGroup }).catch(ignore);
}
