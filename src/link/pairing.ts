// What the extension and the hub's listener agree on. The extension dials `/pair/SALT` and proves that it has the code;
// both then derive a lasting secret, with which it dials `/link/ID` from then on. Neither code nor secret travels.

import { Signer } from "./signer.ts";

export const DEFAULT_PORT = 18733;
export const CODE_MINUTES = 10;
export const CODE_ATTEMPTS = 5;

/** The close code for a pairing that the hub does not know, or a code that is no longer open. */
export const UNKNOWN_PAIRING = 4001;

/** Crockford's base 32, which has no letters that look like digits. */
const ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
/** 80 bits, since whoever hears one proof can try codes against it at leisure. */
const CODE_LENGTH = 16;

export interface Pairing {
  id: string;
  secret: string;
}

function grouped(letters: string): string {
  return letters.replace(/.{4}(?=.)/g, "$&-");
}

export function newCode(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(CODE_LENGTH));
  return grouped(Array.from(bytes, (byte) => ALPHABET[byte % ALPHABET.length]).join(""));
}

/** A code as people type it: in any case or width, with or without dashes. Nothing if it cannot be one. */
export function parseCode(typed: string): string | undefined {
  const letters = typed.normalize("NFKC").toUpperCase().replace(/[\s\p{Pd}ー−]/gu, "").replace(/O/g, "0")
    .replace(/[IL]/g, "1");
  return new RegExp(`^[${ALPHABET}]{${CODE_LENGTH}}$`).test(letters) ? grouped(letters) : undefined;
}

/** A proof holds for one port, so that a program on another cannot pass it on. */
export function signerFor(secret: string, port: number): Signer {
  return new Signer(new TextEncoder().encode(`${secret}\n${port}`));
}

export async function derivePairing(code: Signer, salt: string): Promise<Pairing> {
  return { id: (await code.sign("id", salt)).slice(0, 32), secret: await code.sign("secret", salt) };
}
