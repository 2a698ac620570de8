// Where tabwire keeps its state.

import { homedir } from "node:os";
import { join, resolve } from "node:path";

/** A socket's path may have 104 bytes on macOS and 108 on Linux. */
const MAX_SOCKET_PATH_BYTES = 100;

export class Home {
  readonly dir: string = resolve(process.env.TABWIRE_HOME || join(homedir(), ".tabwire"));
  readonly key = join(this.dir, "key");
  readonly config = join(this.dir, "config.json");
  readonly log = join(this.dir, "hub.log");
  readonly lock = join(this.dir, "hub.lock");
  readonly sessions = join(this.dir, "sessions");
  readonly extension = join(this.dir, "extension");
  readonly host = join(this.dir, "host");
  readonly screenshots = join(this.dir, "screenshots");
  readonly journals = join(this.dir, "journals");
  readonly revoked = join(this.dir, "revoked.json");
  /** Throw-away profiles and their downloads. Each new hub empties it. */
  readonly scratch = join(this.dir, "launched");

  /** `id` stands for this home where its path cannot. */
  socket(id: string): string {
    if (process.platform === "win32") return `\\\\.\\pipe\\tabwire-${id}`;
    const inHome = join(this.dir, "hub.sock");
    // Not TMPDIR: a browser starts the native host with another environment than the shell's.
    return new TextEncoder().encode(inHome).length <= MAX_SOCKET_PATH_BYTES ? inHome : `/tmp/tabwire-${id}.sock`;
  }
}
