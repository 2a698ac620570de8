// Asks the person: on the extension's page, or else at a real terminal. No command and no tool can answer.

import { GRANTS } from "../access/grants.ts";
import type { Answer, Question } from "../access/questions.ts";
import { abortable, type Deadline } from "../base/deadline.ts";
import { quote, squeeze } from "../base/text.ts";
import type { Route } from "../routes/route.ts";
import type { Session } from "./session.ts";

export const PERSON_MS = 5 * 60_000;

export interface Terminal {
  notice(text: string): void;
  /** Resolves to null unless a person is at the caller's terminal. */
  ask(text: string, signal: AbortSignal): Promise<string | null>;
}

export class Person {
  constructor(
    private readonly route: Route,
    private readonly session: Session,
    private readonly terminal: Terminal,
    private readonly deadline: Deadline,
    private readonly patienceMs = PERSON_MS,
  ) {}

  /** The command's own clock stops meanwhile, and the question dies with the command. */
  async ask(question: Question): Promise<Answer | "unanswered" | "unreachable"> {
    const patience = AbortSignal.timeout(this.patienceMs);
    try {
      return await this.deadline.paused(() => this.put(question, AbortSignal.any([this.deadline.signal, patience])));
    } catch (error) {
      if (patience.aborted) return "unanswered";
      throw error;
    }
  }

  /** For a caller that keeps the time itself. */
  async put(asked: Question, signal: AbortSignal): Promise<Answer | "unanswered" | "unreachable"> {
    const { route, session, terminal } = this;
    const question = session.masker.data(asked);
    if (route.ask) {
      terminal.notice(`Waiting for the person to ${topicOf(question)} in the browser's tabwire window…`);
      return await abortable(route.ask(question, session.name, signal), signal) ?? "unanswered";
    }
    const { text, answers } = forTerminal(question);
    const line = await terminal.ask(text, signal);
    return line === null ? "unreachable" : answers.get(line.trim().toLowerCase()) ?? "unanswered";
  }
}

function topicOf(question: Question): string {
  if (question.kind === "site") return `grant ${question.site}`;
  if (question.kind === "step") return `approve ${quote(question.control, 80)}`;
  return question.kind === "handoff" ? "press Done" : "allow the recording";
}

function forTerminal(question: Question): { text: string; answers: Map<string, Answer> } {
  const offer = (lines: string[], choices: Record<string, Answer>): ReturnType<typeof forTerminal> => ({
    text: `${lines.map(squeeze).join("\n")}\nType ${Object.keys(choices).join(", ")}: `,
    answers: new Map(Object.entries(choices).flatMap(([word, answer]) => [[word, answer], [word[0], answer]] as const)),
  });
  switch (question.kind) {
    case "site":
      return offer([`Let tabwire use ${question.site} with your login?`], {
        ...Object.fromEntries(GRANTS.map((grant) => [grant, grant])),
        deny: "deny",
      });
    case "step":
      return offer([
        `Approve this on ${question.site}? ${question.how}: ${quote(question.control)} ${question.place}`,
        ...question.fields.map(([name, value]) => `- ${name}: ${quote(value)}`),
      ], { yes: "yes", session: "session", no: "deny" });
    case "record":
      return offer([`Record what you do by hand on ${question.site}?`], { yes: "yes", no: "deny" });
    case "handoff":
      return {
        text: `${squeeze(question.message)}\nPress Enter when you are done, or type no: `,
        answers: new Map([["", "yes"], ["done", "yes"], ["n", "deny"], ["no", "deny"]]),
      };
  }
}
