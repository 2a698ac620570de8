// The mutual challenge that opens every link to the hub. Each side signs both fresh nonces, the hub first,
// so a program squatting on the socket sees one random number and a client without the key sees two.

import { type FramedStream, MAX_FRAME_BYTES } from "../base/framing.ts";
import { BUILD } from "../base/build.ts";
import { randomHex, type Signer } from "./signer.ts";

export type Role = "client" | "browser";

const HANDSHAKE_MS = 5000;
const HANDSHAKE_FRAME_BYTES = 1024;

/** Resolves to the hub's build. */
export function greetHub(stream: FramedStream, key: Signer, role: Role): Promise<string> {
  return limited(stream, async () => {
    const nonce = randomHex();
    const challenge = await exchange(stream, { nonce });
    await verify(key, challenge.proof, "hub", nonce, challenge.nonce);
    const welcome = await exchange(stream, { proof: await key.sign("caller", nonce, challenge.nonce), role });
    return welcome.build;
  });
}

/** `serve` takes the stream over before the caller's first message can arrive. */
export function greetCaller(stream: FramedStream, key: Signer, serve: (role: Role) => void): Promise<void> {
  return limited(stream, async () => {
    const hello = await exchange(stream);
    const nonce = randomHex();
    const answer = await exchange(stream, { nonce, proof: await key.sign("hub", hello.nonce, nonce) });
    await verify(key, answer.proof, "caller", hello.nonce, nonce);
    stream.send({ build: BUILD });
    serve(answer.role === "browser" ? "browser" : "client");
  });
}

/** A failed proof ends the link and its nonces, so the comparison's timing teaches nothing. */
async function verify(key: Signer, proof: string, ...parts: string[]): Promise<void> {
  if (proof !== await key.sign(...parts)) throw new WrongKey("it does not hold this home's key");
}

function exchange(stream: FramedStream, message?: object): Promise<Record<string, string>> {
  return new Promise((resolve, reject) => {
    stream.onMessage = (reply) => resolve(Object(reply));
    stream.onClose = (reason) => reject(reason ?? new HungUp("it closed the connection"));
    if (!stream.isOpen) stream.onClose();
    if (message) stream.send(message);
  });
}

export class WrongKey extends Error {}

/** The other side went away without a word, as a hub does while it exits. */
export class HungUp extends Error {}

async function limited<T>(stream: FramedStream, handshake: () => Promise<T>): Promise<T> {
  const timer = setTimeout(() => stream.close(new Error(`it did not answer in ${HANDSHAKE_MS} ms`)), HANDSHAKE_MS);
  stream.maxFrameBytes = HANDSHAKE_FRAME_BYTES;
  try {
    const result = await handshake();
    stream.maxFrameBytes = MAX_FRAME_BYTES;
    return result;
  } catch (error) {
    stream.close();
    throw error;
  } finally {
    clearTimeout(timer);
  }
}
