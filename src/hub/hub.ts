// What the hub does for those who have passed the handshake.

import { ignore } from "../base/errors.ts";
import { Peer } from "../base/rpc.ts";
import type { Transport } from "../base/transport.ts";
import { obeyRecordButton } from "../browser/record_button.ts";
import { Sessions } from "../browser/sessions.ts";
import { serveCall, serveCommandLine } from "../cli/serve.ts";
import type { Caller } from "../commands/command.ts";
import { examineHub, roundTripByName } from "../doctor/in_hub.ts";
import type { Home } from "../host/home.ts";
import { releaseMemory } from "../host/runtime.ts";
import type { Role } from "../link/handshake.ts";
import type { ClientApi, HubApi, Origin, ParsedCall } from "../link/protocol.ts";
import { Browsers } from "../routes/browsers.ts";

/** Longer than an agent mostly thinks between two steps, since the next command starts cold. */
const RELEASE_AFTER_MS = 60_000;

export class Hub {
  #browsers: Browsers;
  #sessions: Sessions;
  #running = 0;
  #lastUse = Date.now();
  #release?: ReturnType<typeof setTimeout>;

  constructor(home: Home, private readonly exit: () => Promise<never>) {
    this.#browsers = new Browsers(home);
    this.#sessions = new Sessions(home, this.#browsers);
    this.#browsers.extensions.onAccept = (route) => obeyRecordButton(this.#sessions, route);
  }

  /** Resolves once the port of `tabwire listen`, if there is one, has been tried. */
  start(): Promise<void> {
    return this.#browsers.extensions.listener.resume();
  }

  serve(role: Role, transport: Transport): void {
    if (role === "browser") return void this.#browsers.extensions.accept(transport);
    const caller = ({ cwd, env }: Origin, signal: AbortSignal, tag?: number): Caller => ({
      cwd,
      env,
      signal,
      stdin: () => client.call("stdin", null, signal),
      ask: (text, asking) => client.call("ask", { text }, asking),
      notice: (text) => client.notify("notice", { text, tag }),
    });
    let owned: ParsedCall | undefined;
    const client: Peer<HubApi, ClientApi> = new Peer<HubApi, ClientApi>(transport, {
      cli: (line, signal) => this.#counted(serveCommandLine(line.argv, this.#sessions, caller(line, signal))),
      call: (call, signal) => {
        if (call.ownSession) owned = call;
        return this.#counted(serveCall(call, this.#sessions, caller(call, signal, call.tag)));
      },
      examine: () => examineHub(this.#browsers),
      roundTrip: ({ browser }, signal) => this.#counted(roundTripByName(this.#sessions, browser, signal)),
      stop: ({ force }) => {
        const stopping = force || (this.#running === 0 && !this.#browsers.hasLaunched());
        if (stopping) setTimeout(this.exit);
        return { stopping };
      },
    }, () => new Error("The client went away."));
    // Done here and not by the client, so that one that is killed leaves no tabs or browser behind.
    client.closed.then(async () => {
      if (!owned) return;
      const close = { name: "close", args: { all: false }, options: { ...owned.options, timeout: undefined } };
      await this.#counted(serveCall(close, this.#sessions, caller(owned, new AbortController().signal)));
      this.#sessions.discard(String(owned.options.session));
    }).catch(ignore);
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
      clearTimeout(this.#release);
      this.#release = setTimeout(releaseMemory, RELEASE_AFTER_MS);
    }
  }
}
