// The hub process: takes the lock, listens on the user's socket, and exits when it has nothing to hold.

import { once } from "node:events";
import { existsSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { Masker } from "../access/mask.ts";
import { ignore, messageOf } from "../base/errors.ts";
import { Home } from "../host/home.ts";
import { frameStreams } from "../host/node_streams.ts";
import { dialHub } from "../link/dial.ts";
import { greetCaller } from "../link/handshake.ts";
import { Key } from "../link/key.ts";
import { takeLock } from "./lock.ts";

const IDLE_EXIT_MS = 30_000;

function log(text: string): void {
  console.error(`${new Date().toISOString()} ${new Masker().text(text)}`);
}

export async function runHub(): Promise<void> {
  const home = new Home();
  const key = Key.ensure(home);
  const id = await key.homeId(home);
  // The lock does not reach across network namespaces or two paths to one home; the socket does.
  if (!await takeLock(home, id) || await dialHub(home, "client").catch(ignore)) process.exit(0);

  // The mapper leaves promises unhandled when a frame goes away, and no one request may end the hub.
  process.on("unhandledRejection", ignore);
  process.on("uncaughtException", (error) => log(`internal error: ${error.stack}`));

  const { Hub } = await import("./hub.ts");
  const path = home.socket(id);
  let stopping: Promise<never> | undefined;
  const stop = (): Promise<never> =>
    stopping ??= (async () => {
      server.close();
      await hub.close();
      return process.exit(0);
    })();
  const hub = new Hub(home, stop);
  const server = createServer((socket) => {
    const stream = frameStreams(socket, socket);
    greetCaller(stream, key, (role) => hub.serve(role, stream))
      .catch((error) => log(`refused a connection: ${messageOf(error)}`));
  });

  if (process.platform !== "win32") rmSync(path, { force: true });
  rmSync(home.scratch, { recursive: true, force: true, maxRetries: 5 });
  await hub.start().catch((error) => log(`cannot listen: ${messageOf(error)}`));
  // The socket is never, even briefly, open to others. Files that users ask for keep their usual mode.
  const umask = process.umask(0o177);
  await once(server.listen(path), "listening");
  process.umask(umask);

  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, stop);
  setInterval(() => {
    const unreachable = !existsSync(home.key) || (process.platform !== "win32" && !existsSync(path));
    if (unreachable || hub.idleMs() > IDLE_EXIT_MS) void stop();
  }, 2000);
}
