// Framed messages over Node streams.

import { once } from "node:events";
import { connect } from "node:net";
import type { Readable, Writable } from "node:stream";
import { FramedStream } from "../base/framing.ts";

export function frameStreams(input: Readable, output: Writable): FramedStream {
  const stream = new FramedStream({
    write: (bytes) => output.write(bytes),
    end: () => output.end(() => input.destroy()),
  });
  input.on("data", (bytes) => stream.receive(bytes));
  for (const event of ["end", "close"]) input.on(event, () => stream.close());
  for (const side of [input, output]) side.on("error", (error: Error) => stream.close(error));
  return stream;
}

export async function connectNodeSocket(path: string): Promise<FramedStream> {
  const socket = connect(path);
  await once(socket, "connect");
  return frameStreams(socket, socket);
}
