// Filters over a snapshot's lines.

import type { Line } from "./lines.ts";
import { ALERT_ROLES } from "./tree.ts";

function* ancestors(line: Line): Generator<Line> {
  for (let outer = line.parent; outer; outer = outer.parent) yield outer;
}

/** Controls, headings, alerts and status text, in the rows, dialogs and frames that give them their meaning. */
export function interactiveLines(lines: readonly Line[]): Line[] {
  const kept = new Set<Line>();
  const announced = new Set<Line | undefined>();
  for (const line of lines) {
    const { role, identity } = line.node;
    if (ALERT_ROLES.has(role) || announced.has(line.parent)) announced.add(line);
    if (!identity && !announced.has(line) && !/^(heading|note|options)$/.test(role)) continue;
    kept.add(line);
    for (const outer of ancestors(line)) if (/^(row|dialog|iframe)$/.test(outer.node.role)) kept.add(outer);
  }
  return lines.filter((line) => kept.has(line));
}

export function shallowLines(lines: readonly Line[], depth: number): Line[] {
  const depths = new Map<Line | undefined, number>();
  return lines.filter((line) => {
    depths.set(line, (depths.get(line.parent) ?? 0) + 1);
    return depths.get(line)! <= depth;
  });
}

/** Matches with their context: what holds them, the heading before them, and their row or their neighbours. */
export function matchingLines(lines: readonly Line[]): Line[] {
  const kept = new Set<Line>();
  const wholeRows = new Set<Line | undefined>();
  let heading: Line | undefined;
  lines.forEach((line, index) => {
    if (line.node.role === "heading") heading = line;
    if (!line.node.match) return;
    const around = [line, ...ancestors(line)];
    const row = around.slice(0, 3).find(({ node }) =>
      /^(row|listitem)$/.test(node.role) && (node.children?.length ?? 0) <= 20
    );
    const neighbours = [lines[index - 1], lines[index + 1]].filter((other) =>
      other && (other.parent === line.parent || other.parent === line)
    );
    if (row) wholeRows.add(row);
    for (
      const other of [...around, ...heading ? [heading] : [], ...row || line.node.role === "option" ? [] : neighbours]
    ) kept.add(other);
  });
  return lines.filter((line) => kept.has(line) || wholeRows.has(line.parent) || line.node.role === "note");
}
