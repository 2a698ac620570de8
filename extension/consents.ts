// Asks the person for a site, in a window that does not take their keyboard.

import { type Grant, siteOf } from "../src/access/grants.ts";
import { abortable } from "../src/base/deadline.ts";
import { ignore, TabwireError } from "../src/base/errors.ts";
import type { Access } from "./access.ts";
import type { Question } from "./messages.ts";

interface Pending extends Question {
  windowId?: number;
  answer(grant?: Grant): void;
}

export class Consents {
  #pending = new Map<string, Pending>();

  constructor(private readonly access: Access, private readonly onChange: () => void) {
    chrome.windows.onRemoved.addListener((closed) => {
      for (const pending of this.#pending.values()) if (pending.windowId === closed) pending.answer();
    });
  }

  get questions(): Question[] {
    return [...this.#pending.values()].map(({ id, site, session }) => ({ id, site, session }));
  }

  answer(id: string, grant?: Grant): void {
    this.#pending.get(id)?.answer(grant);
  }

  /** The question dies with the command that asked it. */
  async ask(url: string, session: string, signal: AbortSignal): Promise<void> {
    const site = siteOf(url);
    if (!site) {
      throw new TabwireError(
        "not_granted",
        "Only http and https sites can be granted.",
        "Use --launch chromium for other URLs.",
      );
    }
    const { promise, resolve } = Promise.withResolvers<Grant | undefined>();
    const pending: Pending = { id: crypto.randomUUID(), site, session, answer: resolve };
    this.#pending.set(pending.id, pending);
    this.onChange();
    try {
      const page = `consent.html?id=${pending.id}`;
      pending.windowId =
        (await chrome.windows.create({ url: page, type: "popup", width: 480, height: 500, focused: false }))?.id;
      chrome.windows.update(pending.windowId!, { drawAttention: true }).catch(ignore);
      const grant = await abortable(promise, signal);
      if (!grant) {
        throw new TabwireError(
          "not_granted",
          `The person denied ${site}.`,
          "Go on without that site, or talk to them.",
        );
      }
      this.access.grantSite(site, grant);
    } finally {
      this.#pending.delete(pending.id);
      this.onChange();
      if (pending.windowId !== undefined) chrome.windows.remove(pending.windowId).catch(ignore);
    }
  }
}
