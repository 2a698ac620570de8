// Reaches a port on Windows' loopback from a WSL that has a loopback of its own. PowerShell dials it, and copies bytes
// between that connection and its standard streams, so no port is opened on either side.

import { Buffer } from "node:buffer";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { dirname, join } from "node:path";
import { ignore, messageOf, TabwireError } from "../base/errors.ts";
import { shorten, squeeze } from "../base/text.ts";
import { type Environment, POWERSHELL, Windows } from "../host/windows.ts";

/** Plain data, since the keeper gets it too. */
export interface Relay {
  powershell: string;
  env: Environment;
}

export function relayThrough(windows: Windows): Relay {
  return { powershell: windows.program(POWERSHELL), env: windows.env };
}

/** For Windows PowerShell 5.1. It has no double quote, which would not survive the way there. */
function script({ hostname, port }: URL): string {
  return [
    "$ErrorActionPreference = 'Stop'",
    `$address = [Net.IPAddress]::${hostname === "[::1]" ? "IPv6Loopback" : "Loopback"}`,
    "$client = [Net.Sockets.TcpClient]::new($address.AddressFamily)",
    "$client.NoDelay = $true",
    `$client.Connect($address, ${Number(port)})`,
    "$stream = $client.GetStream()",
    "$up = [Console]::OpenStandardInput().CopyToAsync($stream)",
    "$down = $stream.CopyToAsync([Console]::OpenStandardOutput())",
    "[void][Threading.Tasks.Task]::WaitAny(@($up, $down))",
    "[Environment]::Exit(0)",
  ].join("; ");
}

/**
 * HTTP and WebSocket clients take a socket's path but no stream, so `use` gets a user-only socket that is good for one
 * connection. That connection may outlive `use`; PowerShell ends with it.
 */
export async function throughRelay<T>(url: URL, relay: Relay, use: (socketPath: string) => Promise<T>): Promise<T> {
  const { powershell, env } = relay;
  // Not TMPDIR, which may be on a Windows drive, where there are no sockets.
  const folder = mkdtempSync("/tmp/tabwire-relay-");
  const path = join(folder, "socket");
  const complaint: Uint8Array[] = [];
  let failed = false;
  const server = createServer((socket) => {
    const args = ["-NoProfile", "-NonInteractive", "-InputFormat", "None", "-Command", script(url)];
    const child = spawn(powershell, args, { cwd: dirname(powershell), env });
    child.stderr.on("data", (bytes) => complaint.push(bytes));
    socket.on("error", ignore).on("close", () => child.stdin.end()).pipe(child.stdin.on("error", ignore));
    child.stdout.pipe(socket, { end: false });
    once(child, "close").catch((error) => (complaint.push(Buffer.from(messageOf(error))), [1])).then(([status]) => {
      failed = status !== 0;
      socket.end();
    });
  });
  try {
    await once(server.listen(path), "listening");
    return await use(path);
  } catch (error) {
    if (!failed) throw error;
    const words = shorten(squeeze(Windows.beyondWsl(env)?.decode(Buffer.concat(complaint)) ?? ""), 200);
    throw new TabwireError(
      "no_browser",
      `PowerShell on Windows could not connect to ${url.host}: ${words}`,
      "If a policy restricts PowerShell, use the extension (`tabwire setup`) or WSL's mirrored networking.",
    );
  } finally {
    server.close();
    rmSync(folder, { recursive: true, force: true });
  }
}
