// Everything that the hub can ask of a document. Each function takes and returns JSON.

import type { CollectOptions, Identity, SeenDocument } from "../snapshot/tree.ts";
import { beginAction, endAction, lookAtAction } from "./activity.ts";
import { type Aim, aim, type AimOrder, aimThroughFrame } from "./aim.ts";
import { takeGrown } from "./changes.ts";
import { approachOptions, choices, showsChoice } from "./choosing.ts";
import { collect } from "./collect.ts";
import { boxesToLabel, drawLabels, highlight } from "./drawing.ts";
import {
  focus,
  focused,
  insertText,
  inspectField,
  nextBox,
  paste,
  placeCaret,
  readBack,
  setPicked,
} from "./editing.ts";
import { fileInput, trialSizes } from "./files.ts";
import { elementAt } from "./flat_tree.ts";
import { announceFrame, isFrame } from "./frames.ts";
import { drift, receipt } from "./guard.ts";
import { liftPoint, lowerPoint, type Point } from "./hit_test.ts";
import { type Check, check, identify } from "./identity.ts";
import { locatorOf } from "./locator.ts";
import { isLargePage } from "./nearby.ts";
import { query } from "./query.ts";
import * as reading from "./reading.ts";
import * as recording from "./recording.ts";
import { elementOf } from "./registry.ts";
import { mainScroller, scrollBy } from "./scrolling.ts";
import { coverFrames, coverSecrets, noteSecrets } from "./secrets.ts";
import { useStorage } from "./storage.ts";
import { surroundings } from "./surroundings.ts";
import { triggers } from "./triggers.ts";

/** Nothing comes back when new elements may have listeners that the hub should look for first. */
function collectUnlessGrown(options: CollectOptions): SeenDocument | undefined {
  return takeGrown() && !isLargePage() ? undefined : collect(options);
}

/** Saves every action on a ref a round trip. An element that is no longer the ref's own is not scrolled to. */
function checkAndAim({ order, ...ref }: Parameters<typeof check>[0] & { order?: AimOrder }): Check & { aim?: Aim } {
  const result = check(ref);
  return order && result.found === "same" ? { ...result, aim: aim({ id: result.identity.id, ...order }) } : result;
}

/** Over a frame, `inner` is the same point in the frame's document. */
function identifyAt(point: Point): { identity: Identity; inner?: Point } | undefined {
  const element = elementAt(point.x, point.y);
  if (!element) return undefined;
  return {
    identity: identify(element),
    inner: isFrame(element) ? lowerPoint(announceFrame(element), point) : undefined,
  };
}

export const api = {
  ...reading,
  ...recording,
  aim,
  aimThroughFrame,
  approachOptions,
  beginAction: (order: Parameters<typeof beginAction>[0] & { id?: number }) => (beginAction(order), locatorOf(order)),
  boxesToLabel,
  check: checkAndAim,
  choices,
  collect: (options: CollectOptions): SeenDocument => (takeGrown(), collect(options)),
  collectUnlessGrown,
  coverFrames,
  coverSecrets,
  drawLabels,
  drift,
  endAction,
  fileInput,
  focus,
  focused,
  highlight,
  identify: ({ id }: { id: number }): Identity => identify(elementOf(id)),
  identifyAt,
  insertText,
  inspectField,
  liftPoint,
  locatorOf,
  lookAtAction,
  mainScroller,
  navigate: ({ url, replace }: { url: string; replace: boolean }): void =>
    location[replace ? "replace" : "assign"](url),
  nextBox,
  noteSecrets,
  paste,
  placeCaret,
  query,
  readBack,
  receipt,
  scrollBy,
  setPicked,
  showsChoice,
  site: (): string => origin === "null" ? "" : location.protocol + new URL(origin).hostname,
  surroundings,
  trialSizes,
  triggers,
  useStorage,
};

export type PageApi = typeof api;

/** What travels back with each result. */
export interface Envelope {
  /** Stands for this document, and for no other that the frame shows before or after. */
  document: string;
  /** Its origin, or the start of a URL that has none. */
  url: string;
  /** The values of the secret fields that the call met, for the hub to mask wherever the page repeats them. */
  secrets: string[];
  value?: unknown;
  stretch?: string;
  /** An element that the call named has left the document, or the whole document is another. */
  detached?: true;
  /** The elements of the windows that follow the envelope. */
  frames: number[];
  /** Some elements that the call met may have closed shadow roots. */
  hosts: boolean;
}
