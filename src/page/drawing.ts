// Marks for a person's or a model's eyes. None of them touches the DOM.

import { elementAt } from "./flat_tree.ts";
import { belongsTo, pointsOf } from "./hit_test.ts";
import { elementOf, findElement } from "./registry.ts";

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export function highlight({ id }: { id: number }): void {
  const outline = { outline: "3px solid #e11d48", outlineOffset: "2px" };
  elementOf(id).animate([outline, outline], 2000);
}

/** The boxes of those elements that are not covered. What is out of view counts only for a whole page. */
export function boxesToLabel({ ids, whole }: { ids: number[]; whole: boolean }): (Box & { id: number })[] {
  return ids.flatMap((id) => {
    const element = findElement(id);
    if (!element) return [];
    const hits = [...pointsOf(element)].slice(0, 5).flatMap(({ x, y }) => elementAt(x, y) ?? []);
    const { x, y, width, height } = element.getBoundingClientRect();
    const shown = hits.length > 0 ? hits.some((hit) => belongsTo(element, hit) || element.contains(hit)) : whole;
    return shown && width > 0 && height > 0 ? { id, x, y, width, height } : [];
  });
}

/** Scales an image and draws labelled boxes on it. Boxes are in the result's pixels. */
export async function drawLabels(
  args: { base64: string; type: string; quality?: number; scale?: number; labels: (Box & { text: string })[] },
): Promise<string> {
  const image = await createImageBitmap(new Blob([Uint8Array.from(atob(args.base64), (char) => char.charCodeAt(0))]));
  const { scale = 1 } = args;
  const canvas = Object.assign(document.createElement("canvas"), {
    width: Math.round(image.width * scale),
    height: Math.round(image.height * scale),
  });
  const pen = canvas.getContext("2d")!;
  pen.drawImage(image, 0, 0, canvas.width, canvas.height);
  Object.assign(pen, { font: "bold 12px sans-serif", textBaseline: "top", strokeStyle: "#e11d48", lineWidth: 1.5 });
  for (const { x, y, width, height } of args.labels) pen.strokeRect(x, y, width, height);
  for (const { x, y, text } of args.labels) {
    const top = Math.max(0, y - 13);
    pen.fillStyle = "#e11d48";
    pen.fillRect(x, top, pen.measureText(text).width + 4, 14);
    pen.fillStyle = "white";
    pen.fillText(text, x + 2, top + 1);
  }
  return canvas.toDataURL(args.type, args.quality).split(",")[1];
}
