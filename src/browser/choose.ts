// Picks options of a select or of a custom list, and reads the choice back.

import { TabwireError } from "../base/errors.ts";
import { fold, quote } from "../base/text.ts";
import type { Choices } from "../page/choosing.ts";
import { nameElement } from "../snapshot/lines.ts";
import { inTurn, perform, type Step } from "./act.ts";
import { weighControl } from "./approval.ts";
import { takeFocus } from "./fill.ts";
import { pressChord } from "./input.ts";
import { click } from "./pointer.ts";
import { keyFor } from "./keys.ts";
import { type Ready, ready } from "./ready.ts";
import { type Found, READY_MS, refFor, type Target } from "./targets.ts";
import type { Work } from "./work.ts";

type Option = Choices["options"][number];

const MAX_LISTED = 20;

function listed(options: Option[]): string[] {
  const lines = options.slice(0, MAX_LISTED)
    .map(({ label, value, disabled }) =>
      `- option ${quote(label, 80)}${disabled ? " [disabled]" : ""}${
        value === undefined || value === label ? "" : ` (value ${quote(value, 80)})`
      }`
    );
  return options.length > MAX_LISTED
    ? [...lines, `… ${options.length - MAX_LISTED} more: tabwire snapshot --find <text>`]
    : lines;
}

/** A word that is one option's value and another's label is ambiguous; case counts only to break a tie. */
function match(name: string, { options, native }: Choices, word: string): Option {
  const exact = options.filter(({ label, value }) => value === word || label === word.replace(/\s+/g, " ").trim());
  const matches = exact.length > 0 ? exact : options.filter(({ label }) => fold(label) === fold(word));
  if (matches.length === 0) {
    throw new TabwireError(
      "not_found",
      `${name} has no option ${quote(word, 80)}.`,
      native ? "Use one of its labels or values." : "Its list is open; scroll or type in it for more options.",
      listed(options),
    );
  }
  // Lists repeat popular options at their top.
  if (
    matches.some(({ value }) => value !== matches[0].value) || (matches.length > 1 && matches[0].value === undefined)
  ) {
    throw new TabwireError(
      "ambiguous",
      `${quote(word, 80)} matches ${matches.length} options of ${name}.`,
      "Use a label or value that only one has.",
      listed(matches),
    );
  }
  if (!matches[0].disabled) return matches[0];
  throw new TabwireError(
    "not_actionable",
    `Option ${quote(matches[0].label, 80)} is disabled; nothing was sent.`,
    "Choose another.",
    listed(options),
  );
}

function notKept(name: string, holds: string): TabwireError {
  return new TabwireError("rejected", `${name} did not keep the choice${holds}.`, "Run `tabwire snapshot` to see why.");
}

export async function choose(work: Work, target: Target, words: string[]): Promise<Step[]> {
  const list = await ready(work, target, "choose");
  const choices = await list.frame.call("choices", { id: list.identity.id });
  if (words.length > 1 && choices.native && !choices.multiple) {
    throw new TabwireError(
      "usage",
      `${nameElement(list.identity)} takes one option.`,
      "Give one value; quote a label that has spaces.",
    );
  }
  if (choices.native) return [await chooseNative(work, list, choices, words)];
  return inTurn(words, (word) => chooseCustom(work, list, word));
}

function chooseNative(work: Work, list: Ready, choices: Choices, words: string[]): Promise<Step> {
  const { frame, identity: { id } } = list;
  const name = nameElement(list.identity);
  const wanted = [...new Set(words.map((word) => match(name, choices, word)))];
  const holds = (options: Option[]): string => options.map(({ value }) => value).sort().join("\n");
  const chosen = ({ options }: Choices): Option[] => options.filter(({ selected }) => selected);
  const labels = (options: Option[]): string => options.map(({ label }) => quote(label, 80)).join(", ");
  return perform(work, () => ({
    summary: `selected ${labels(wanted)} in ${name}`,
    target: list,
    weigh: () => weighControl(list, "select", { option: wanted.map(({ label }) => label).join(", ") }),
    async send() {
      if (chosen(choices).length > 0 && holds(chosen(choices)) === holds(wanted)) return;
      await takeFocus(list);
      const key = await frame.call("approachOptions", { id, options: wanted.map((option) => option.id) });
      if (key) await pressChord(frame, [keyFor(key)]);
    },
    async verify() {
      const now = chosen(await frame.call("choices", { id }));
      if (holds(now) !== holds(wanted)) throw notKept(name, `; it has ${labels(now) || "none"}`);
      return undefined;
    },
  }));
}

/** As a person does it: open the list unless it shows its options, then click one. */
async function chooseCustom(work: Work, list: Found, word: string): Promise<Step> {
  const { frame, identity: { id, role } } = list;
  const name = nameElement(list.identity);
  let choices = await frame.call("choices", { id });
  if (!choices.open) {
    if (role !== "combobox" && !choices.opens) {
      throw new TabwireError(
        "not_actionable",
        `${name} is not a list of options; nothing was sent.`,
        "Click it, then click the option.",
      );
    }
    await click(work, refFor(work, list));
    for await (const _ of work.deadline.attempts(READY_MS)) {
      if ((choices = await frame.call("choices", { id })).options.length > 0) break;
    }
  }
  const option = match(name, choices, word);
  const summary = `selected ${quote(option.label, 80)} in ${name}`;
  if (option.selected && role === "listbox") return { summary, notes: [], pending: [] };
  const ref = refFor(work, { frame, identity: await frame.call("identify", { id: option.id }) });
  const verify = async (): Promise<undefined> => {
    if (!await frame.call("showsChoice", { id, option: option.id, label: option.label })) throw notKept(name, "");
  };
  return { ...await click(work, ref, { verify }), summary };
}
