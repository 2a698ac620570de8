// The part of the popup in which the person enters the code that `tabwire listen` prints.

import { messageOf } from "../src/base/errors.ts";
import { DEFAULT_PORT, parseCode } from "../src/link/pairing.ts";
import { button, h } from "./elements.ts";
import { onPairingChange, pair, readPairing, unpair } from "./paired_socket.ts";
import { t } from "./words.ts";

function pairingForm(): HTMLElement {
  const code = h("input", { name: "code", required: true, spellcheck: false, autocomplete: "off" });
  const port = h("input", { name: "port", type: "number", required: true, min: "1024", max: "65535" });
  port.valueAsNumber = DEFAULT_PORT;
  const outcome = h("p", { role: "alert", className: "bad" });
  const submit = async (): Promise<void> => {
    const parsed = parseCode(code.value);
    outcome.textContent = parsed ? "" : t("A code has 16 letters and digits.", "コードは英数字 16 文字です。");
    if (parsed) await pair(port.valueAsNumber, parsed).catch((error) => outcome.textContent = messageOf(error));
  };
  return h(
    "form",
    { onsubmit: () => (void submit(), false) },
    h("label", {}, t("Code from “tabwire listen”", "「tabwire listen」が表示したコード"), code),
    h(
      "div",
      { className: "row" },
      h("label", { className: "check" }, t("Port", "ポート"), port),
      h("button", { className: "primary" }, t("Pair this browser", "ペアリングする")),
    ),
    outcome,
  );
}

export function pairingPanel(): HTMLElement {
  const body = h("div", {});
  const draw = async (): Promise<void> => {
    const { port } = await readPairing() ?? {};
    body.replaceChildren(
      port === undefined ? pairingForm() : h(
        "p",
        { className: "row" },
        t(`Paired on port ${port}.`, `ポート ${port} でペアリング済みです。`),
        button(t("Unpair", "解除"), unpair),
      ),
    );
  };
  onPairingChange(draw);
  void draw();
  return h("details", {}, h("summary", {}, t("Pair by code", "コードでペアリング")), body);
}
