// Frame elements. Their windows travel next to a call's result, where the protocol turns them into context ids.

import { allElements } from "./flat_tree.ts";
import { idOf } from "./registry.ts";
import { isRendered } from "./visibility.ts";

let announced: HTMLIFrameElement[] = [];

export function isFrame(element: Element): element is HTMLIFrameElement {
  return element.localName === "iframe" || element.localName === "frame";
}

export function announceFrame(frame: HTMLIFrameElement): number {
  if (frame.contentWindow) announced.push(frame);
  return idOf(frame);
}

export function announceAllFrames(): void {
  for (const element of allElements()) if (isFrame(element) && isRendered(element)) announceFrame(element);
}

export function takeAnnouncedFrames(): HTMLIFrameElement[] {
  const frames = announced;
  announced = [];
  return frames;
}
