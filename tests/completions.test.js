// Completion in the real shells. zsh and fish must be installed. PowerShell is tested where `pwsh` is on the path.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { PATH } from "./support/shell.js";
import { World, worldTest } from "./support/world.js";

/** What is typed before Tab, and the one word that it completes to. */
const CASES = [
  ["snaps", "snapshot"],
  ["--session x get tit", "title"],
  ["snapshot --inter", "--interactive"],
  ["open --launch fi", "firefox"],
  ["mcp config vs", "vscode"],
  ["run bill", "billing.tabwire"],
];

/** Presses Tab in an interactive shell on a terminal, then runs the line as an `echo`. */
const typing = (shell, setUp) =>
  `zmodload zsh/zpty; zpty shell ${shell}
zpty -w shell '${setUp}; echo READY$?'; zpty -r shell seen '*READY0*'
for line in "$@"; do
  zpty -w shell "tabwire $line"$'\\t\\C-aecho GOT$? \\C-e END$?'
  zpty -r shell seen '*GOT0*END0*'; print -r -- \${\${seen##*GOT0}%%END0*}
done
zpty -d shell`;

const SHELLS = {
  bash: ["zsh", "-fc", typing("bash --norc", "source <(tabwire completions bash)"), "-"],
  zsh: [
    "zsh",
    "-fc",
    typing("zsh -f", "bindkey -e; autoload compinit; compinit -uD; source <(tabwire completions zsh)"),
    "-",
  ],
  fish: ["fish", "-Nc", 'tabwire completions fish | source; for line in $argv; complete -C "tabwire $line"; end', "--"],
  pwsh: ["pwsh", "-NoProfile", "-File", "complete.ps1"],
};

const POWERSHELL = `tabwire completions powershell | Out-String | Invoke-Expression
foreach ($line in $args) { (TabExpansion2 "tabwire $line" "tabwire $line".Length).CompletionMatches.ListItemText }`;

for (const [shell, [program, ...args]] of Object.entries(SHELLS)) {
  const ignore = shell === "pwsh" && spawnSync("sh", ["-c", "command -v pwsh"]).status !== 0;
  Deno.test(`${shell} completes commands, flags, choices and files`, { ignore }, async () => {
    const world = await World.create();
    try {
      writeFileSync(join(world.folder, "billing.tabwire"), "");
      writeFileSync(join(world.folder, "complete.ps1"), POWERSHELL);
      const env = { PATH, TERM: "xterm", POWERSHELL_TELEMETRY_OPTOUT: "1", POWERSHELL_UPDATECHECK: "Off" };
      const output = await world.ok("30", program, ...args, ...CASES.map(([typed]) => typed), {
        program: "timeout",
        env,
      });
      assert.deepEqual(output.split("\n").map((line) => line.trim().split(" ").at(-1)), CASES.map(([, word]) => word));
    } finally {
      await world.close();
    }
  });
}

worldTest("with no command, a terminal gets short help and an empty pipe nothing", async (world) => {
  const shown = await world.ok("-qec", "tabwire", "/dev/null", { program: "script", env: { PATH } });
  assert.match(shown, /Examples:[^]*`tabwire --help` lists every command/);
  assert.ok(shown.split("\n").length < 15);
  assert.equal(await world.ok({ stdin: "" }), "");
});
