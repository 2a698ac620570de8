// The one file that asks which runtime it is on.

import { type ByteSink, FramedStream } from "../base/framing.ts";

interface BunSocket {
  write(bytes: Uint8Array): number;
  end(): void;
}

declare const Bun: {
  main: string;
  gc(synchronous: boolean): void;
  shrink(): void;
  connect(options: { unix: string; socket: object }): Promise<BunSocket>;
} | undefined;

/** The command line that starts this same program again. */
export function selfCommand(): string[] {
  if (typeof Bun !== "undefined") {
    return /\$bunfs|~BUN/.test(Bun.main) ? [process.execPath] : [process.execPath, Bun.main];
  }
  if (typeof Deno === "undefined") return [process.execPath, process.argv[1]];
  return Deno.build.standalone ? [process.execPath] : [process.execPath, "run", "-A", Deno.mainModule];
}

/** Bun keeps what a burst of work took until it is asked to give it back. */
export function releaseMemory(): void {
  if (typeof Bun === "undefined") return;
  Bun.gc(true);
  Bun.shrink();
}

/** Bun's own sockets start about 5 ms sooner than `node:net`, which is half of a small command. */
export async function connectSocket(path: string): Promise<FramedStream> {
  if (typeof Bun === "undefined") return (await import("./node_streams.ts")).connectNodeSocket(path);
  const backlog: Uint8Array[] = [];
  const flush = (): void => {
    while (backlog.length > 0) {
      const written = Math.max(0, socket.write(backlog[0]));
      if (written < backlog[0].length) {
        backlog[0] = backlog[0].subarray(written);
        return;
      }
      backlog.shift();
    }
  };
  const sink: ByteSink = {
    write(bytes) {
      if (backlog.push(bytes) === 1) flush();
    },
    end: () => socket.end(),
  };
  const stream = new FramedStream(sink);
  const socket = await Bun.connect({
    unix: path,
    socket: {
      data: (_: BunSocket, bytes: Uint8Array) => stream.receive(bytes),
      drain: flush,
      close: () => stream.close(),
      error: (_: BunSocket, error: Error) => stream.close(error),
    },
  });
  return stream;
}
