// Watches the document for changes, and judges whether an action caused them.

import { Rhythm, strongest, type Verdict } from "../base/rhythm.ts";
import { causeNow, listenOn } from "./events.ts";
import { contains } from "./flat_tree.ts";
import { rememberSecretField } from "./secrets.ts";

/** Watching stops this long after the last command, so that a page left alone pays nothing. */
const REST_AFTER_MS = 15_000;
/** Between actions it also stops on a page that changes faster than this, which watching would slow. */
const RECORDS_A_SECOND = 3000;
const MAX_REMEMBERED = 200;
/** Classes and attributes that only mirror where the pointer and the focus are, or have been. */
const POINTER_MARK = /focus|hover|ripple|touched|user-valid/i;

/** What changed since an action began. */
interface Log {
  /** Nodes that changed while the input was being handled. */
  direct: Set<Node>;
  /** Nodes that changed later, with the time. */
  late: Map<Node, number>;
  /** Attributes' first values, since one that is set and reset has not changed. */
  attributes: Map<Element, Map<string, string | null>>;
  /** Nodes whose content changed, and not only their attributes. */
  content: Set<Node>;
  added: Element[];
  clicked?: Element;
}

const rhythms = new WeakMap<Node, Rhythm>();
let roots = new WeakSet<Node>();
let watchedSince = 0;
let lastUse = 0;
let lastChange = -REST_AFTER_MS;
let lastRestyle = -Infinity;
let lastRecords = 0;
let allowance = RECORDS_A_SECOND;
let grown = true;
let log: Log | undefined;

const observer = new MutationObserver((records) => {
  const now = performance.now();
  const cause = causeNow();
  for (const record of records) note(record, cause, now);
  if (!log) {
    allowance = Math.min(RECORDS_A_SECOND, allowance + (now - lastRecords) * RECORDS_A_SECOND / 1000) - records.length;
  }
  lastRecords = now;
  if (now - lastUse < REST_AFTER_MS && (log || allowance > 0)) return;
  observer.disconnect();
  [roots, log, grown] = [new WeakSet(), undefined, true];
});

function note(record: MutationRecord, cause: ReturnType<typeof causeNow>, now: number): void {
  const { type, attributeName, oldValue } = record;
  const target = type === "characterData" ? record.target.parentNode ?? record.target : record.target;
  if (attributeName === "type" && oldValue === "password") rememberSecretField(target as Element);
  if (attributeName === "style") lastRestyle = now;
  const added = [...record.addedNodes].filter((node) => node instanceof Element);
  grown ||= added.length > 0;
  if (cause === "incidental" || isDecoration(record, target)) return;

  if (cause === "none") {
    if (!rhythms.has(target)) rhythms.set(target, new Rhythm());
    rhythms.get(target)!.beat(now);
  } else rhythms.delete(target);
  if (!rhythms.get(target)?.isTicking(now)) lastChange = now;
  if (!log) return;
  if (cause === "input") log.direct.add(target);
  else if (!log.late.has(target)) log.late.set(target, now);
  if (log.added.length < MAX_REMEMBERED) log.added.push(...added.slice(0, MAX_REMEMBERED));
  if (attributeName === null) return void log.content.add(target);
  const before = log.attributes.get(target as Element) ?? new Map();
  if (!before.has(attributeName)) log.attributes.set(target as Element, before.set(attributeName, oldValue));
}

const decorations = new WeakSet<Node>();

/** What libraries do to any button, dead or alive: a ripple inside it, and the style sheet for that. */
function isDecoration({ type, addedNodes, removedNodes }: MutationRecord, target: Node): boolean {
  const nodes = [...addedNodes, ...removedNodes];
  if (type !== "childList") return decorations.has(target);
  if (target instanceof HTMLStyleElement || nodes.every((node) => node instanceof HTMLStyleElement)) return true;
  const isBlank = (node: Node): node is Element =>
    node instanceof Element && node.matches("span, div") && !node.textContent && !node.querySelector(":not(span, div)");
  if (!log?.clicked || !contains(log.clicked, target as Element) || !nodes.every(isBlank)) return false;
  for (const node of nodes) for (const part of [node, ...node.querySelectorAll("*")]) decorations.add(part);
  return true;
}

export function watchRoot(root: Document | ShadowRoot): void {
  if (roots.has(root)) return;
  roots.add(root);
  if (root === document) watchedSince = performance.now();
  observer.observe(root, {
    subtree: true,
    childList: true,
    characterData: true,
    attributes: true,
    attributeOldValue: true,
  });
  listenOn(root instanceof ShadowRoot ? root : window);
}

export function keepWatching(): void {
  lastUse = performance.now();
  allowance = RECORDS_A_SECOND;
  watchRoot(document);
}

export function startLog(clicked?: Element): void {
  log = { clicked, direct: new Set(), late: new Map(), attributes: new Map(), content: new Set(), added: [] };
}

/** What an action's own changes leave behind must not look like a rhythm to the next action. */
export function endLog(): void {
  const now = performance.now();
  for (const [node, at] of log?.late ?? []) {
    const verdict = rhythms.get(node)?.judge(at, watchedSince, now);
    if (verdict === "effect") rhythms.delete(node);
    else if (verdict === "doubtful") rhythms.get(node)!.breakPace();
  }
  log = undefined;
}

function reallyChanged(node: Node): boolean {
  if (log!.content.has(node)) return true;
  const meaning = (name: string, value: string | null): string | null =>
    name === "class"
      ? (value ?? "").split(/\s+/).filter((word) => word && !POINTER_MARK.test(word)).sort().join()
      : name === "style"
      ? value ?? ""
      : value;
  return [...log!.attributes.get(node as Element) ?? []]
    .some(([name, before]) =>
      !POINTER_MARK.test(name) && meaning(name, (node as Element).getAttribute(name)) !== meaning(name, before)
    );
}

export function judgeChanges(): Verdict {
  if (!log) return "noise";
  if ([...log.direct].some(reallyChanged)) return "effect";
  const now = performance.now();
  return strongest(
    [...log.late].filter(([node]) => reallyChanged(node)).map(([node, at]) =>
      rhythms.get(node)?.judge(at, watchedSince, now)
    ),
  );
}

/** Elements that the running action changed or added. */
export function recentlyChanged(): Element[] {
  if (!log) return [];
  const small = [...log.direct, ...log.late.keys()].filter((node): node is Element =>
    node instanceof Element && node.childElementCount < 20 && node.getElementsByTagName("*").length < 100
  );
  return [...small.slice(0, MAX_REMEMBERED), ...log.added].filter((element) =>
    element.isConnected && !isTicking(element)
  );
}

export function isTicking(node: Node): boolean {
  return rhythms.get(node)?.isTicking(performance.now()) ?? false;
}

/** Milliseconds since the last change that was no ticker's. */
export function quietFor(): number {
  return performance.now() - lastChange;
}

/** Milliseconds since a script last set a style, as it does to move things. */
export function unstyledFor(): number {
  return performance.now() - lastRestyle;
}

/** Whether elements were added since this was last asked. */
export function takeGrown(): boolean {
  const was = grown;
  grown = false;
  return was;
}
