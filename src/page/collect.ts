// Walks the rendered tree into snapshot nodes. Elements without a role dissolve, and their text runs together.

import { fold } from "../base/text.ts";
import { type CollectOptions, note, type SeenDocument, type SeenNode } from "../snapshot/tree.ts";
import { isTicking, watchRoot } from "./changes.ts";
import { isClickable } from "./clickable.ts";
import { notePossibleHost } from "./closed_roots.ts";
import { describe, finish } from "./describe.ts";
import { shadowOf } from "./flat_tree.ts";
import { generatedText } from "./generated_text.ts";
import { identify } from "./identity.ts";
import { leadingText, nameOf, tidy } from "./labels.ts";
import { isLargePage, Nearby } from "./nearby.ts";
import { elementOf } from "./registry.ts";
import { CONTROL_ROLES, isEditingHost, roleOf } from "./roles.ts";
import { pageScroller, scrollDirections } from "./scrolling.ts";
import { hidesContent, type Style, styleOf } from "./style.ts";
import { visibleText } from "./text.ts";
import { areasOf, isRendered, openDialogs, shownChildren } from "./visibility.ts";

const MAX_DEPTH = 1000;
const MAX_ELEMENTS = 1_000_000;
const FOCUSABLE = "a[href], button, input, select, textarea";
const PROSE_TAGS = new Map([
  ["pre", "pre"],
  ["code", "code"],
  ["strong", "strong"],
  ["b", "strong"],
  ["em", "emphasis"],
  ["i", "emphasis"],
]);

const TEXT_MARKS = new Map([["sup", ["^", ""]], ["del", ["~~", "~~"]], ["s", ["~~", "~~"]]]);

/** What an element takes over from those around it. */
interface Surroundings {
  depth: number;
  far: number;
  /** Its text is printed elsewhere, as a name. */
  mute?: boolean;
  /** It is folded away or off the screen, and cannot be scrolled to. */
  clipped?: boolean;
  /** It is inside something that is clicked as a whole. */
  inControl?: boolean;
  ticking?: boolean;
  /** It is taken whole, however far from the viewport. */
  wanted?: boolean;
}

/** The children of one node, with the text that has not become a node yet. */
class Siblings {
  nodes: SeenNode[] = [];
  text = "";
  far = 0;
  ticking = false;
  /** The innermost element that holds the text being searched for, or else the text's start. */
  holder?: Element;
}

export function collect(options: CollectOptions): SeenDocument {
  const walker = new Walker(options);
  const root = options.scope === undefined ? document.documentElement : elementOf(options.scope);
  const top = new Siblings();
  if (root && isRendered(root)) walker.visit(root, top, { depth: 0, far: 0 }, false);
  walker.endRun(top);
  return {
    title: document.title,
    url: location.href,
    failed: /^(chrome-error:|about:(\w*error|blocked))/.test(document.documentURI),
    nodes: top.nodes,
    skipped: walker.nearby?.skipped ?? { above: 0, below: 0 },
  };
}

class Walker {
  readonly nearby?: Nearby;
  #needle?: string;
  #visited = 0;

  constructor(private readonly options: CollectOptions) {
    this.#needle = options.find === undefined ? undefined : fold(options.find);
    if (options.nearby && options.scope === undefined && isLargePage()) this.nearby = new Nearby();
  }

  visit(element: Element, into: Siblings, outer: Surroundings, inRow: boolean): void {
    const tag = element.localName;
    if (tag === "br") return void (into.text += this.options.prose ? "\0" : " ");
    const style = styleOf(element);
    const { display } = style;
    if (display === "none") return this.#visitHidden(element, into, outer);
    const inline = display.startsWith("inline") || display === "contents" || display.startsWith("ruby");
    const around: Surroundings = { ...outer, depth: outer.depth + 1 };
    if (this.options.nearby && !inline && display !== "table-cell") {
      const box = element.getBoundingClientRect();
      around.wanted ||= this.nearby?.isWanted(element);
      if (!around.wanted && this.nearby?.skips(element, box)) return;
      // What was scrolled past matters less than what comes next.
      around.far = Math.round(Math.max(0, box.top - innerHeight, -3 * box.bottom));
    }
    if (around.depth > MAX_DEPTH || ++this.#visited > MAX_ELEMENTS) return this.#cut(into);
    if (!inline) around.clipped = isClipped(element, style, outer.clipped);
    if (isTicking(element)) around.ticking = true;

    const role = style.visibility === "visible" ? this.#roleOf(element, outer) : "";
    const unspoken = element.getAttribute("aria-hidden") === "true";
    if (unspoken && element.matches('input[tabindex="-1"]')) return;
    if (unspoken && !CONTROL_ROLES.has(role) && role !== "clickable") {
      // Decoration, or the page behind a modal. Controls that can still be used stay.
      if (
        !element.querySelector(FOCUSABLE) || openDialogs(document).some((dialog) => !element.contains(dialog))
      ) return;
    }
    if (role) return this.#visitNode(element, role, into, around);

    if (tag === "pre" && this.#addLines(element, into, around)) return;
    if (tag === "label" && element instanceof HTMLLabelElement && element.control && !this.options.prose) {
      around.inControl = true;
      around.mute ||= nameOf(element.control).includes(leadingText(element).replace(/[ *]+$/, "").slice(0, 40));
      this.#addHiddenControl(element, into, around);
    }
    // Items side by side, as in a flex row, read as one line.
    const gap = (): void =>
      inline || inRow
        ? void (into.text += display === "inline" || display === "contents" ? "" : " ")
        : this.endRun(into);
    // "10²" is not "102", and a struck price is not the price.
    const [open, close] = TEXT_MARKS.get(tag) ?? [];
    const marked = open && !around.mute && !around.clipped && element.childElementCount === 0 &&
      element.textContent!.trim();
    gap();
    if (marked) into.text += open;
    this.#visitChildren(element, into, around);
    if (marked) into.text += close;
    gap();
  }

  endRun(into: Siblings): void {
    if (into.text === "") return;
    const value = this.options.prose ? into.text : tidy(into.text);
    if (value) {
      const node: SeenNode = { role: "text", value };
      if (into.far) node.far = into.far;
      if (into.ticking) node.ticking = true;
      this.#markMatch(node, into.holder);
      into.nodes.push(node);
    }
    into.text = "";
    into.ticking = false;
    into.holder = undefined;
  }

  #roleOf(element: Element, outer: Surroundings): string {
    const role = roleOf(element);
    if (role) return role;
    if (this.options.prose) {
      return PROSE_TAGS.get(element.localName) ??
        (/^(block|list-item|flex|grid)$/.test(styleOf(element).display) ? "block" : "");
    }
    if (this.#takesClicks(element, outer)) return "clickable";
    return element !== pageScroller() && scrollDirections(element).length > 0 ? "scrollable" : "";
  }

  #takesClicks(element: Element, outer: Surroundings): boolean {
    return !outer.inControl && isClickable(element);
  }

  #visitNode(element: Element, role: string, into: Siblings, around: Surroundings): void {
    this.endRun(into);
    const control = CONTROL_ROLES.has(role);
    const wantsRef = !this.options.prose &&
      (control || role === "clickable" || role === "scrollable" || role === "canvas" ||
        this.#takesClicks(element, around) || scrollDirections(element).length > 0);
    const node = this.#describe(element, role, wantsRef, around);
    // An editor's text is its value, but it may hold links and buttons too.
    if (
      (node.value === undefined ||
        (isEditingHost(element) && element.querySelector(FOCUSABLE) && !this.options.prose)) && !node.children
    ) {
      const inner = new Siblings();
      const whole = control && role !== "listbox" && role !== "treeitem" && role !== "combobox";
      this.#visitChildren(element, inner, {
        ...around,
        inControl: around.inControl || whole,
        mute: (around.mute && !control) || node.value !== undefined,
      });
      for (const area of areasOf(element)) this.#visitNode(area, "link", inner, around);
      this.endRun(inner);
      if (inner.nodes.length > 0) node.children = inner.nodes;
    }
    if (!this.options.prose) finish(node, element);
    this.#markMatch(node, element);
    into.nodes.push(node);
  }

  #describe(element: Element, role: string, wantsRef: boolean, around: Surroundings): SeenNode {
    const node = describe(element, role, this.options);
    if (wantsRef) node.identity = identify(element);
    if (wantsRef && around.clipped) (node.states ??= []).push("clipped");
    if (around.far) node.far = around.far;
    if (around.ticking) node.ticking = true;
    return node;
  }

  #visitChildren(element: Element, into: Siblings, around: Surroundings): void {
    const style = styleOf(element);
    const root = shadowOf(element);
    if (root) watchRoot(root);
    else notePossibleHost(element);
    const children = (!around.wanted && this.nearby?.childrenOfList(element)) || shownChildren(element);
    if (hidesContent(style)) return;
    const inRow = style.display.endsWith("flex") && style.live.flexDirection.startsWith("row");
    const showsText = !around.mute && !around.clipped && style.visibility === "visible";
    // Style sheets put words such as "Sold out" into empty elements. Asking every element would cost too much.
    if (
      children.length === 0 && showsText && !around.inControl && /^(span|div|p|em|strong|b)$/.test(element.localName)
    ) {
      const generated = generatedText(element, "::before") + generatedText(element, "::after");
      if (/[\p{L}\p{N}]{2}/u.test(generated)) this.#addText(generated, element, into, around);
    }
    for (const child of children) {
      if (child.nodeType === Node.ELEMENT_NODE) this.visit(child as Element, into, around, inRow);
      else if (child.nodeType === Node.TEXT_NODE && showsText) {
        this.#addText((child as Text).data, element, into, around);
      }
    }
  }

  /** In code and in a program's output, line breaks and indents carry meaning. Returns whether it is such a text. */
  #addLines(element: Element, into: Siblings, around: Surroundings): boolean {
    if (
      this.options.prose || around.mute || around.clipped || element.querySelector(`${FOCUSABLE}, [contenteditable]`)
    ) return false;
    const value = visibleText(element).trimEnd();
    if (!value.includes("\n")) return false;
    this.endRun(into);
    const node: SeenNode = { role: "text", value, far: around.far || undefined };
    this.#markMatch(node, element);
    into.nodes.push(node);
    return true;
  }

  #addText(text: string, element: Element, into: Siblings, around: Surroundings): void {
    into.text += text;
    if (!/\S/.test(text)) return;
    into.far = around.far;
    into.ticking ||= around.ticking ?? false;
    if (this.#needle !== undefined && (!into.holder || fold(text).includes(this.#needle))) into.holder = element;
  }

  /** A file input is often hidden on purpose, and is still what `upload` needs. */
  #visitHidden(element: Element, into: Siblings, around: Surroundings): void {
    if (element instanceof HTMLInputElement && element.type === "file" && !element.labels?.length) {
      this.#visitNode(element, "button", into, around);
    }
  }

  /** A styled label stands in for its hidden checkbox, radio button or file input. */
  #addHiddenControl({ control }: HTMLLabelElement, into: Siblings, around: Surroundings): void {
    if (isRendered(control!)) return;
    if (/^(checkbox|radio|file)$/.test((control as HTMLInputElement).type)) {
      this.#visitNode(control!, roleOf(control!), into, around);
    } else around.mute = false;
  }

  #markMatch(node: SeenNode, element: Element | undefined): void {
    if (this.#needle === undefined || !element) return;
    const hint = node.states?.find((state) => state.startsWith("hint="));
    if (![node.name, node.value, hint].some((text) => text && fold(text).includes(this.#needle!))) return;
    node.match = true;
    node.identity ??= identify(element);
  }

  #cut(into: Siblings): void {
    this.endRun(into);
    if (into.nodes.at(-1)?.role === "note") return;
    into.nodes.push(
      note(`cut: nested deeper than ${MAX_DEPTH} levels or past ${MAX_ELEMENTS} elements; use -s to look inside`),
    );
  }
}

function isClipped(element: Element, style: Style, outerClipped = false): boolean {
  // A box that is taken out of the flow is no longer a part of a table.
  const position = style.display.startsWith("table-") ? "static" : style.live.position;
  if (position === "fixed") {
    const box = element.getBoundingClientRect();
    if (
      box.width > 0 && box.height > 0 &&
      (box.right <= 0 || box.left >= innerWidth || box.bottom <= 0 || box.top >= innerHeight)
    ) return true;
  }
  if (
    style.overflow.endsWith("hidden") && element.clientHeight === 0 && element !== document.body &&
    element !== document.documentElement
  ) return true;
  // What is positioned may escape the box that clips its parent.
  return outerClipped && position !== "fixed" &&
    (position !== "absolute" || !element.contains(document.elementFromPoint(...centre(element))));
}

function centre(element: Element): [number, number] {
  const { x, y, width, height } = element.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}
