// Length-prefixed JSON, as native messaging defines it. The hub's socket uses the same frames.

import type { Transport } from "./transport.ts";

const HEADER_BYTES = 4;
export const MAX_FRAME_BYTES = 64 * 1024 * 1024;

/** The writing end of a byte stream. */
export interface ByteSink {
  write(bytes: Uint8Array): void;
  end(): void;
}

export function encodeFrame(message: unknown): Uint8Array {
  const body = new TextEncoder().encode(JSON.stringify(message));
  const frame = new Uint8Array(HEADER_BYTES + body.length);
  new DataView(frame.buffer).setUint32(0, body.length, true);
  frame.set(body, HEADER_BYTES);
  return frame;
}

/** Messages over a byte stream. A malformed frame closes this stream and nothing else. */
export class FramedStream implements Transport {
  onMessage?: (message: unknown) => void;
  onClose?: (reason?: Error) => void;
  maxFrameBytes = MAX_FRAME_BYTES;
  #part = new Uint8Array(HEADER_BYTES);
  #filled = 0;
  #inBody = false;
  #closed = false;

  constructor(private readonly sink: ByteSink) {}

  get isOpen(): boolean {
    return !this.#closed;
  }

  send(message: unknown): void {
    if (!this.#closed) this.sink.write(encodeFrame(message));
  }

  close(reason?: Error): void {
    if (this.#closed) return;
    this.#closed = true;
    this.sink.end();
    this.onClose?.(reason);
  }

  receive(bytes: Uint8Array): void {
    try {
      for (let offset = 0; offset < bytes.length && !this.#closed;) {
        const piece = bytes.subarray(offset, offset + this.#part.length - this.#filled);
        this.#part.set(piece, this.#filled);
        this.#filled += piece.length;
        offset += piece.length;
        if (this.#filled === this.#part.length) this.#finishPart();
      }
    } catch (error) {
      this.close(error as Error);
    }
  }

  #finishPart(): void {
    const part = this.#part;
    const size = this.#inBody ? HEADER_BYTES : new DataView(part.buffer).getUint32(0, true);
    if (size === 0 || size > this.maxFrameBytes) {
      throw new Error(`a frame of ${size} bytes is outside 1 to ${this.maxFrameBytes}`);
    }
    this.#part = new Uint8Array(size);
    this.#filled = 0;
    this.#inBody = !this.#inBody;
    if (!this.#inBody) this.onMessage?.(JSON.parse(new TextDecoder().decode(part)));
  }
}
