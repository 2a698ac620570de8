// On pages that we did not write, the snapshot has the controls of Chromium's own accessibility tree.

import assert from "node:assert/strict";
import { join } from "node:path";
import { worldTest } from "../support/world.js";

const PAGES = [
  "startbootstrap-sb-admin-2/index.html",
  "startbootstrap-sb-admin-2/tables.html",
  "startbootstrap-sb-admin-2/buttons.html",
  "startbootstrap-sb-admin-2/register.html",
  "startbootstrap-sb-admin/dist/index.html",
  "@tabler/preview/dist/index.html",
  "@tabler/preview/dist/form-elements.html",
  "@tabler/preview/dist/tables.html",
  "@tabler/preview/dist/settings.html",
  "@tabler/preview/dist/tabs.html",
  "@tabler/preview/dist/users.html",
  "npm/docs/output/using-npm/config.html",
  "npm/docs/output/commands/npm-install.html",
];

const CONTROL =
  /^(button|checkbox|combobox|link|listbox|menuitem\w*|option|radio|searchbox|slider|spinbutton|switch|tab|textbox|treeitem)$/;
/** Chromium's private names for what ARIA calls a button or a text box, and whose inner parts are the browser's own. */
const OWN_ROLES = {
  DisclosureTriangle: "button",
  ColorWell: "textbox",
  Date: "textbox",
  DateTime: "textbox",
  InputTime: "textbox",
};

/** Icon glyphs and white space carry no meaning, and tabwire leaves them out. */
const describe = (role, name) => `${role} ${name.replace(/[\p{Co}\u200b\u00ad]/gu, "").replace(/\s+/g, " ").trim()}`;

function chromiumControls(nodes) {
  const byId = new Map(nodes.map((node) => [node.nodeId, node]));
  const visit = ({ role, name, ignored, childIds = [] }) => {
    if (role.value in OWN_ROLES) return [describe(OWN_ROLES[role.value], name.value)];
    const own = !ignored && CONTROL.test(role.value) ? [describe(role.value, name?.value ?? "")] : [];
    return [...own, ...childIds.flatMap((id) => byId.has(id) ? visit(byId.get(id)) : [])];
  };
  return visit(nodes[0]);
}

worldTest("99% of Chromium's controls are in the snapshot with the same role and name", async (world) => {
  world.server.mount("real", join(import.meta.dirname, "node_modules"));
  await world.useBrowser("extension");
  let [total, missed] = [0, 0];
  for (const path of PAGES) {
    await world.ok("open", `${world.server.origin}/real/${path}`);
    await world.ok("wait", "--load", "networkidle");
    const { nodes } = await (await world.person.find(path)).attached((send) => send("Accessibility.getFullAXTree"));
    const lines = (await world.ok("snapshot", "--all")).matchAll(/^ *- (\w+)(?: ("(?:[^"\\]|\\.)*"))?/gm);
    const ours = [...lines].map(([, role, name = '""']) => describe(role, JSON.parse(name)));
    const theirs = chromiumControls(nodes);
    const missing = theirs.filter((control) => !ours.includes(control) || !ours.splice(ours.indexOf(control), 1));
    console.log(
      `${path}: ${theirs.length - missing.length} of ${theirs.length}`,
      ...missing.length > 0 ? [missing.slice(0, 12)] : [],
    );
    assert.ok(theirs.length > 5);
    total += theirs.length;
    missed += missing.length;
  }
  console.log(`${total - missed} of ${total} controls`);
  assert.ok(missed <= total / 100);
});
