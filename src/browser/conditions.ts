// Conditions that `wait` and `expect` poll for. Each says what it saw, for when it never comes true.

import { maskedValue } from "../access/mask.ts";
import { hasCode } from "../base/errors.ts";
import { fold, quote } from "../base/text.ts";
import { matchesUrl } from "../base/url_pattern.ts";
import { ProtocolError } from "../bidi/connection.ts";
import { evaluate } from "./evaluate.ts";
import { askAll, Frame, unlessGone } from "./frame.ts";
import { parseRef } from "./refs.ts";
import { type Found, locate, nameTarget, search, type Target } from "./targets.ts";
import type { Work } from "./work.ts";

export interface Condition {
  /** Completes "waiting for …". */
  wanted: string;
  look(work: Work): Promise<{ met: boolean; saw: string }>;
}

export const STATES = [
  "visible",
  "hidden",
  "attached",
  "detached",
  "enabled",
  "disabled",
  "checked",
  "unchecked",
] as const;
export const LOAD_STATES = ["domcontentloaded", "load", "networkidle"] as const;

const NETWORK_IDLE_MS = 500;

/** Resolves to what was last seen instead, or to nothing once the condition holds. */
export async function pollFor(work: Work, { wanted, look }: Condition): Promise<string | undefined> {
  let saw: string | undefined;
  work.deadline.step = `waiting for ${wanted}`;
  try {
    for await (const _ of work.deadline.attempts()) {
      const result = await look(work).catch((error) => error instanceof ProtocolError ? undefined : unlessGone(error));
      if (result?.met) return undefined;
      saw = result?.saw ?? saw;
      work.deadline.step = `waiting for ${wanted}`;
    }
  } catch (error) {
    // On a large page the deadline can fall inside a look.
    if (!hasCode(error, "timeout") || saw === undefined) throw error;
  }
  return saw ?? "the page did not hold still";
}

export function negated({ wanted, look }: Condition): Condition {
  return {
    wanted: `the absence of ${wanted}`,
    look: (work) => look(work).then(({ met, saw }) => ({ met: !met, saw })),
  };
}

export function pageText(text: string): Condition {
  return {
    wanted: `the text ${quote(text, 120)}`,
    async look(work) {
      const answers = (await askAll(await Frame.top(work), (frame) => frame.call("searchText", { text }))).map((
        { answer },
      ) => answer);
      const found = answers.find((answer) => answer.found);
      const lines = found ? found.closest.slice(0, 1) : answers.flatMap(({ closest }) => closest).slice(0, 6);
      return {
        met: found !== undefined,
        saw: `the page shows ${lines.map((line) => quote(line, 120)).join(", ") || "no text"}`,
      };
    },
  };
}

function pageFact(
  wanted: string,
  test: (facts: { title: string; url: string; readyState: string }, work: Work) => { met: boolean; saw: string },
): Condition {
  return { wanted, look: async (work) => test(await (await Frame.top(work)).call("pageFacts"), work) };
}

export function pageUrl(pattern: string): Condition {
  return pageFact(
    `a URL like ${quote(pattern, 120)}`,
    ({ url }) => ({ met: matchesUrl(pattern, url), saw: `the URL is ${url}` }),
  );
}

export function pageTitle(text: string): Condition {
  return pageFact(
    `a title with ${quote(text, 120)}`,
    ({ title }) => ({ met: fold(title).includes(fold(text)), saw: `the title is ${quote(title, 120)}` }),
  );
}

export function loadState(state: (typeof LOAD_STATES)[number]): Condition {
  let busyAt = performance.now();
  return pageFact(`the load state ${state}`, ({ readyState }, { tab: { log } }) => {
    const [open] = log.requests.open(0);
    if (open || readyState !== "complete") busyAt = performance.now();
    const idle = performance.now() - busyAt >= NETWORK_IDLE_MS &&
      !log.requests.anySince(performance.now() - NETWORK_IDLE_MS);
    const met = state === "networkidle"
      ? idle
      : readyState === "complete" || (state === "domcontentloaded" && readyState === "interactive");
    return { met, saw: open ? `${open.method} ${open.url} has no answer` : `the document is ${readyState}` };
  });
}

export function scriptIsTrue(script: string): Condition {
  return {
    wanted: "the script to be true",
    async look(work) {
      const result = await evaluate(work, script);
      return {
        met: Boolean(result) && result !== "NaN" && result !== "[function]",
        saw: `it gives ${JSON.stringify(result).slice(0, 200)}`,
      };
    },
  };
}

export async function countMatches(work: Work, selector: string): Promise<number> {
  return (await search(work, selector)).reduce((sum, { answer }) => sum + answer.total, 0);
}

export function matchCount(selector: string, count: number): Condition {
  return {
    wanted: `${count} matches of ${quote(selector, 120)}`,
    look: (work) => countMatches(work, selector).then((found) => ({ met: found === count, saw: `there are ${found}` })),
  };
}

/** Whether a target is there and can be seen. Of several matches, any one counts. */
export async function presence(work: Work, target: Target): Promise<{ attached: boolean; visible: boolean }> {
  if (typeof target !== "string" || !parseRef(target)) {
    const answers = await search(work, target);
    return {
      attached: answers.some(({ answer }) => answer.total > 0),
      visible: answers.some(({ answer }) => answer.visible > 0),
    };
  }
  // Of a ref that this hub does not know, or of another tab's, nothing can be said.
  const here = work.session.refs.lookUp(parseRef(target)!).tab === work.tab.id;
  const found = await locate(work, target, { reading: true }).catch((error) =>
    here && hasCode(error, "stale_ref") ? undefined : Promise.reject(error)
  );
  return {
    attached: found !== undefined,
    visible: found !== undefined && (await found.frame.call("readStates", found.identity)).visible,
  };
}

function ofTarget(
  target: Target,
  wanted: string,
  test: (found: Found) => Promise<{ met: boolean; saw: string }>,
): Condition {
  return {
    wanted: `${nameTarget(target)} ${wanted}`,
    async look(work) {
      const found = await locate(work, target, { reading: true });
      return found ? test(found) : { met: false, saw: "nothing matches" };
    },
  };
}

export function targetState(target: Target, state: (typeof STATES)[number]): Condition {
  if (!/^(visible|hidden|attached|detached)$/.test(state)) {
    return ofTarget(target, `to be ${state}`, async ({ frame, identity }) => {
      const { enabled, checked } = await frame.call("readStates", identity);
      const now = /abled$/.test(state)
        ? enabled ? "enabled" : "disabled"
        : checked === undefined
        ? "not checkable"
        : checked === "mixed"
        ? checked
        : checked
        ? "checked"
        : "unchecked";
      return { met: now === state, saw: `it is ${now}` };
    });
  }
  return {
    wanted: `${nameTarget(target)} to be ${state}`,
    async look(work) {
      const { attached, visible } = await presence(work, target);
      const met = state === "visible" ? visible : state === "hidden" ? !visible : attached === (state === "attached");
      return { met, saw: visible ? "it is visible" : attached ? "it is there but hidden" : "it is not there" };
    },
  };
}

/** A value must be equal; a text need only hold the words. */
export function targetContent(target: Target, kind: "text" | "value", text: string): Condition {
  return ofTarget(target, `to have the ${kind} ${quote(text, 120)}`, async ({ frame, identity: { id } }) => {
    const { value, secret } = await frame.call(kind === "text" ? "readText" : "readValue", {
      id,
      reveal: frame.work.reveal,
    });
    if (secret) throw maskedValue();
    const met = typeof value === "string" && (kind === "value" ? value === text : fold(value).includes(fold(text)));
    return { met, saw: typeof value === "string" ? `its ${kind} is ${quote(value, 300)}` : `it has no ${kind}` };
  });
}
