// The configuration that makes an MCP client start this very executable, with the options given now.

import { resolve } from "node:path";
import { TabwireError } from "../base/errors.ts";
import { GLOBAL_FIELDS, type Values } from "../cli/call.ts";
import { printSuccess } from "../cli/print.ts";
import type { FrontArgs } from "../commands/fronts.ts";
import type { Home } from "../host/home.ts";
import { selfCommand } from "../host/runtime.ts";
import { wslDistribution } from "../host/wsl.ts";
import type { Printed } from "../link/protocol.ts";

interface Launch {
  command: string;
  args: string[];
  env?: Record<string, string>;
}

const json = (value: unknown): string => JSON.stringify(value, null, 2);

/** Under WSL, editors usually run on Windows and terminal agents inside Linux. */
const CLIENTS = {
  claude: {
    file: ".mcp.json in your project (Claude Code), or claude_desktop_config.json (Claude Desktop)",
    side: "linux",
    write: (tabwire: Launch) => json({ mcpServers: { tabwire } }),
  },
  cursor: {
    file: "~/.cursor/mcp.json",
    side: "windows",
    write: (tabwire: Launch) => json({ mcpServers: { tabwire } }),
  },
  vscode: {
    file: ".vscode/mcp.json in your project",
    side: "windows",
    write: (launch: Launch) => json({ servers: { tabwire: { type: "stdio", ...launch } } }),
  },
  codex: { file: "~/.codex/config.toml", side: "linux", write: toml },
};

/** JSON's strings and lists of strings are TOML's too. */
function toml({ command, args, env }: Launch): string {
  return [
    "[mcp_servers.tabwire]",
    `command = ${JSON.stringify(command)}`,
    `args = ${JSON.stringify(args)}`,
    ...Object.entries(env ?? {}).map(([name, value]) => `env.${name} = ${JSON.stringify(value)}`),
    // Codex gives up after a minute, and a person has five to grant a site.
    "tool_timeout_sec = 330",
  ].join("\n");
}

function optionWords(given: Values): string[] {
  return GLOBAL_FIELDS.filter(({ key }) => key !== "json" && given[key]).flatMap(({ key, flag, kind }) => {
    const value = String(given[key]);
    // The client starts the server in another folder.
    const isPath = key === "profile" || (key === "executablePath" && /[/\\]/.test(value));
    return kind === "boolean" ? `--${flag}` : [`--${flag}`, isPath ? resolve(value) : value];
  });
}

export function printConfig(
  { client, side, tools, journalOnly }: FrontArgs<"mcpConfig">,
  given: Values,
  home: Home,
): Printed {
  const { file, write, side: usualSide } = CLIENTS[client];
  const distribution = wslDistribution();
  if (side && !distribution) {
    throw new TabwireError("usage", "--side is for WSL, and this is not WSL.", "Leave it out.");
  }
  const offer = [...tools ? ["--tools", tools] : [], ...journalOnly ? ["--journal-only"] : []];
  const [command, ...args] = [...selfCommand(), "mcp", ...offer, ...optionWords(given)];
  const env = process.env.TABWIRE_HOME ? { TABWIRE_HOME: home.dir } : undefined;
  // wsl.exe passes no variables on, and with --exec no shell reads the words.
  const launch: Launch = distribution && (side ?? usualSide) === "windows"
    ? {
      command: "wsl.exe",
      args: ["-d", distribution, "--exec", ...env ? ["env", `TABWIRE_HOME=${home.dir}`] : [], command, ...args],
    }
    : { command, args, env };
  const config = write(launch);
  if (given.json) return printSuccess({ ...launch, file, config });
  const where = distribution ? ` It is for a client on the ${side ?? usualSide} side of WSL; --side changes that.` : "";
  return { ...printSuccess(null, config), stderr: `Add this to ${file}.${where}\n` };
}
