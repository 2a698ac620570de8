// A run as a test in one of three languages.

import { readFileSync } from "node:fs";
import { messageOf, TabwireError } from "../base/errors.ts";
import { quote } from "../base/text.ts";
import { planTest } from "./export_plan.ts";
import { toPlaywright } from "./export_playwright.ts";
import { toTabwire } from "./export_tabwire.ts";
import { toWebdriverio } from "./export_webdriverio.ts";
import type { Run } from "./run.ts";

/** `login.from` is the hook's path as the test sees it. */
export function exportRun(
  run: Run,
  format: "webdriverio" | "playwright" | "tabwire",
  baseUrl?: string,
  login?: { path: string; from: string },
): { script: string; variables: string[]; leftOut: string[] } {
  const plan = planTest(run, baseUrl);
  const hook = login && readHook(login.path, format === "tabwire");
  const script = format === "tabwire"
    ? toTabwire(plan, hook)
    : (format === "playwright" ? toPlaywright : toWebdriverio)(plan, login?.from);
  const leftOut = plan.steps.filter(({ action }) => action === "left out").map(({ text }) => text);
  return { script, variables: plan.variables, leftOut };
}

function readHook(path: string, isScript: boolean): string {
  const refuse = (cause: string): TabwireError =>
    new TabwireError(
      "usage",
      `Cannot use ${quote(path)} to log in: ${cause}.`,
      isScript ? "Give a UTF-8 file of tabwire command lines." : "Give a module whose default export signs in.",
    );
  if (isScript === /\.[cm]?[jt]s$/i.test(path)) throw refuse(`it is ${isScript ? "" : "not "}JavaScript`);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(path)).replaceAll("\r\n", "\n");
  } catch (error) {
    throw refuse(messageOf(error).replace(/\.$/, ""));
  }
}
