// What a report says, whatever its format, and the files that it takes.

import { Buffer } from "node:buffer";
import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Home } from "../host/home.ts";
import { toHtml } from "./report_html.ts";
import { toMarkdown } from "./report_markdown.ts";
import type { Failure, Run, Step } from "./run.ts";
import { describeEnvironment } from "./text.ts";
import { judge, type Judgement } from "./verdict.ts";

export interface Row {
  /** Absent on what came before the first step. */
  step?: Step;
  failures: Failure[];
  notes: string[];
  /** Each is a data: URL, or the name of a file next to the report. */
  pictures: string[];
}

export interface Report extends Judgement {
  name: string;
  facts: [string, string][];
  rows: Row[];
  run: Run;
}

/** `own` holds what the tester says instead. The files' contents come back in base64. */
export function makeReport(
  home: Home,
  run: Run,
  own: { name?: string; verdict?: Judgement["verdict"]; next?: string },
  format: "html" | "markdown",
  path: string,
): { files: Map<string, string>; verdict: Judgement["verdict"] } {
  const files = new Map<string, string>();
  const place = (file: string): string[] => {
    const source = join(home.journals, run.id, file);
    if (!existsSync(source)) return [];
    const base64 = readFileSync(source, "base64");
    if (format === "html") return [`data:image/${file.split(".")[1]};base64,${base64}`];
    const name = `${basename(path).replace(/\.\w+$/, "")}-${file}`;
    files.set(join(dirname(path), name), base64);
    return [name];
  };
  const rows = [undefined, ...run.steps].map((step, number): Row => ({
    step,
    failures: run.failures.filter(({ steps }) => steps.includes(number)),
    notes: run.notes.filter((note) => note.step === number).map(({ text }) => text),
    pictures: run.pictures.filter((picture) => picture.step === number).flatMap(({ file }) => place(file)),
  }));
  const found = judge(run);
  const verdict = own.verdict ?? found.verdict;
  const report: Report = {
    name: own.name ?? run.title,
    verdict,
    reason: verdict === found.verdict
      ? found.reason
      : `So says the tester. The evidence says ${found.verdict}. ${found.reason}`,
    next: own.next ?? (verdict === found.verdict ? found.next : "Ask the tester."),
    facts: [
      ["URL", run.url ?? "none"],
      ["When", `${run.start.slice(0, 19).replace("T", " ")} UTC`],
      ["Environment", describeEnvironment(run)],
      ["Journal", `${run.id} (${run.status})`],
    ],
    rows: rows.filter(({ step, notes, pictures }) => step || notes.length + pictures.length > 0),
    run,
  };
  files.set(path, Buffer.from((format === "html" ? toHtml : toMarkdown)(report)).toString("base64"));
  return { files, verdict };
}
