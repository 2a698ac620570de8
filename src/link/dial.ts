// Reaches a hub that is already running.

import { ignore, messageOf, TabwireError } from "../base/errors.ts";
import type { FramedStream } from "../base/framing.ts";
import type { Home } from "../host/home.ts";
import { connectSocket } from "../host/runtime.ts";
import { greetHub, HungUp, type Role } from "./handshake.ts";
import { Key } from "./key.ts";

export interface HubLink {
  stream: FramedStream;
  build: string;
}

/** Resolves to nothing when nobody listens. */
export async function dialHub(home: Home, role: Role): Promise<HubLink | undefined> {
  const key = Key.read(home);
  if (!key) return undefined;
  const path = home.socket(await key.homeId(home));
  const stream = await connectSocket(path).catch(ignore);
  if (!stream) return undefined;
  try {
    return { stream, build: await greetHub(stream, key, role) };
  } catch (error) {
    if (error instanceof HungUp) return undefined;
    throw new TabwireError(
      "hub_failed",
      `The program listening on ${path} is not a working hub: ${messageOf(error)}.`,
      "End that program or delete the socket, then try again.",
    );
  }
}
