// Asks a hub to exit.

import { Peer } from "../base/rpc.ts";
import type { HubLink } from "./dial.ts";
import { type HubApi, hubLost } from "./protocol.ts";

/** Without `force`, a hub that would lose work refuses. Resolves to whether the hub is gone. */
export async function stopHub({ stream }: HubLink, force: boolean): Promise<boolean> {
  const hub = new Peer<Record<never, never>, HubApi>(stream, {}, hubLost);
  const { stopping } = await hub.call("stop", { force }).catch(() => ({ stopping: true }));
  if (!stopping) hub.close();
  await hub.closed;
  return stopping;
}
