// The official MCP client on the compiled server.

import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { EXECUTABLE } from "./world.js";

/** The server runs in a project folder, with no session named. `mode` is the client's protocol negotiation. */
export async function connectMcp(world, flags = [], { mode = { pin: "2026-07-28" }, launch, cwd } = {}) {
  const project = join(world.folder, "project");
  mkdirSync(project, { recursive: true });
  const { TABWIRE_SESSION: _, ...env } = world.env;
  const transport = new StdioClientTransport({
    command: EXECUTABLE,
    args: ["mcp", ...flags],
    env,
    cwd: cwd ?? project,
    ...launch,
  });
  const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
  await client.connect(transport);
  const call = (name, args = {}, options) => client.callTool({ name, arguments: args }, options);
  return {
    client,
    project,
    pid: transport.pid,
    call,
    tools: async () => (await client.listTools()).tools,
    async ok(name, args) {
      const { content, isError } = await call(name, args);
      assert.ok(!isError, content[0].text);
      return content[0].text;
    },
    async fails(pattern, name, args) {
      const { content, isError } = await call(name, args);
      assert.ok(isError, content[0].text);
      assert.match(content[0].text, pattern);
    },
    [Symbol.asyncDispose]: () => client.close(),
  };
}
