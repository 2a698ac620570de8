// The opt-in loopback WebSocket that a paired extension dials, where the browser cannot start a native host.

import { once } from "node:events";
import { createServer, type IncomingMessage, type Server } from "node:http";
import type { Duplex } from "node:stream";
import { type WebSocket, WebSocketServer } from "ws";
import { ignore } from "../base/errors.ts";
import { FramedStream } from "../base/framing.ts";
import type { Transport } from "../base/transport.ts";
import type { Home } from "../host/home.ts";
import { type Listening, readListening, saveListening } from "../host/listening.ts";
import { EXTENSION_ID } from "../host/native_hosts.ts";
import { greetCaller } from "../link/handshake.ts";
import { CODE_ATTEMPTS, CODE_MINUTES, derivePairing, newCode, signerFor, UNKNOWN_PAIRING } from "../link/pairing.ts";

const REBIND_MS = 2000;
/** The extension splits what it sends into chunks of under 1 MB. */
const MAX_MESSAGE_BYTES = 2 * 1024 * 1024;

export class Listener {
  #state?: Listening;
  #server?: Server;
  #sockets = new Set<WebSocket>();
  #upgrader = new WebSocketServer({ noServer: true, perMessageDeflate: false, maxPayload: MAX_MESSAGE_BYTES });
  #offer?: { code: string; until: number; attempts: number };

  constructor(private readonly home: Home, private readonly accept: (transport: Transport) => void) {}

  get wanted(): boolean {
    return this.#state !== undefined;
  }

  get expectsBrowser(): boolean {
    return Boolean(this.#state?.pairings.length);
  }

  /** Listens as an earlier hub did. A port that is taken is tried again until it is free. */
  async resume(): Promise<void> {
    const state = this.#state = readListening(this.home);
    if (!state) return;
    const server = await this.#bind(state.port).catch(ignore);
    if (this.#state !== state) server?.close();
    else if (server) this.#server = server;
    else setTimeout(() => this.#state === state && this.resume(), REBIND_MS);
  }

  /** Listens from now on, and returns a code that pairs one browser. Pairings hold for one port. */
  async open(port: number): Promise<string> {
    const samePort = port === this.#state?.port;
    if (!samePort || !this.#server) {
      const [server, pairings] = [await this.#bind(port), samePort ? this.#state!.pairings : []];
      this.close();
      this.#server = server;
      saveListening(this.home, this.#state = { port, pairings });
    }
    this.#offer = { code: newCode(), until: Date.now() + CODE_MINUTES * 60_000, attempts: CODE_ATTEMPTS };
    return this.#offer.code;
  }

  /** Also forgets the paired browsers. */
  close(): void {
    this.#server?.close();
    for (const socket of this.#sockets) socket.close();
    saveListening(this.home, this.#state = this.#server = this.#offer = undefined);
  }

  async #bind(port: number): Promise<Server> {
    const server = createServer((_, response) => response.writeHead(403, { connection: "close" }).end());
    server.on("upgrade", (request: IncomingMessage, socket: Duplex, head) => {
      const { host, origin } = request.headers;
      const [, kind, name] = /^\/(pair|link)\/([0-9a-f]{32,64})$/.exec(request.url ?? "") ?? [];
      socket.on("error", ignore);
      // A web page can forge neither header, also not by pointing its own name at 127.0.0.1.
      if (host !== `127.0.0.1:${port}` || origin !== `chrome-extension://${EXTENSION_ID}` || !kind) {
        return void socket.end("HTTP/1.1 403 Forbidden\r\nConnection: close\r\nContent-Length: 0\r\n\r\n");
      }
      this.#upgrader.handleUpgrade(request, socket, head, (webSocket) => {
        const stream = this.#frame(webSocket);
        const greeting = kind === "pair" ? this.#pair(stream, name, port) : this.#link(stream, name, port);
        if (greeting) greeting.catch(ignore);
        else webSocket.close(UNKNOWN_PAIRING);
      });
    });
    await once(server.listen(port, "127.0.0.1"), "listening");
    return server;
  }

  #frame(socket: WebSocket): FramedStream {
    const stream = new FramedStream({ write: (bytes) => socket.send(bytes), end: () => socket.close() });
    this.#sockets.add(socket);
    socket.on("message", (bytes, isBinary) => isBinary ? stream.receive(bytes as Uint8Array) : stream.close());
    socket.on("error", ignore).on("close", () => {
      this.#sockets.delete(socket);
      stream.close();
    });
    return stream;
  }

  #link(stream: FramedStream, id: string, port: number): Promise<void> | undefined {
    const pairing = this.#state?.pairings.find((pairing) => pairing.id === id);
    return pairing && greetCaller(stream, signerFor(pairing.secret, port), () => this.accept(stream));
  }

  /** An attempt counts when it begins: with a wrong code, it is the extension that hangs up. */
  #pair(stream: FramedStream, salt: string, port: number): Promise<void> | undefined {
    const [offer, state] = [this.#offer, this.#state];
    if (!offer || !state || Date.now() > offer.until || offer.attempts-- <= 0) return undefined;
    const code = signerFor(offer.code, port);
    return greetCaller(stream, code, ignore).then(async () => {
      const pairing = await derivePairing(code, salt);
      if (this.#offer !== offer) return stream.close();
      this.#offer = undefined;
      state.pairings.push(pairing);
      saveListening(this.home, state);
      stream.send({ paired: true });
    });
  }
}
