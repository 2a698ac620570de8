// Masking and site matching.

import assert from "node:assert/strict";
import fc from "fast-check";
import { ruleFor } from "../../src/access/grants.ts";
import { Masker } from "../../src/access/mask.ts";
import { isSecretName } from "../../src/access/secret_names.ts";

const SEEDED = { seed: 2, numRuns: 300 };
const secret = fc.stringMatching(/^[A-Za-z0-9]{8,30}$/).map((text) => `s3${text}cr3t${"0".repeat(16)}`);

Deno.test("a secret is masked in every carrier, and masking twice changes nothing", () => {
  const carriers = [
    (text) => `https://a.example/cb?page=2&access_token=${text}#top`,
    (text) => `https://a.example/cb#code=${text}`,
    (text) => `https://ada:${text}@a.example/`,
    (text) => `password=${text}&next=1`,
    (text) => `{"clientSecret": "${text}"}`,
    (text) => `Bearer ${text}`,
    (text) => `https://a.example/in?next=${encodeURIComponent(`/cb?a=1&token=${text}`)}`,
    (text) => JSON.stringify({ body: JSON.stringify({ a: "b", api_key: text }) }),
    (text) => `user ada, password: ${text}, tries: 3`,
    (text) => `{ name: 'ada', secret: '${text}' }`,
    (text) => `Cookie: theme=dark; id=${text}`,
    (text) => `Content-Disposition: form-data; name="otp"\r\n\r\n${text}\r\n--`,
    (text) => `-----BEGIN RSA PRIVATE KEY-----\n${text}\n-----END`,
    (text) => `ghp_${text}0000`,
  ];
  fc.assert(
    fc.property(secret, fc.constantFrom(...carriers), (text, carry) => {
      const masked = new Masker().text(carry(text));
      assert.ok(!masked.includes(text), masked);
      assert.equal(new Masker().text(masked), masked);
    }),
    SEEDED,
  );
});

Deno.test("what was typed as a secret is masked as text, as JSON and in a URL", () => {
  fc.assert(
    fc.property(fc.string({ unit: "grapheme", minLength: 3 }), (tail) => {
      const masker = new Masker();
      const typed = `Pw&"${tail}`;
      masker.learn(typed);
      for (const spelling of [typed, JSON.stringify(typed), `${new URLSearchParams({ q: typed })}`]) {
        assert.ok(!masker.text(spelling).includes("Pw"));
      }
    }),
    SEEDED,
  );
});

Deno.test("cards are masked; order numbers, prices, dates and ids are not", () => {
  const masker = new Masker();
  for (const card of ["4242424242424242", "5555 5555 5555 4444", "3782-822463-10005"]) {
    assert.equal(masker.text(`Card ${card}.`), "Card [masked].");
  }
  const plain = [
    "4242424242424241",
    "1798900000000",
    "¥48,000",
    "Password: required",
    'order=A-1001 id: 42 {"sku": "K-9"}',
    "2027-01-02",
    "550e8400-e29b-41d4-a716-446655440000",
    "/items?code=AB12&key=price&tokens=3",
  ];
  for (const text of plain) assert.equal(masker.text(text), text);
  for (const name of ["New password", "x-api-key", "csrfToken", "Confirm password *", "セキュリティコード"]) {
    assert.ok(isSecretName(name), name);
  }
  for (const name of ["Password hint", "Token name", "Postal code", "Shipping", "Passenger"]) {
    assert.ok(!isSecretName(name), name);
  }
});

Deno.test("sites match by origin or subdomain, never by prefix", () => {
  const allow = {
    "https://shop.example": "act",
    "https://*.corp.example": "read",
    "https://admin.corp.example": "full",
  };
  const grants = {
    "https://SHOP.example:443/cart": "act",
    "https://wiki.eu.corp.example/": "read",
    "https://admin.corp.example/": "full",
  };
  for (const [url, grant] of Object.entries(grants)) assert.equal(ruleFor(allow, url), grant);
  const strangers = [
    "https://shop.example.evil.example",
    "https://shop.example@evil.example",
    "http://shop.example",
    "https://shop.example:8443",
    "https://corp.example",
    "https://evilcorp.example",
    "blob:https://shop.example/1",
  ];
  for (const url of strangers) assert.equal(ruleFor(allow, url), undefined, url);
});
