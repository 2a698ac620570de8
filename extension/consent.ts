// The consent page: one site, four answers.

import type { Grant } from "../src/access/grants.ts";
import { byId } from "./elements.ts";
import { watchState } from "./messages.ts";

const id = new URLSearchParams(location.search).get("id") ?? "";

const send = watchState(({ questions }) => {
  const question = questions.find((candidate) => candidate.id === id);
  byId("question").hidden = !question;
  byId("over").hidden = Boolean(question);
  byId("site").textContent = question?.site ?? "";
  byId("session").textContent = question?.session ?? "";
});

for (const choice of document.querySelectorAll("button")) {
  choice.onclick = () => send({ type: "answer", id, grant: choice.value as Grant || undefined });
}
