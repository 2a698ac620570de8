// One connection to the hub for a front that runs many commands. It is made when first needed, and again if it is lost.

import { TabwireError } from "../base/errors.ts";
import { Peer } from "../base/rpc.ts";
import type { Home } from "../host/home.ts";
import { type ClientApi, type HubApi, hubLost, type Outcome } from "../link/protocol.ts";
import type { Call } from "./call.ts";
import { currentHub } from "./local.ts";
import { write } from "./stdio.ts";
import { askAtTerminal } from "./terminal.ts";

interface Settings {
  /** Absent where standard input carries the commands themselves. */
  stdin?: () => Promise<string>;
  ownSession?: boolean;
}

export class HubConnection {
  #hub?: Promise<Peer<ClientApi, HubApi>>;
  #origin = { cwd: process.cwd(), env: { ...process.env } };
  #listeners = new Map<number | undefined, (text: string) => void>();
  #nextTag = 1;

  constructor(private readonly home: Home, private readonly settings: Settings = {}) {}

  async run(
    { command, args, options, given }: Call,
    signal?: AbortSignal,
    onNotice = (text: string): void => void write(2, `${text}\n`),
  ): Promise<Outcome> {
    if ("front" in command) throw notNested(command.name);
    if ("runLocally" in command) {
      const data = await command.runLocally(this.home, args, given);
      return { data, text: options.json ? undefined : command.render(data) };
    }
    const hub = await (this.#hub ??= this.#connect());
    const tag = this.#nextTag++;
    this.#listeners.set(tag, onNotice);
    const { ownSession = false } = this.settings;
    return hub.call("call", { ...this.#origin, name: command.name, args, options, tag, ownSession }, signal)
      .finally(() => this.#listeners.delete(tag));
  }

  async #connect(): Promise<Peer<ClientApi, HubApi>> {
    const forget = (): void => this.#hub = undefined;
    const { stream } = await currentHub(this.home).catch((error) => {
      forget();
      throw error;
    });
    const hub = new Peer<ClientApi, HubApi>(stream, {
      stdin: this.settings.stdin ?? noStdin,
      ask: ({ text }, signal) => this.settings.stdin ? askAtTerminal(text, signal) : null,
      notice: ({ text, tag }) => this.#listeners.get(tag)?.(text),
    }, hubLost);
    hub.closed.then(forget);
    return hub;
  }
}

export function notNested(name: string): TabwireError {
  return new TabwireError("usage", `${name} cannot be one step among others.`, "Run it by itself.");
}

function noStdin(): never {
  throw new TabwireError(
    "usage",
    "Standard input holds the commands, so it cannot hold the text too.",
    "Give the text in the command; in a script, as a $VARIABLE.",
  );
}
