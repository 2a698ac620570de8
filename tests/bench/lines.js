// A tabwire process that stays open and answers JSON lines.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

export function openLines({ program: [program], env }) {
  const child = spawn(program, [], { env, stdio: ["pipe", "pipe", "inherit"] });
  const answers = createInterface({ input: child.stdout })
    [Symbol.asyncIterator]();
  return {
    async send(action, args) {
      child.stdin.write(`${JSON.stringify({ action, args })}\n`);
      const { value } = await answers.next();
      assert.ok(JSON.parse(value).success, value);
      return value;
    },
    [Symbol.dispose]: () => child.stdin.end(),
  };
}
