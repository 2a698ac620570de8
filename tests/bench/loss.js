// What a peer's snapshot has and ours lacks. All three tools write `- role "name" [states]: value`, a node a line.

const CONTROL =
  /^(button|checkbox|combobox|link|listbox|menuitem\w*|option|radio|searchbox|slider|spinbutton|switch|tab|textbox)$/;

const LINE = /^( *)- '?(\w+)(?: ("(?:[^"\\]|\\.)*"))?(?: \[[^\]]*\])*'?(?::(?: (.*))?)?/;

function unquote(text) {
  try {
    return text.startsWith('"') ? JSON.parse(text) : text;
  } catch {
    return text;
  }
}

/** The tools differ in white space, separators and CSS's upper case, so only letters and digits are compared. */
const squeeze = (text) => unquote(text).toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

function parse(snapshot) {
  const nodes = snapshot.split("\n").flatMap((line) => {
    const [, indent, role, name = "", value = ""] = LINE.exec(line) ?? [];
    return role
      ? {
        line: line.trim(),
        depth: indent.length,
        role,
        name: squeeze(name),
        value: squeeze(value),
      }
      : [];
  });
  // Playwright leaves out a link's or button's name when its children spell it.
  nodes.forEach((node, index) => {
    if (node.name || !["link", "button"].includes(node.role)) return;
    for (let next = index + 1; nodes[next]?.depth > node.depth; next++) {
      node.name += nodes[next].name + nodes[next].value;
    }
  });
  return nodes;
}

function lostControls(ours, theirs) {
  const key = ({ role, name }) => `${role} ${name}`;
  const unmatched = Map.groupBy(ours, key);
  return theirs.filter((node) => CONTROL.test(node.role) && !unmatched.get(key(node))?.pop());
}

function lostTexts(ours, theirs) {
  const whole = ours.map(({ name, value }) => name + value).join("");
  let position = 0;
  const has = (text) => {
    // Both are in the page's order, so looking onwards first keeps a long page quick.
    const onwards = whole.indexOf(text, position);
    if (onwards >= 0 && onwards < position + 1000) position = onwards;
    return onwards >= 0 || whole.includes(text);
  };
  // A parent's name only repeats its children.
  const isLeaf = (index) => !(theirs[index + 1]?.depth > theirs[index].depth);
  return theirs.filter(({ name, value }, index) => !has(value) || isLeaf(index) && !has(name));
}

/** The peer's lines whose control, counted one for one, or whose text is not in our snapshot. */
export function lost(ourSnapshot, theirSnapshot) {
  const [ours, theirs] = [parse(ourSnapshot), parse(theirSnapshot)];
  const lines = (nodes) => nodes.map(({ line }) => line);
  return { nodes: theirs.length, controls: lines(lostControls(ours, theirs)), texts: lines(lostTexts(ours, theirs)) };
}
