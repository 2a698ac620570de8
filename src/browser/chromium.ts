// What BiDi cannot do in Chromium, each with its reason.

import { ignore } from "../base/errors.ts";
import type { CdpSend } from "../bidi/cdp.ts";
import type { Box } from "../page/drawing.ts";
import type { Frame } from "./frame.ts";

/** Frames of one process share a session. */
export async function sessionOf({ work: { tab, deadline }, place }: Frame): Promise<string | undefined> {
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
  await (await cdpOf(frame))("Input.insertText", { text });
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
  const cdp = await cdpOf(top);
  let clip: (Box & { scale: number }) | undefined;
  if (clipped || scale !== 1) {
    const { zoom = 1 } = (await cdp("Page.getLayoutMetrics", undefined)).cssVisualViewport;
    clip = { x: area.x * zoom, y: area.y * zoom, width: area.width * zoom, height: area.height * zoom, scale };
  }
  // A tab behind another draws only while a screencast runs.
  const hidden = top.work.tab.route.personal;
  if (hidden) await cdp("Page.startScreencast", { format: "jpeg", maxWidth: 16, maxHeight: 16 });
  try {
    return (await cdp("Page.captureScreenshot", {
      format,
      quality,
      clip,
      captureBeyondViewport: beyondViewport,
      optimizeForSpeed: !beyondViewport,
    })).data;
  } finally {
    if (hidden) await cdp("Page.stopScreencast").catch(ignore);
  }
}
