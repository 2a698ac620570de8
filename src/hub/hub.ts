// What the hub does for those who have passed the handshake.

import { Peer } from "../base/rpc.ts";
import type { Transport } from "../base/transport.ts";
import { Sessions } from "../browser/sessions.ts";
import { serveCommandLine } from "../cli/serve.ts";
import type { Home } from "../host/home.ts";
import type { Role } from "../link/handshake.ts";
import type { ClientApi, HubApi } from "../link/protocol.ts";
import { Browsers } from "../routes/browsers.ts";

export class Hub {
  #browsers: Browsers;
  #sessions: Sessions;
  #running = 0;
  #lastUse = Date.now();

  constructor(home: Home, private readonly exit: () => Promise<never>) {
    this.#browsers = new Browsers(home);
    this.#sessions = new Sessions(home, this.#browsers);
  }

  serve(role: Role, transport: Transport): void {
    if (role === "browser") return this.#browsers.accept(transport);
    const client: Peer<HubApi, ClientApi> = new Peer<HubApi, ClientApi>(transport, {
      cli: ({ argv, cwd, env }, signal) =>
        this.#counted(serveCommandLine(argv, this.#sessions, {
          cwd,
          env,
          signal,
          stdin: () => client.call("stdin", null, signal),
          notice: (text) => client.notify("notice", { text }),
        })),
      stop: ({ force }) => {
        const stopping = force || (this.#running === 0 && !this.#browsers.hasLaunched());
        if (stopping) setTimeout(this.exit);
        return { stopping };
      },
    }, () => new Error("The client went away."));
  }

  idleMs(): number {
    if (this.#running > 0 || this.#browsers.any()) this.#lastUse = Date.now();
    return Date.now() - this.#lastUse;
  }

  close(): Promise<void> {
    return this.#browsers.close();
  }

  async #counted<T>(work: Promise<T>): Promise<T> {
    this.#running++;
    try {
      return await work;
    } finally {
      this.#running--;
      this.#lastUse = Date.now();
    }
  }
}
