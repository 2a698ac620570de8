// One debugging session, in the shape that the mapper expects.

import { BidiMapper } from "chromium-bidi";
import type { CdpMethod, CdpParams, CdpResult, CdpSend } from "./cdp.ts";

export class CdpSession extends BidiMapper.EventEmitter<Record<string, unknown>> {
  #held?: (() => void)[];

  /**
   * A target that is already running reports its frames' realms as soon as it is set up. The mapper drops those
   * of frames that it does not know yet, so `running` holds all set-up back until it has read the frame tree.
   */
  constructor(readonly sessionId: string | undefined, private readonly send: CdpSend, running: boolean) {
    super();
    if (running) this.#held = [];
  }

  sendCommand<M extends CdpMethod>(method: M, params?: CdpParams<M>): Promise<CdpResult<M>> {
    const held = this.#held;
    if (!held || method === "Page.enable") return this.send(method, params);
    if (method !== "Page.getFrameTree") {
      return new Promise((resolve) => held.push(() => resolve(this.send(method, params))));
    }
    // A new task, so that the mapper's own handler of the tree runs first.
    const release = (): unknown =>
      setTimeout(() => {
        this.#held = undefined;
        for (const send of held) send();
      });
    return this.send(method, params).finally(release);
  }

  isCloseError(): boolean {
    return false;
  }
}
