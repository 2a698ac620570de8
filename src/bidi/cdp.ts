// Types for the Chrome DevTools Protocol, which only the mapper and a few workarounds speak.

import type { ProtocolMapping } from "devtools-protocol/types/protocol-mapping.js";

export type CdpMethod = keyof ProtocolMapping.Commands;
export type CdpParams<M extends CdpMethod> = ProtocolMapping.Commands[M]["paramsType"][0];
export type CdpResult<M extends CdpMethod> = ProtocolMapping.Commands[M]["returnType"];

export type CdpSend = <M extends CdpMethod>(
  method: M,
  params?: CdpParams<M>,
  sessionId?: string,
) => Promise<CdpResult<M>>;

export type CdpEvent = {
  [M in keyof ProtocolMapping.Events]: { method: M; params: ProtocolMapping.Events[M][0]; sessionId?: string };
}[keyof ProtocolMapping.Events];

/** The mapper tells errors apart by `code` and `message`. */
export function cdpError(error: { code?: number; message: string }): Error {
  return Object.assign(new Error(error.message), { code: error.code });
}
