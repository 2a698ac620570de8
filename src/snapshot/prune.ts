// Takes out what tells an agent nothing: empty and nameless containers, repeated text, table scaffolding.

import { CELL_ROLES, type SeenNode } from "./tree.ts";

/** Without a name or a ref, these only wrap their content. */
const WRAPPERS = new Set(
  `application blockquote caption cell code columnheader definition deletion document emphasis figure form gridcell group
  insertion mark paragraph region rowgroup rowheader strong subscript superscript term time`.split(/\s+/),
);
/** These mean something even when they hold nothing. */
const STANDALONE = new Set(["iframe", "progressbar", "video", "audio", "note"]);
/** Stands in a row for a cell whose content follows on the next lines. */
const BELOW = "↓";

/** After a link, a line with only this would cost five tokens and say nothing. */
const SEPARATOR = /^[.,;|·•、。]$/;

export function prune(nodes: readonly SeenNode[], parentName?: string): SeenNode[] {
  const kept: SeenNode[] = [];
  for (const node of nodes) {
    for (const part of node.role === "text" ? [node] : pruneNode(node)) kept.push(part);
  }
  // A label's text is already there as the name of its control or container.
  const nameAt = (index: number): string | undefined => kept[index]?.role === "img" ? undefined : kept[index]?.name;
  return kept.filter((node, index) => {
    const text = isPlainText(node) ? node.value : node.role === "img" && !node.identity ? node.name : undefined;
    if (SEPARATOR.test(text ?? "") && kept[index - 1]?.role === "link") return false;
    return text === undefined || (text !== parentName && text !== nameAt(index + 1) && text !== nameAt(index - 1));
  });
}

function isPlainText(node: SeenNode): boolean {
  return node.role === "text" && !node.identity;
}

function pruneNode(node: SeenNode): SeenNode[] {
  if (node.role === "row" && node.children?.some(({ role }) => CELL_ROLES.has(role))) return compactRow(node);
  const children = node.children ? prune(node.children, node.name) : [];
  if (!node.identity && !node.name) {
    if (WRAPPERS.has(node.role) || (node.role === "listitem" && children.length === 1)) return children;
    if (children.length === 0 && !node.value && !STANDALONE.has(node.role)) return [];
  }
  if (children.length === 1 && isPlainText(children[0]) && !node.value && node.role !== "iframe") {
    return [{ ...node, value: children[0].value, ticking: children[0].ticking, children: undefined }];
  }
  return [{ ...node, children }];
}

function compactRow(row: SeenNode): SeenNode[] {
  const cells: string[] = [];
  const children: SeenNode[] = [];
  let ticking = row.ticking;
  for (const cell of row.children!) {
    const content = pruneNode(cell);
    const isText = ({ role, identity, children }: SeenNode): boolean =>
      !identity && !children?.length && (role === "text" || role === "img" || CELL_ROLES.has(role));
    const inline = content.every(isText);
    const sorted = cell.states?.find((state) => state.endsWith("scending"));
    const text = content.map(({ name, value }) => value ?? name).join(" ").replaceAll("|", "\\|");
    cells.push(inline ? sorted ? `${text} (${sorted})` : text : BELOW);
    const span = Number(cell.states?.find((state) => state.startsWith("span="))?.slice(5) ?? 1);
    for (let extra = 1; extra < Math.min(span, 50); extra++) cells.push("");
    if (!inline) { for (const part of content) children.push(part); }
    ticking ??= content.find((part) => part.ticking)?.ticking;
  }
  while (cells.at(-1) === "" || cells.at(-1) === BELOW) cells.pop();
  if (cells.length === 0 && children.length <= 1 && !row.identity && !row.name) return children;
  return [{ ...row, value: cells.join(" | "), ticking, children }];
}
