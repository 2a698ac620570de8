// Runs that journal tests share: the person's and an agent's, on the shop and on the team page.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { refOf, until } from "./world.js";

export const CARD = "5555555555554444";
export const PIN = "9713";

/** Every journal's entries, as they are on disk. */
export function onDisk({ home }) {
  const folder = join(home, "journals");
  return readdirSync(folder).map((id) => readFileSync(join(folder, id, "entries.jsonl"), "utf8")).join("");
}

/** A person takes a moment to read a new page, and a test does not. */
export function listening(world, part) {
  return until(`${part} to be recorded`, async () => (await world.ok("record", "status")).includes(part));
}

export async function startRecording(world, title) {
  const starting = world.ok("record", "start", title);
  await world.person.answerConsent("Record");
  await starting;
}

/** From the orders page, the person tries to save their billing details in a broken shop. */
export async function saveByHand(world, tab, tries) {
  await tab.click("Billing");
  await listening(world, "billing_form");
  const form = await world.person.find("billing_form");
  await form.enter("Company", "Acme");
  await form.type(' "&" $Sons');
  await form.enter("Phone", "090-1234-5678");
  await form.click("Card number");
  await form.evaluate("document.activeElement.select()");
  await form.type(CARD);
  for (let sent = 1; sent <= tries; sent++) {
    await form.click("Save");
    await form.waitFor(`window.refusals === ${sent}`);
  }
}

export const BY_HAND = [
  "promote Bo",
  { nickname: "Bobo", pin: PIN, office: "tyo", remote: "on", bio: "" },
  "renamed to Blue",
  "helpful",
];

/** The person types an address, and works the team page and its popup. */
export async function teamByHand(world, tab) {
  const url = `${world.server.origin}/pages/team.html`;
  await tab.attached((send) => send("Page.navigate", { url, transitionType: "typed" }));
  await listening(world, "team.html");
  await tab.waitFor("window.host?.shadowRoot");
  const { x, y } = await tab.evaluate("document.querySelectorAll('button')[1].getBoundingClientRect().toJSON()");
  await tab.attached(async (send) => {
    for (const type of ["mousePressed", "mouseReleased"]) {
      await send("Input.dispatchMouseEvent", { type, x: x + 5, y: y + 5, button: "left", clickCount: 1 });
    }
  });
  await tab.choose("select", "tyo");
  await tab.click("Remote");
  await tab.enter("PIN", PIN);
  await tab.enter("Nickname", "Bobo");
  await tab.press("Enter", 13, "\r");
  await tab.waitFor("document.querySelector('p').textContent");
  await tab.attached(async (send) => {
    await send("Page.enable");
    const clicking = tab.click("Rename");
    const answer = () => send("Page.handleJavaScriptDialog", { accept: true, promptText: "Blue" });
    await until("the prompt", () => answer().catch(() => false));
    await clicking;
  });
  await until("the new name", () => world.server.records.length === 3);
  await tab.click("Guide");
  await listening(world, "?guide");
  const popup = await world.person.find("?guide");
  await popup.click("Helpful");
  await world.received(...BY_HAND);
  return popup;
}

export const BIO = '- "one" $HOME `id`\n二行目 \\';

export const BY_AGENT = [
  "promote Bo",
  { nickname: "-Bobo!", pin: PIN, office: "tyo", remote: "on", bio: BIO },
  "renamed to Blue",
  "star",
  "archive",
  "helpful",
  "promote Ada",
];

export async function teamByAgent(world) {
  const page = await world.ok("open", `${world.server.origin}/pages/team.html`);
  const home = (await world.data("tab")).tabs.find(({ active }) => active).tabId;
  await world.ok("click", "tr:nth-child(2) button");
  await world.ok("fill", refOf(page, '"Nickname"'), "-Bobo", refOf(page, '"PIN"'), PIN, "textarea", BIO);
  await world.ok("type", refOf(page, '"Nickname"'), "!");
  await world.ok("select", "select", "Tokyo");
  await world.ok("find", "label", "Remote", "check");
  await world.ok("expect", "state", refOf(page, '"Remote"'), "checked");
  await world.ok("focus", refOf(page, '"Nickname"'));
  await world.ok("press", "enter");
  await world.ok("expect", "text", "updated", "--in", "[role=status]");
  await world.ok("expect", "value", refOf(page, '"Nickname"'), "-Bobo!");
  await world.ok("expect", "count", "tr", "2");
  await world.ok("expect", "state", ".spinner", "hidden");
  await world.ok("expect", "title", "team");
  await world.ok("expect", "text", "Error", "--not");
  await world.ok("click", "#rename");
  await world.ok("dialog", "accept", "Blue");
  await world.ok("click", "#star");
  await world.ok("find", "role", "button", "click", "--name", "Archive");
  const { tabs: [popup] } = await world.data("click", refOf(page, '"Guide"'));
  await world.ok("tab", popup.tabId);
  await world.ok("click", "button");
  await world.ok("expect", "url", "guide");
  await world.ok("tab", home);
  await world.ok("click", "tr:nth-child(1) button");
  await world.received(...BY_AGENT);
}

export const BY_DEVICES = [
  ["dropped", "piece", true],
  ["F2", true, true],
  [["note.txt", "text/plain", "hello"]],
  "promote Ada",
  "promote Ada",
];

export async function devicesByAgent(world) {
  writeFileSync(join(world.folder, "note.txt"), "hello");
  await world.open("devices.html");
  await world.ok("set", "viewport", "900", "700");
  await world.ok("drag", "#piece", "#bin");
  await world.ok("hover", "#menu");
  await world.ok("expect", "state", "#menu a", "visible");
  await world.ok("focus", "#keys");
  await world.ok("press", "ctrl+shift+f2");
  await world.ok("upload", "#visible", "note.txt");
  await world.ok("tab", "new", `${world.server.origin}/pages/plain.html`);
  await world.open("team.html");
  await world.ok("back");
  await world.ok("forward");
  await world.ok("reload");
  await world.ok("dblclick", "tr:nth-child(1) button");
  await world.received(...BY_DEVICES);
}

export async function saveByAgent(world) {
  const page = await world.ok("open", `${world.server.origin}/orders`);
  const form = await world.ok("click", refOf(page, 'link "Billing"'));
  await world.ok("fill", refOf(form, '"Company"'), "Agent Ltd", refOf(form, '"Phone"'), "03-1234");
  await world.ok("fill", refOf(form, '"Card number"'), "--stdin", { stdin: CARD });
  await world.ok("click", refOf(form, '"Save"'));
}
