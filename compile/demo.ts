// `npm start`: the billing job of the fixture app in a throw-away browser, with each command and its output.
// An argument names another executable than dist/tabwire, which makes this the smoke test of a release.

import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { serveFixtures } from "../fixtures/server.ts";
import { ACCOUNT } from "../fixtures/shop.ts";

const executable = resolve(process.argv[2] ?? "dist/tabwire");
const home = mkdtempSync(join(tmpdir(), "tabwire-demo-"));
const fixtures = await serveFixtures();
let seen = "";

async function tabwire(args: string[], secret?: string): Promise<void> {
  console.log(`\n$ tabwire ${args.map((word) => word.includes(" ") ? `"${word}"` : word).join(" ")}`);
  const running = promisify(execFile)(executable, args, { env: { ...process.env, TABWIRE_HOME: home } });
  running.child.stdin!.end(secret);
  const { stdout } = await running;
  seen = stdout + seen;
  console.log(stdout.trimEnd());
}

/** Picks a ref out of the latest output that has it, as an agent would. */
function ref(element: string): string {
  return /ref=(e\d+)/.exec(seen.split("\n").find((line) => line.includes(`- ${element} [`))!)![1];
}

try {
  console.log("A throw-away browser has no login, so this run signs in first. In your own browser, you do that part.");
  await tabwire(["--launch", "chromium", "open", `${fixtures.origin}/billing`]);
  await tabwire(["fill", ref('textbox "Email"'), ACCOUNT.email]);
  await tabwire(["fill", ref('textbox "Password"'), "--stdin"], ACCOUNT.password);
  await tabwire(["click", ref('button "Sign in"')]);
  await tabwire(["fill", ref('textbox "One-time code"'), "--stdin"], fixtures.shop.code);
  await tabwire(["press", "Enter"]);
  await tabwire(["click", ref('link "Billing"')]);
  await tabwire(["fill", ref('textbox "Company"'), "Example Trading", ref('textbox "Phone"'), "090-1234-5678"]);
  await tabwire(["click", ref('button "Save"')]);
  await tabwire(["expect", "text", "Saved"]);
  console.log(`\nThe server received: ${JSON.stringify(fixtures.shop.saved)}`);
} catch (error) {
  console.error((error as { stderr?: string }).stderr || String(error));
  process.exitCode = 1;
} finally {
  await tabwire(["hub", "stop"]);
  await fixtures.close();
  rmSync(home, { recursive: true, force: true });
}
console.log("\nTo use your own browser, run: dist/tabwire setup");
