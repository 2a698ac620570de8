// One node a line. Names are JSON-quoted and values kept on their line, so page text cannot forge another.

import { quote, shorten } from "../base/text.ts";
import { type Identity, isModal, type SeenNode } from "./tree.ts";

export interface Line {
  node: SeenNode;
  parent?: Line;
  /** It lies in an open modal. */
  modal: boolean;
}

export type RefOf = (identity: Identity) => string;

/** Lines in reading order, except that an open modal leads. */
export function toLines(nodes: readonly SeenNode[]): Line[] {
  const modal: Line[] = [];
  const rest: Line[] = [];
  const add = (node: SeenNode, parent?: Line): void => {
    const line = isModal(node) && !parent?.modal
      ? { node, modal: true }
      : { node, parent, modal: parent?.modal ?? false };
    (line.modal ? modal : rest).push(line);
    for (const child of node.children ?? []) add(child, line);
  };
  for (const node of nodes) add(node);
  return modal.concat(rest);
}

/** Page text may say "ref=e1" too. The escape keeps a quoted name valid JSON. */
function defuse(text: string): string {
  return text.includes("ref=") ? text.replace(/\bref=(?=e\d)/g, "ref\\u003d") : text;
}

export function formatNode({ role, name, states, value, url }: SeenNode, ref?: string, maxChars = Infinity): string {
  const marks = states ? states.map(defuse) : [];
  if (ref) marks.push(`ref=${ref}`);
  if (url) marks.push(`url=${defuse(shorten(url, maxChars))}`);
  const text = value && defuse(value.includes("\n") ? quote(value, maxChars) : shorten(value, maxChars));
  return `- ${role}${name ? ` ${defuse(quote(name, maxChars))}` : ""}${
    marks.length > 0 ? ` [${marks.join(", ")}]` : ""
  }${text ? `: ${text}` : ""}`;
}

/** A line is indented by those of its ancestors that are printed. */
export function renderLines(lines: readonly Line[], refOf: RefOf, maxChars = Infinity): string[] {
  const depths = new Map<Line, number>();
  return lines.map((line) => {
    let outer = line.parent;
    while (outer && !depths.has(outer)) outer = outer.parent;
    const depth = outer ? depths.get(outer)! + 1 : 0;
    depths.set(line, depth);
    const { identity } = line.node;
    return "  ".repeat(depth) + formatNode(line.node, identity && refOf(identity), maxChars);
  });
}

export function pageLine(title: string, url: string): string {
  return defuse(`page ${quote(title, 200)} ${shorten(url, 500)}`);
}

/** How messages name an element: `button "Save"`. */
export function nameElement({ role, name, hint }: Identity): string {
  return defuse(`${role || "element"}${name ? ` ${quote(name, 80)}` : hint ? ` [hint=${quote(hint)}]` : ""}`);
}

export function placeElement(identity: Identity): string {
  const { where } = identity;
  return nameElement(identity) +
    (where
      ? defuse(
        ` ${/^(to|after) /.test(where) ? "" : "in "}${
          where.length > 90 && where.endsWith('"') ? `${shorten(where, 89)}"` : shorten(where, 90)
        }`,
      )
      : "");
}
