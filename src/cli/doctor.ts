// Runs the doctor, makes its repairs when asked, and draws the path.

import { spawnSync } from "node:child_process";
import { EXIT_CODES } from "../base/errors.ts";
import type { Check } from "../doctor/check.ts";
import { examine } from "../doctor/examine.ts";
import type { Home } from "../host/home.ts";
import { selfCommand } from "../host/runtime.ts";
import type { Printed } from "../link/protocol.ts";
import type { Call } from "./call.ts";
import { failureJson, jsonLine, printSuccess } from "./print.ts";

function draw({ id, status, seen, fix, link }: Check): string[] {
  const row = (mark: string, name: string, text: string): string => `${mark.padEnd(8)}${name.padEnd(13)}${text}`;
  return [...link ? [`  |     ${link}`] : [], row(status, id, seen), ...fix ? [row("", "fix:", fix)] : []];
}

export async function runDoctor({ args, options }: Call, home: Home): Promise<Printed> {
  const repairs: string[] = [];
  let checks = await examine(home, options);
  const nextRepair = (): Check | undefined => checks.find(({ repair, fix }) => repair && !repairs.includes(fix!));
  for (let next; args.fix && (next = nextRepair()); checks = await examine(home, options)) {
    const [program, ...words] = [...selfCommand(), ...next.repair!];
    // Whether it helped is for the next examination to say.
    spawnSync(program, words, { stdio: ["ignore", "ignore", "inherit"] });
    repairs.push(next.fix!);
  }

  const broken = checks.find(({ status }) => status === "fail");
  const exit = broken ? EXIT_CODES.failed : 0;
  if (!options.json) {
    const verdict = broken ? `The first broken hop is ${broken.id} (${broken.fault}).` : "The whole path works.";
    const lines = [
      ...repairs.map((fix) => `--fix: ${fix.replace("Run", "ran")}`),
      ...checks.flatMap(draw),
      "",
      verdict,
    ];
    return { ...printSuccess(null, lines.join("\n")), exit };
  }
  const data = {
    checks: checks.map(({ id, status, seen, fix = null, fault = null, link = null }) => ({
      id,
      status,
      seen,
      fix,
      fault,
      link,
    })),
    repairs,
  };
  if (!broken) return printSuccess(data);
  const failure = failureJson({ code: "failed", message: broken.seen, hint: broken.fix! });
  return { stdout: jsonLine({ ...failure, data }), stderr: "", exit };
}
