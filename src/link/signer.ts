// Proofs that one holds a secret. The extension uses this too, so it takes web APIs only.

export function randomHex(): string {
  return hex(crypto.getRandomValues(new Uint8Array(32)));
}

function hex(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export class Signer {
  #secret: Promise<CryptoKey>;

  constructor(secret: Uint8Array<ArrayBuffer>) {
    this.#secret = crypto.subtle.importKey("raw", secret, { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  }

  async sign(...parts: string[]): Promise<string> {
    const text = new TextEncoder().encode(parts.join("\n"));
    return hex(new Uint8Array(await crypto.subtle.sign("HMAC", await this.#secret, text)));
  }
}
