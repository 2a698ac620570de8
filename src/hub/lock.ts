// One hub per home, by a lock that the system releases when its holder dies.

import { once } from "node:events";
import { constants, openSync } from "node:fs";
import { createServer } from "node:net";
import type { Home } from "../host/home.ts";

/** The BSD flag that takes `flock` while opening. Node has no name for it. */
const O_EXLOCK = 0x20;

/** Resolves to false when another process holds the lock. */
export async function takeLock(home: Home, homeId: string): Promise<boolean> {
  try {
    if (process.platform === "darwin") {
      openSync(home.lock, constants.O_CREAT | constants.O_RDWR | constants.O_NONBLOCK | O_EXLOCK, 0o600);
    } else {
      // Abstract sockets and named pipes have one owner and leave no file behind.
      const prefix = process.platform === "win32" ? "\\\\.\\pipe\\" : "\0";
      await once(createServer((socket) => socket.destroy()).listen(`${prefix}tabwire-lock-${homeId}`), "listening");
    }
    return true;
  } catch (error) {
    if (["EADDRINUSE", "EAGAIN"].includes((error as NodeJS.ErrnoException).code ?? "")) return false;
    throw error;
  }
}
