// Puts questions to the person, in a window that does not take their keyboard.

import type { Answer, Question } from "../src/access/questions.ts";
import { abortable } from "../src/base/deadline.ts";
import { ignore } from "../src/base/errors.ts";

export type OpenQuestion = Question & { id: string; session: string };

interface Pending {
  question: OpenQuestion;
  windowId?: number;
  answer(answer?: Answer): void;
}

export class Consents {
  #pending = new Map<string, Pending>();

  constructor(private readonly onChange: () => void) {
    chrome.windows.onRemoved.addListener((closed) => {
      for (const pending of this.#pending.values()) if (pending.windowId === closed) pending.answer();
    });
  }

  get questions(): OpenQuestion[] {
    return [...this.#pending.values()].map(({ question }) => question);
  }

  answer(id: string, answer?: Answer): void {
    this.#pending.get(id)?.answer(answer);
  }

  /** The question dies with the command that asked it. Resolves to nothing when the person closes it. */
  async ask(question: Question, session: string, signal: AbortSignal): Promise<Answer | undefined> {
    const { promise, resolve } = Promise.withResolvers<Answer | undefined>();
    const id = crypto.randomUUID();
    const pending: Pending = { question: { ...question, id, session }, answer: resolve };
    this.#pending.set(id, pending);
    this.onChange();
    try {
      const size = { width: 480, height: question.kind === "site" || question.kind === "step" ? 580 : 420 };
      const url = `consent.html?id=${id}`;
      pending.windowId = (await chrome.windows.create({ url, type: "popup", ...size, focused: false }))?.id;
      chrome.windows.update(pending.windowId!, { drawAttention: true }).catch(ignore);
      return await abortable(promise, signal);
    } finally {
      this.#pending.delete(id);
      this.onChange();
      if (pending.windowId !== undefined) chrome.windows.remove(pending.windowId).catch(ignore);
    }
  }
}
