// Keeps what a page's secret fields hold out of pictures and logs.

import { ignore } from "../base/errors.ts";
import { askAll, Frame, steadily } from "./frame.ts";
import type { Work } from "./work.ts";

/** The logs of a page that is stuck must still be readable. */
const PATIENCE_MS = 1000;

/** A page may have logged, sent or returned what its fields and cookies hold, under any name. */
export async function learnSecrets(work: Work): Promise<void> {
  const { session: { masker }, deadline, needs } = work;
  const asking = async (): Promise<void> => {
    const top = await Frame.top(work);
    const [{ answer }] = await askAll(
      top,
      (frame) => frame.call("noteSecrets", { cookies: needs === "full" && frame === top }),
    );
    for (const cookie of answer) masker.learnCookie(cookie);
  };
  await Promise.race([asking(), deadline.sleep(Math.min(PATIENCE_MS, deadline.remaining() / 2))]).catch(ignore);
}

/** A frame that is denied or does not answer is hidden whole. */
export async function withSecretsCovered<T>(work: Work, capture: (top: Frame) => Promise<T>): Promise<T> {
  const frames = await steadily(work, async () => {
    const asked = await askAll(
      await Frame.top(work),
      (frame) => frame.call("coverSecrets", { on: true, reveal: work.reveal }),
    );
    const reached = asked.map(({ frame }) => frame);
    await Promise.all(reached.map((frame) => {
      const ids = [...frame.children].flatMap(([id, child]) => reached.includes(child) ? [] : id);
      return ids.length > 0 ? frame.call("coverFrames", { ids }) : undefined;
    }));
    return reached;
  });
  try {
    const picture = await capture(frames[0]);
    // The covers were on this document; one that came meanwhile has none, and may not be granted.
    await frames[0].call("coverSecrets", { on: false });
    return picture;
  } finally {
    for (const frame of frames) frame.call("coverSecrets", { on: false }).catch(ignore);
  }
}
