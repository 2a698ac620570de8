// Judges what a field holds against what was entered.

/** `tail`: an editor draws only the end of a long text, and that end is right. */
export type Outcome = "exact" | "tail" | "reformatted" | "rejected";

const MIN_LINE_PX = 12;
const MAX_LINE_PX = 30;

/** What is left when a mask's punctuation, case and width are taken away. */
function essence(text: string): string {
  return text.normalize("NFKC").toLowerCase().replace(/[\s\p{P}\p{Sc}\p{Sm}\p{Sk}]/gu, "");
}

function amount(text: string): number | undefined {
  const digits = text.normalize("NFKC").replace(/[\p{Sc}\s%]|,(?=\d{3})/gu, "");
  return /^[-+]?\d+(\.\d+)?$/.test(digits) ? Number(digits) : undefined;
}

/** Editors turn spaces into no-break spaces and lines into paragraphs. */
function asParagraphs(text: string): string {
  return text.replaceAll("\u00a0", " ").split(/\r?\n/).map((line) => line.trimEnd()).filter(Boolean).join("\n");
}

export function compareRichText(entered: string, held: string, heightPx: number): Outcome {
  const [sent, kept] = [asParagraphs(entered), asParagraphs(held)];
  if (sent === kept) return "exact";
  // An editor that draws only some lines still keeps room for all of them.
  const roomForAll = heightPx >= sent.split("\n").length * MIN_LINE_PX &&
    kept.split("\n").length * MAX_LINE_PX < heightPx;
  return kept !== "" && sent.endsWith(`\n${kept}`) && roomForAll ? "tail" : compareText(entered, held);
}

export function compareText(entered: string, held: string): Outcome {
  if (entered === held) return "exact";
  const [wanted, got] = [amount(entered), amount(held)];
  // "1.5" and "15", or "-5" and "5", have the same digits and are other amounts.
  if (wanted !== undefined && (got !== undefined || /^-|\./.test(entered))) {
    return wanted === got ? "reformatted" : "rejected";
  }
  const [sent, kept] = [essence(entered), essence(held)];
  // A phone mask may put its country code in front.
  const prefixed = /^\+\d/.test(held) && sent.length >= 6 && kept.endsWith(sent) && kept.length - sent.length <= 3;
  if (/^\d+$/.test(sent)) return sent === kept || prefixed ? "reformatted" : "rejected";
  // In words, as in an address or in code, punctuation has a meaning.
  const words = (text: string): string => text.normalize("NFKC").toLowerCase().replace(/\s/g, "");
  return words(entered) === words(held) || words(entered) === words(held).replaceAll("-", "")
    ? "reformatted"
    : "rejected";
}
