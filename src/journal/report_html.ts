// A report as one HTML page that loads nothing and runs nothing. Every value is escaped unless it is markup already.

import { count, printable } from "../base/text.ts";
import type { Report, Row } from "./report.ts";
import STYLE from "./report.css" with { type: "text" };
import type { Failure } from "./run.ts";
import { describeFailure, describeStep, FAILURE_TYPES, outcomesOf } from "./text.ts";

class Markup {
  constructor(readonly source: string) {}
}

type Part = Markup | string | number | false | undefined | Part[];

function render(part: Part): string {
  if (Array.isArray(part)) return part.map(render).join("");
  if (part instanceof Markup) return part.source;
  return part === false || part === undefined
    ? ""
    : printable(String(part)).replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);
}

/** Not named `html`, which the formatter would take as leave to reflow it. */
function markup(strings: TemplateStringsArray, ...parts: Part[]): Markup {
  return new Markup(strings.reduce((source, string, index) => source + render(parts[index - 1]) + string));
}

function evidence(failure: Failure): Markup {
  const links = failure.steps.slice(0, 8).map((number, index) =>
    markup`${index > 0 && ", "}<a href="#step-${number}">${number}</a>`
  );
  return markup`<tr><td><span class="tag">${FAILURE_TYPES[failure.type]}</span><td><code>${
    describeFailure(failure)
  }</code>
<td class="number">${failure.count}<td class="number">${links.length > 0 ? links : "none"}${
    failure.steps.length > 8 && ", …"
  }\n`;
}

function row({ step, failures, notes, pictures }: Row, start: string): Markup {
  const seconds = step && Math.max(0, Math.round((Date.parse(step.at) - Date.parse(start)) / 1000));
  const state = step?.error || failures.length > 0 ? "bad" : step?.action.startsWith("expect") ? "good" : "";
  return markup`<li id="step-${step?.number ?? 0}" class="${state}"><span class="mark">${
    step?.number ?? "·"
  }</span><div>
${
    step &&
    markup`<p class="did"><span>${describeStep(step)}</span><small>${
      step.by === "person" ? "by hand" : "by command"
    } · ${Math.floor(seconds! / 60)}:${String(seconds! % 60).padStart(2, "0")}</small></p>`
  }
${step && outcomesOf(step).map((line) => markup`<p class="quiet">${line}</p>`)}
${
    failures.map((one) =>
      markup`<p><span class="tag">${FAILURE_TYPES[one.type]}</span> <code>${describeFailure(one)}</code></p>`
    )
  }
${notes.map((note) => markup`<p class="note">${note}</p>`)}
${pictures.map((source) => markup`<img alt="Screenshot after step ${step?.number ?? 0}" src="${source}">`)}</div>\n`;
}

export function toHtml({ name, verdict, reason, next, facts, rows, run }: Report): string {
  const advice = next.split("`").map((part, index) => index % 2 ? markup`<code>${part}</code>` : part);
  const total = run.failures.reduce((sum, { count }) => sum + count, 0);
  return markup`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>${verdict.toUpperCase()}: ${name}</title>
<style>${new Markup(STYLE)}</style>
<main class="${verdict}">
<header><p class="quiet">tabwire test report</p><h1><span class="verdict">${verdict}</span> ${name}</h1><p>${reason}</p>
<dl>${facts.map(([label, value]) => markup`<dt>${label}<dd>${value}`)}</dl></header>
<section class="next"><h2>What to do next</h2><p>${advice}</p></section>
${
    total > 0 &&
    markup`<section><h2>Evidence <small>${count(run.failures.length, "failure")}, ${total} in all</small></h2>
<table><thead><tr><th>Kind<th>What<th class="number">Times<th class="number">Step<tbody>
${run.failures.map(evidence)}</table></section>`
  }
<section><h2>Steps <small>${run.steps.length}</small></h2><ol>${rows.map((one) => row(one, run.start))}</ol></section>
<footer><h2>Not captured</h2><ul>${run.notCaptured.map((line) => markup`<li>${line}`)}</ul></footer>
</main>
`.source;
}
