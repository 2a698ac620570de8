// Which controls the person is asked about, on model-labelled controls of real apps.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { consequenceOf } from "../../src/access/consequences.ts";

const CONTROLS = readFileSync(new URL("../../fixtures/controls/labelled.jsonl", import.meta.url), "utf8").trim()
  .split("\n").map((line) => JSON.parse(line));

const asks = ({ role = "button", name, ...rest }) =>
  consequenceOf({ role, names: [name], leads: role === "link", ...rest }) !== undefined;

for (const language of ["English", "Japanese"]) {
  Deno.test(`95% of the consequential ${language} controls are asked about, and under 5% of the rest`, () => {
    const controls = CONTROLS.filter(({ name, dialog }) =>
      /[ぁ-ヿ一-鿿]/.test(name + dialog) === (language === "Japanese")
    );
    const [caught, needless] = [true, false].map((label) => {
      const group = controls.filter(({ consequential }) => consequential === label);
      console.log(`${group.filter(asks).length} of ${group.length}`);
      return group.filter(asks).length / group.length;
    });
    assert.ok(controls.length >= 200 && caught >= 0.95 && needless < 0.05);
  });
}

Deno.test("an order is told from a list, a state and a way out, whatever its case or width", () => {
  const orders = [
    "Buy now",
    "PAY ¥4,800",
    "Ｄｅｌｅｔｅ",
    "Yes, delete it",
    "Save & send",
    "Place your order",
    "注文を確定する",
    "削除…",
  ];
  const others = [
    "Sent",
    "Deleted items",
    "Payment methods",
    "Order history",
    "Add to cart",
    "Don't delete",
    "送信済み",
    "削除しない",
  ];
  assert.deepEqual([...orders, ...others].filter((name) => asks({ name })), orders);
  assert.deepEqual(["Terminate now", "Go", "Cancel"].map((name) => asks({ name, red: true })), [true, true, false]);
});
