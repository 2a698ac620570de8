// Screenshots and PDFs, with secret fields covered.

import { TabwireError } from "../base/errors.ts";
import type { ParamsOf, Plain } from "../bidi/protocol.ts";
import type { Box } from "../page/drawing.ts";
import { captureImage } from "./chromium.ts";
import { Frame, unlessGone } from "./frame.ts";
import { ready } from "./ready.ts";
import { printLines } from "./report.ts";
import { withSecretsCovered } from "./secrets.ts";
import type { Target } from "./targets.ts";
import { View } from "./view.ts";
import type { Work } from "./work.ts";

export interface ShotOptions {
  target?: Target;
  full: boolean;
  annotate: boolean;
  format: "png" | "jpeg";
  quality?: number;
  maxSide: number;
}

export interface Shot {
  base64: string;
  width: number;
  height: number;
  /** Image pixels to a CSS pixel. */
  scale: number;
  /** The snapshot lines of the labelled elements. */
  labels: string[];
}

/** A box of a frame's viewport, in the top document's. */
export async function liftBox(frame: Frame, box: Box): Promise<Box> {
  const { outer } = frame;
  if (!outer) return box;
  const lift = (x: number, y: number): Promise<{ x: number; y: number }> =>
    outer.call("liftPoint", { frame: frame.place.outer!.element, point: { x, y } });
  const [start, end] = await Promise.all([lift(box.x, box.y), lift(box.x + box.width, box.y + box.height)]);
  return liftBox(outer, { ...start, width: end.x - start.x, height: end.y - start.y });
}

export async function screenshot(
  work: Work,
  { target, full, annotate, format, quality, maxSide }: ShotOptions,
): Promise<Shot> {
  const element = target === undefined ? undefined : await ready(work, target, "see");
  work.deadline.step = "taking the screenshot (a minimised window draws nothing)";
  return withSecretsCovered(work, async (top) => {
    const { view, size, pixelRatio } = await top.call("pageFacts");
    const inDocument = (box: Box): Box => ({ ...box, x: box.x + view.x, y: box.y + view.y });
    const area = element
      ? inDocument(await liftBox(element.frame, await element.frame.call("readBox", element.identity)))
      : full
      ? { x: 0, y: 0, ...size }
      : view;
    if (area.width < 1 || area.height < 1) {
      throw new TabwireError("not_actionable", "The target has no area.", "Choose an element around it.");
    }
    const beyondViewport = area.x < view.x || area.y < view.y || area.x + area.width > view.x + view.width ||
      area.y + area.height > view.y + view.height;
    const shrink = Math.min(1, maxSide / (Math.max(area.width, area.height) * pixelRatio));
    const scale = shrink * pixelRatio;
    const marks = annotate ? await findMarks(work, beyondViewport, (box) => overlaps(inDocument(box), area)) : [];
    let base64 = await captureImage(top, {
      area,
      clipped: area !== view,
      beyondViewport,
      scale: shrink,
      format,
      quality,
    });
    if (marks.length > 0) {
      const labels = marks.map(({ text, box }) => {
        const { x, y, width, height } = inDocument(box);
        return { text, x: (x - area.x) * scale, y: (y - area.y) * scale, width: width * scale, height: height * scale };
      });
      base64 = await top.call("drawLabels", {
        base64,
        type: `image/${format}`,
        quality: quality && quality / 100,
        labels,
      });
    }
    return {
      base64,
      width: Math.round(area.width * scale),
      height: Math.round(area.height * scale),
      scale: Number(scale.toPrecision(3)),
      labels: marks.map(({ line }) => line),
    };
  });
}

function overlaps(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

async function findMarks(
  work: Work,
  whole: boolean,
  isPictured: (box: Box) => boolean,
): Promise<{ text: string; line: string; box: Box }[]> {
  const view = await View.take(work, { nearby: !whole, thorough: true });
  const lines = view.lines.filter(({ node }) => node.identity);
  const boxes = new Map<string, Box>();
  await Promise.all(view.places.map(async (place) => {
    const frame = new Frame(work, place);
    const ids = lines.flatMap(({ node: { identity } }) => view.placeOf(identity!) === place ? identity!.id : []);
    // A frame's own origin and scale place all of its boxes.
    const [found = [], unit] = await Promise.all([
      frame.call("boxesToLabel", { ids, whole }).catch(unlessGone),
      liftBox(frame, { x: 0, y: 0, width: 1, height: 1 }),
    ]);
    for (const { id, x, y, width, height } of found) {
      boxes.set(`${place.document} ${id}`, {
        x: unit.x + x * unit.width,
        y: unit.y + y * unit.height,
        width: width * unit.width,
        height: height * unit.height,
      });
    }
  }));
  return lines.flatMap((line) => {
    const sighting = view.sighting(line.node.identity!);
    const box = boxes.get(`${sighting.place.document} ${sighting.identity.id}`);
    return box && isPictured(box)
      ? { box, line: printLines(work, view, [line], 80)[0], text: work.session.refs.issue(work.tab.id, sighting) }
      : [];
  });
}

/** Resolves to base64. */
export function printPdf(
  work: Work,
  settings: Omit<Plain<ParamsOf<"browsingContext.print">>, "context">,
): Promise<string> {
  work.deadline.step = "printing";
  return withSecretsCovered(
    work,
    async ({ place: { context } }) =>
      (await work.tab.send("browsingContext.print", { context, ...settings }, work.deadline)).data,
  );
}
