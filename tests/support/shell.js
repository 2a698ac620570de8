// A real shell with the executable on its path.

import assert from "node:assert/strict";
import { dirname } from "node:path";
import { EXECUTABLE } from "./world.js";

export const PATH = `${dirname(EXECUTABLE)}:${process.env.PATH}`;

/** Resolves to stdout and stderr. Every command must succeed. */
export async function bash(world, script) {
  const result = await world.run("-euo", "pipefail", "-c", script, { program: "bash", env: { PATH } });
  assert.equal(result.exit, 0, `${script}\n${result.stdout}${result.stderr}`);
  return result;
}
