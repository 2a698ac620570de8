// Enters text through the browser's editing path, and reads it back.

import { TabwireError } from "../base/errors.ts";
import { quote } from "../base/text.ts";
import type { FieldFacts } from "../page/editing.ts";
import { nameElement } from "../snapshot/lines.ts";
import { perform, type Step } from "./act.ts";
import { insertText } from "./chromium.ts";
import { pressChord, typeKeys } from "./input.ts";
import { graphemes, isTypable, keyFor, parseChord } from "./keys.ts";
import { ready } from "./ready.ts";
import type { Found, Target } from "./targets.ts";
import type { Work } from "./work.ts";

export interface Entry {
  text: string;
  /** Add to what is there instead of replacing it. */
  append: boolean;
  /** Press a key for every character. */
  keys: boolean;
}

/** What input masks take. They expect to see it key by key. */
const MASKABLE = /^[\d\s()+./:,-]{1,32}$/;

export function enterText(work: Work, target: Target, entry: Entry): Promise<Step> {
  const text = entry.text.replace(/\r\n?/g, "\n");
  return perform(work, async () => {
    const field = await ready(work, target, "edit");
    const { frame, identity: { id } } = field;
    const name = nameElement(field.identity);
    const facts = await frame.call("inspectField", { id, text, append: entry.append });
    if (facts.secret) work.session.masker.learn(text);
    if (facts.refusal) {
      throw new TabwireError("rejected", `${name} ${facts.refusal}; nothing was entered.`, "Change the text.");
    }
    // Deleting in an empty field would remove the last chip of a tag input.
    const nothingToDo = text === "" && (facts.empty || entry.append);
    return {
      summary: `${entry.append ? "typed into" : "filled"} ${name}`,
      target: field,
      guard: nothingToDo ? undefined : "text",
      async send() {
        await takeFocus(field);
        if (!nothingToDo) await send(field, facts, { ...entry, text });
      },
      async verify() {
        if (facts.kind === "editor" || facts.kind === "terminal") {
          return `; not read back, since the ${facts.kind} draws its own text`;
        }
        const { outcome, value, unfocused } = await frame.call("readBack", { id, text, boxes: facts.kind === "boxes" });
        if (outcome !== "rejected" && unfocused) {
          return `; this tab is behind another, where the browser sends no focus, blur or change events. If the form needs them: tabwire tab ${work.tab.id} --raise`;
        }
        if (outcome === "tail") return ", read back as far as the editor draws it";
        if (outcome !== "rejected") return outcome === "exact" ? undefined : `, reformatted to ${quote(value, 200)}`;
        throw new TabwireError(
          "rejected",
          `${name} did not keep the text; it now holds ${quote(value, 200)}.`,
          "The page got the keys; look at it, then try the format that it expects, or --keys.",
        );
      },
    };
  });
}

export async function takeFocus({ frame, identity }: Found): Promise<void> {
  if (await frame.call("focus", { id: identity.id })) return;
  throw new TabwireError(
    "not_actionable",
    `${nameElement(identity)} does not take or keep the focus; nothing was sent.`,
    "Click it, then use `tabwire keyboard type`.",
  );
}

async function send(
  { frame, identity: { id } }: Found,
  { kind, empty }: FieldFacts,
  { text, append, keys }: Entry,
): Promise<void> {
  // A real key for forms that wake up only on one. It enters nothing.
  const tap = (): Promise<void> => pressChord(frame, [keyFor("Shift")]);
  if (kind === "picked") return frame.call("setPicked", { id, text }).then(tap);
  if (kind === "boxes") {
    for (const [index, key] of graphemes(text).entries()) {
      await frame.call("nextBox", { id, index });
      await typeKeys(frame, key);
    }
    return;
  }
  if (kind === "terminal") return typeKeys(frame, text);
  if (kind === "editor") {
    await pressChord(frame, parseChord(append ? "Mod+End" : "Mod+a"));
    if (text === "") return pressChord(frame, [keyFor("Backspace")]);
    // What is typed or inserted, it indents, and closes its brackets.
    return await frame.call("paste", { text }) ? undefined : insertText(frame, text);
  }
  // Editors keep a selection of their own, and may have only part of their text in the DOM.
  if (kind === "rich" && !append) await pressChord(frame, parseChord("Mod+a"));
  else if (!await frame.call("placeCaret", { id, append })) await pressChord(frame, [keyFor("End")]);

  const byKey = keys || (kind === "line" && MASKABLE.test(text));
  if (text === "" || (!append && !empty && kind === "rich")) await pressChord(frame, [keyFor("Backspace")]);
  if (byKey || text === "") return typeKeys(frame, text);
  // All at once, and the last character by key, for pages that listen to keys alone.
  const last = graphemes(text.slice(-40)).at(-1)!;
  // An editor would close a bracket that came as a key, and may have put its caret elsewhere.
  if (kind === "rich" || !isTypable(last)) return insertText(frame, text).then(tap);
  if (text.length > last.length) await insertText(frame, text.slice(0, -last.length));
  await typeKeys(frame, last);
}
