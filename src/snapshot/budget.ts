// Fits lines into a token budget: an open modal first, then alerts, then outwards from the viewport.

import { formatNode, type Line } from "./lines.ts";
import { ALERT_ROLES } from "./tree.ts";

export const SNAPSHOT_TOKENS = 4000;
/** Under a budget, one text may not crowd out all others. */
export const BUDGET_TEXT_CHARS = 1200;

/** Close to o200k: a token for a common word, three digits, a run of punctuation or an ideograph. */
function estimateTokens(text: string): number {
  return 1 + (text.match(/[A-Z]?[a-z]{1,7}|[A-Z]{1,3}| ?\d{1,3}|[!-/:-@[-`{-~]{1,2}|[^\0-\x7f]/g)?.length ?? 0) +
    (text.match(/ \d/g)?.length ?? 0);
}

function urgency({ node, parent, modal }: Line): number {
  if (modal) return -1e9 + (node.far ?? 0);
  return ALERT_ROLES.has(node.role) || ALERT_ROLES.has(parent?.node.role ?? "") ? -1 : node.far ?? 0;
}

export function fitLines(lines: readonly Line[], tokens: number): Line[] {
  const offered = new Set(lines);
  const kept = new Set<Line>();
  for (const line of lines.toSorted((a, b) => urgency(a) - urgency(b))) {
    const needed: Line[] = [];
    for (let outer: Line | undefined = line; outer && !kept.has(outer); outer = outer.parent) {
      if (offered.has(outer)) needed.push(outer);
    }
    for (const { node } of needed) {
      tokens -= 1 + estimateTokens(formatNode(node, node.identity && "e100", BUDGET_TEXT_CHARS));
    }
    if (tokens < 0 && kept.size > 0) break;
    for (const part of needed) kept.add(part);
  }
  return lines.filter((line) => kept.has(line));
}
