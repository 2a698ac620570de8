// A report as Markdown. Whatever came from a page or a person is escaped, so that it makes no link, image or markup.

import { printable, squeeze } from "../base/text.ts";
import type { Report, Row } from "./report.ts";
import { describeFailure, describeStep, FAILURE_TYPES, failureLine, outcomesOf } from "./text.ts";

function text(plain: string): string {
  return printable(squeeze(plain)).replace(/[\\`*_[\]<>#|~&!$@]|:(?=\/\/)|(?<=www)\.|^[-+=]|(?<=^\d+)[.)]/gi, "\\$&");
}

function rowLines({ step, failures, notes, pictures }: Row): string[] {
  const details = [
    ...step ? outcomesOf(step).map(text) : [],
    ...failures.map((failure) => `**${FAILURE_TYPES[failure.type]}:** ${text(describeFailure(failure))}`),
    ...notes.map((note) => `**note:** ${text(note)}`),
    ...pictures.map((name) => `![Screenshot](${encodeURIComponent(name).replace(/[()]/g, "\\$&")})`),
  ];
  if (!step) return [...details.map((line) => `- ${line}`), ""];
  const number = `${step.number}. `;
  return [number + text(describeStep(step)), ...details.map((line) => `${" ".repeat(number.length)}- ${line}`)];
}

export function toMarkdown({ name, verdict, reason, next, facts, rows, run }: Report): string {
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? [`## ${title}`, "", ...lines, ""] : [];
  // The odd parts are tabwire's own commands.
  const advice = next.split(/`(tabwire [\w -]+)`/).map((part, index) => index % 2 ? ` \`${part}\` ` : text(part));
  return [
    `# ${text(name)}`,
    "",
    `**${verdict.toUpperCase()}.** ${text(reason)}`,
    "",
    ...facts.map(([label, value]) => `- **${label}:** ${text(value)}`),
    "",
    ...section("What to do next", [advice.join("").trim()]),
    ...section("Evidence", run.failures.map((failure) => `- ${text(failureLine(failure))}`)),
    ...section("Steps", rows.flatMap(rowLines)),
    ...section("Not captured", run.notCaptured.map((line) => `- ${text(line)}`)),
  ].join("\n");
}
