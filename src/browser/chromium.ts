// Where Chromium's debugger does better than BiDi, each with its reason and with the plain way for other browsers.

import { ignore, TabwireError } from "../base/errors.ts";
import type { CdpSend } from "../bidi/cdp.ts";
import type { Box } from "../page/drawing.ts";
import type { Frame } from "./frame.ts";

/** Frames of one process share a session. Elsewhere their site stands for their process. */
export async function sessionOf(frame: Frame): Promise<string | undefined> {
  const { work: { tab, deadline }, place } = frame;
  if (!tab.route.mapped) return await frame.call("site") || place.context;
  return (await tab.send("goog:cdp.getSession", { context: place.context }, deadline)).session;
}

export async function cdpOf(frame: Frame): Promise<CdpSend> {
  const { tab, deadline } = frame.work;
  const session = await sessionOf(frame);
  return async (method, params) =>
    (await tab.send("goog:cdp.sendCommand", { method, params, session } as never, deadline)).result as never;
}

/** BiDi can only press keys, one round trip each, and its Enter would send a chat message. */
export async function insertText(frame: Frame, text: string): Promise<void> {
  if (frame.work.tab.route.mapped) await (await cdpOf(frame))("Input.insertText", { text });
  else await frame.call("insertText", { text });
}

const STUCK_MS = 1000;

/** A page that is stuck in a script never gets round to reloading. */
export async function stopEndlessScript(top: Frame): Promise<void> {
  const { tab: { route, log }, deadline } = top.work;
  if (!route.mapped || log.navigations.get(log.top)?.stage === "started") return;
  const answered = await Promise.race([top.call("site").catch(ignore).then(() => true), deadline.sleep(STUCK_MS)]);
  if (answered) return;
  if (route.kind !== "extension") return void await (await cdpOf(top))("Runtime.terminateExecution");
  const hint = "Wait and try again, or run `tabwire tab close`; a shared tab is the person's to close.";
  throw new TabwireError("no_tab", "The page is busy with a script, which an extension may not end.", hint);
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
export async function captureImage(
  top: Frame,
  { area, clipped, beyondViewport, scale, format, quality }: Capture,
): Promise<string> {
  const { tab, deadline } = top.work;
  if (!tab.route.mapped) {
    const clip = { type: "box" as const, ...area };
    const type = { type: `image/${format}`, quality: quality && quality / 100 };
    const { data } = await tab.send("browsingContext.captureScreenshot", {
      context: top.place.context,
      origin: "document",
      clip,
      format: type,
    }, deadline);
    return scale === 1 ? data : top.call("drawLabels", { base64: data, ...type, scale, labels: [] });
  }
  const cdp = await cdpOf(top);
  let clip: (Box & { scale: number }) | undefined;
  if (clipped || scale !== 1) {
    const { zoom = 1 } = (await cdp("Page.getLayoutMetrics", undefined)).cssVisualViewport;
    clip = { x: area.x * zoom, y: area.y * zoom, width: area.width * zoom, height: area.height * zoom, scale };
  }
  const how = { format, quality, clip, captureBeyondViewport: beyondViewport, optimizeForSpeed: !beyondViewport };
  return (await cdp("Page.captureScreenshot", how)).data;
}
