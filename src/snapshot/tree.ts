// What the page script reports of a document. Everything after collecting works on this, without a DOM.

/** What makes an element the one that the agent means. It is checked again before acting. */
export interface Identity {
  /** The element's number in its document. */
  id: number;
  role: string;
  name: string;
  /** Its row or region, such as `row "1001 Ada"`. */
  where: string;
  /** A clue to what a nameless control is, for messages. */
  hint?: string;
  /** Nothing like it stands next to it, so it is no recycled list item. */
  lone?: true;
}

export interface SeenNode {
  role: string;
  name?: string;
  states?: string[];
  /** A field's value, or the content of a text node. */
  value?: string;
  url?: string;
  children?: SeenNode[];
  /** Present on nodes that get a ref. */
  identity?: Identity;
  /** On a frame: its element's number, by which the hub fills in the children. */
  frame?: number;
  /** Pixels between the node and the viewport. */
  far?: number;
  /** It keeps changing by itself, like a clock. */
  ticking?: true;
  /** It holds the text that was searched for. */
  match?: true;
}

export interface CollectOptions {
  scope?: number;
  /** On a large page, look only around the viewport. */
  nearby?: boolean;
  find?: string;
  urls?: boolean;
  /** Keep the emphasis, code and line breaks that Markdown needs, and give no refs. */
  prose?: boolean;
  reveal?: boolean;
}

export interface SeenDocument {
  title: string;
  url: string;
  /** It is the browser's own page about a load that failed. */
  failed: boolean;
  nodes: SeenNode[];
  /** Elements that were not looked at, above and below the viewport. */
  skipped: { above: number; below: number };
}

export const ALERT_ROLES: ReadonlySet<string> = new Set(["alert", "alertdialog", "status"]);
export const CELL_ROLES: ReadonlySet<string> = new Set(["cell", "gridcell", "columnheader", "rowheader"]);

export function isModal(node: SeenNode): boolean {
  return node.states?.includes("modal") ?? false;
}

/** A remark of tabwire's own, such as that something was cut. */
export function note(value: string): SeenNode {
  return { role: "note", states: ["tabwire"], value };
}

export function forEachNode(nodes: readonly SeenNode[], visit: (node: SeenNode) => void): void {
  for (const node of nodes) {
    visit(node);
    if (node.children) forEachNode(node.children, visit);
  }
}
