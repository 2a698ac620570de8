// A page as Markdown, from nodes that were collected as prose. Page text is escaped, so it stays text.

import { squeeze } from "../base/text.ts";
import { CELL_ROLES, forEachNode, type SeenNode } from "./tree.ts";

/** The collector's mark for <br>. */
const BREAK = "\0";
const INLINE_ROLES = new Set(
  "text link img code strong emphasis button checkbox radio switch textbox searchbox combobox spinbutton slider time mark"
    .split(" "),
);

export function toMarkdown(nodes: readonly SeenNode[]): string {
  return blocks(nodes).join("\n\n");
}

function blocks(nodes: readonly SeenNode[]): string[] {
  const result: string[] = [];
  let run = "";
  const endRun = (): void => {
    const lines = run.split(BREAK).map((line) =>
      squeeze(line).replace(/^[#>+=-]/, "\\$&").replace(/^(\d+)([.)] )/, "$1\\$2")
    ).filter(Boolean);
    if (lines.length > 0) result.push(lines.join("  \n"));
    run = "";
  };
  for (const node of nodes) {
    if (node.role === "textbox" && node.value?.includes("\n")) {
      endRun();
      result.push(...block({ role: "pre", children: [{ role: "text", value: node.value }] }));
    } else if (INLINE_ROLES.has(node.role)) run += inline(node);
    else {
      endRun();
      for (const part of block(node)) if (part) result.push(part);
    }
  }
  endRun();
  return result;
}

function block(node: SeenNode): string[] {
  const { role, states = [], children = [] } = node;
  switch (role) {
    case "heading": {
      const text = oneLine(children);
      return [text && `${"#".repeat(Math.min(6, Number(states[0].slice("level=".length))))} ${text}`];
    }
    case "list":
      return [
        children.map((item) => blocks(item.role === "listitem" ? item.children ?? [] : [item]).join("\n")).filter(
          Boolean,
        ).map((text, index) => {
          const marker = states.includes("ordered") ? `${index + 1}. ` : "- ";
          return marker + text.replaceAll("\n", `\n${" ".repeat(marker.length)}`);
        }).join("\n"),
      ];
    case "pre": {
      const code = plain(children).replace(/^\n+|\s+$/g, "");
      const fence = backticks(code, 3);
      return [code && `${fence}\n${code}\n${fence}`];
    }
    case "blockquote":
      return [toMarkdown(children).replace(/^/gm, "> ")];
    case "separator":
      return ["---"];
    case "note":
      return node.value ? [`[${node.value}]`] : blocks(children);
    case "table":
    case "grid":
      return table(node);
    default:
      return blocks(children);
  }
}

function table(node: SeenNode): string[] {
  const rows: SeenNode[] = [];
  let layout = false;
  forEachNode(node.children ?? [], (inner) => {
    if (inner.role === "row") rows.push(inner);
    layout ||= inner.role === "table" || inner.role === "heading" || inner.role === "pre";
  });
  if (layout || rows.length === 0) return blocks(node.children ?? []);
  const cells = rows.map((row) =>
    (row.children ?? []).filter(({ role }) => CELL_ROLES.has(role)).flatMap(({ children = [], states }) => {
      const span = Number(states?.find((state) => state.startsWith("span="))?.slice(5) ?? 1);
      return [oneLine(children).replaceAll("|", "\\|"), ...Array<string>(Math.min(span, 50) - 1).fill("")];
    })
  );
  const width = cells.reduce((widest, row) => Math.max(widest, row.length), 0);
  cells.splice(1, 0, Array(width).fill("---"));
  const lines = cells.map((row) => `| ${Array.from({ length: width }, (_, index) => row[index] ?? "").join(" | ")} |`);
  return [escape(node.name ?? ""), lines.join("\n")];
}

function oneLine(nodes: readonly SeenNode[]): string {
  return squeeze(nodes.map(inline).join("").replaceAll(BREAK, " "));
}

function inline(node: SeenNode): string {
  const { role, name = "", value, url, children = [] } = node;
  const inner = children.map(inline).join("");
  // Markdown's marks must touch the words, so spaces at the edges stay outside.
  const wrap = (open: string, close: string, text = inner): string =>
    text.replace(/\S(.*\S)?/s, (words) => open + words + close);
  const address = url?.replace(/[()\s]/g, (char) => `%${char.charCodeAt(0).toString(16).toUpperCase()}`);
  switch (role) {
    case "text":
      return escape(value ?? "");
    case "link":
      return address && !address.startsWith("javascript:")
        ? wrap("[", `](${address})`, (inner.trim() ? inner : escape(name)).replaceAll(BREAK, " "))
        : inner;
    case "img":
      return name && address ? `![${escape(name)}](${address})` : escape(name);
    case "strong":
      return wrap("**", "**");
    case "emphasis":
      return wrap("*", "*");
    case "code": {
      const code = plain(children);
      const fence = backticks(code, 1);
      return fence.length > 1 ? wrap(`${fence} `, ` ${fence}`, code) : wrap(fence, fence, code);
    }
    case "checkbox":
    case "radio":
    case "switch":
      return ` [${node.states?.includes("checked") ? "x" : " "}] ${inner}`;
    default:
      return value !== undefined
        ? ` ${escape(value)} `
        : role === "time" || role === "mark"
        ? inner
        : ` ${inner || escape(name)} `;
  }
}

function plain(nodes: readonly SeenNode[]): string {
  return nodes.map(({ role, value, children = [] }) =>
    role === "text" ? value!.replaceAll(BREAK, "\n") : plain(children) + (role === "block" ? "\n" : "")
  ).join("");
}

function backticks(code: string, least: number): string {
  return "`".repeat((code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
}

function escape(text: string): string {
  return text.replace(/[\\`*[\]<]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, "\\$&").replaceAll(
    "\\[masked\\]",
    "[masked]",
  );
}
