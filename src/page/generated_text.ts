// The text that CSS adds with ::before and ::after.

const CSS_STRING = /url\((?:"(?:[^"\\]|\\.)*"|[^)]*)\)|counters?\([^)]*\)|"((?:[^"\\]|\\.)*)"|(\/)/gs;

export function generatedText(element: Element, pseudo: "::before" | "::after"): string {
  const style = getComputedStyle(element, pseudo);
  const { content } = style;
  if (content === "none" || content === "normal" || style.display === "none" || style.visibility !== "visible") {
    return "";
  }
  let text = "";
  let alternative = false;
  for (const [token, string, slash] of content.matchAll(CSS_STRING)) {
    // What follows the slash is the alternative text, and replaces what came before.
    if (slash) [text, alternative] = ["", true];
    else if (string) {
      text += string.replace(
        /\\([0-9a-f]{1,6}) ?|\\(.)/gi,
        (_, hex, char) => char ?? String.fromCodePoint(parseInt(hex, 16)),
      );
    } else if (alternative && token.startsWith("counter")) text += counterValue(token, style);
  }
  return text && (alternative || style.display !== "inline") ? ` ${text} ` : text;
}

/** Scripts cannot read counters. One that the pseudo-element sets itself is known all the same. */
function counterValue(call: string, style: CSSStyleDeclaration): string {
  const name = /\(\s*([^,)\s]+)/.exec(call)?.[1] ?? "";
  const words = `${style.counterSet} ${style.counterReset}`.split(" ");
  return words.includes(name) ? words[words.indexOf(name) + 1] : "";
}
