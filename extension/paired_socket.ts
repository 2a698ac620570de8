// Dials the port of `tabwire listen`: once with a code, and from then on with the secret that came of it.

import { FramedStream } from "../src/base/framing.ts";
import { greetHub, WrongKey } from "../src/link/handshake.ts";
import { derivePairing, type Pairing, signerFor, UNKNOWN_PAIRING } from "../src/link/pairing.ts";
import { randomHex, type Signer } from "../src/link/signer.ts";
import { t } from "./words.ts";

export type KeptPairing = Pairing & { version: 1; port: number };

/** Only traffic keeps the service worker alive, and it is stopped after 30 seconds. */
const KEEP_ALIVE_MS = 20_000;
const OPEN_MS = 15_000;

export async function readPairing(): Promise<KeptPairing | undefined> {
  const { pairing } = await chrome.storage.local.get<{ pairing?: KeptPairing }>("pairing");
  return pairing?.version === 1 ? pairing : undefined;
}

export function onPairingChange(listener: () => void): void {
  chrome.storage.local.onChanged.addListener((changes) => void ("pairing" in changes && listener()));
}

export function unpair(): Promise<void> {
  return chrome.storage.local.remove("pairing");
}

/** `refusal` is the message for a hub that does not know the secret, or no longer. */
async function dial(port: number, path: string, signer: Signer, refusal: string): Promise<FramedStream> {
  const socket = new WebSocket(`ws://127.0.0.1:${port}${path}`);
  socket.binaryType = "arraybuffer";
  const stream = new FramedStream({
    write: (bytes) => socket.send(bytes as Uint8Array<ArrayBuffer>),
    end: () => socket.close(),
  });
  const keepAlive = setInterval(
    () => socket.readyState === socket.OPEN && socket.send(new Uint8Array()),
    KEEP_ALIVE_MS,
  );
  const patience = setTimeout(() => socket.close(), OPEN_MS);
  let unknown = false;
  socket.onmessage = ({ data }) => stream.receive(new Uint8Array(data));
  await new Promise((resolve) => {
    socket.onopen = resolve;
    socket.onclose = ({ code }) => {
      clearInterval(keepAlive);
      unknown = code === UNKNOWN_PAIRING;
      resolve(stream.close());
    };
  });
  clearTimeout(patience);
  try {
    await greetHub(stream, signer, "browser");
    return stream;
  } catch (error) {
    const silence = t(`tabwire does not answer on port ${port}.`, `ポート ${port} で tabwire が応答しません。`);
    throw new Error(unknown || error instanceof WrongKey ? refusal : silence);
  }
}

export function dialPaired({ port, id, secret }: KeptPairing): Promise<FramedStream> {
  const refusal = t(
    `The program on port ${port} does not know this browser. Unpair it, or pair it again.`,
    `ポート ${port} のプログラムはこのブラウザーを知りません。ペアリングを解除するか、やり直してください。`,
  );
  return dial(port, `/link/${id}`, signerFor(secret, port), refusal);
}

export async function pair(port: number, code: string): Promise<void> {
  const [salt, signer] = [randomHex(), signerFor(code, port)];
  const refusal = t(
    "That code is wrong or used up. “tabwire listen” gives a new one.",
    "コードが違うか、使用済みです。「tabwire listen」で新しいコードを出せます。",
  );
  const stream = await dial(port, `/pair/${salt}`, signer, refusal);
  await new Promise((resolve, reject) => {
    stream.onMessage = resolve;
    stream.onClose = () => reject(new Error(refusal));
  });
  stream.close();
  const pairing: KeptPairing = { version: 1, port, ...await derivePairing(signer, salt) };
  await chrome.storage.local.set({ pairing });
}
