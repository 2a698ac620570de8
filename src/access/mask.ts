// Hides secrets in everything that leaves the hub.

import { TabwireError } from "../base/errors.ts";
import { isSecretName } from "./secret_names.ts";

export const MASK = "[masked]";

/** Shorter values would match ordinary text. */
const MIN_KNOWN_SECRET_CHARS = 6;
const MAX_KNOWN_SECRETS = 400;

/** In quoted text, a word also starts after an escaped line break. */
function atWordStart({ source, flags }: RegExp): RegExp {
  return new RegExp(String.raw`(?:(?<=\\[nrt])|(?<![\w.-])(?!(?<=\\)[nrt]))${source}`, flags);
}

const URL_PASSWORD = /(:\/\/[^\s/:@]{0,256}:)[^\s/@]{1,256}(?=@)/g;
const URL_PARAMETER = /(^|[?&#;])([\w.%[\]-]{1,64})=([^\s&#?"'<>\\)]+)/g;
/** The same inside another URL's parameter. */
const NESTED_PARAMETER = /(%3F|%26|%23)([\w.-]{1,64})%3D((?:(?!%26|%23)[^\s&#"'<>\\)])+)/gi;
/** `"name": "value"` as JSON has it, as JSON inside JSON has it, and as scripts print it. `"Password:" [ref=e1]` is none. */
const QUOTED_FIELD = atWordStart(
  /(([\w.-]{1,64})(?:\\?["'])?\s{0,4}[:=] {0,4}\[?)(?!\\?["'](?:[ :,;)\]]|\.(?!\S)))(?:(\\")(?:(?!\\")[^\n]){1,4096}|(")(?:[^"\\\n]|\\.){1,4096}|(')[^'\n]{1,4096})/g,
);
/** `name: value` in prose or a log. A plain word is no secret: "Password: required". */
const BARE_FIELD = atWordStart(
  /(([\w.-]{1,64})(?:\\?")?(?: ?: ?|=))((?=[a-z]{0,64}[\d_!@$%*+/=-])[\w!@$%*+/=.~-]{3,4096})/gi,
);
const HEADER_LINE = atWordStart(
  /((?:set-)?cookie: (?=[\w.-]{1,64}=)|(?:proxy-)?authorization: (?=(?:basic|bearer|digest|token) ))[^\n"'\\]+/gi,
);
const FORM_PART = /(; name="([^"\r\n]{1,64})"\r?\n\r?\n)[^\r\n]+/g;
const PRIVATE_KEY = /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----)(?:[\w\s+/=]|\\n){20,}/g;
const BEARER = atWordStart(/(Bearer )(?=[\w.~+/-]{0,64}\d)[\w.~+/-]{16,}=*/g);
const TOKEN = atWordStart(
  /(?:eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*|[sr]k_(?:live|test)_\w{16,}|sk-[\w-]{24,}|gh[opsur]_\w{30,}|github_pat_\w{30,}|glpat-[\w-]{20,}|xox[abprs]-[\w-]{16,}|A[KS]IA[A-Z0-9]{16}\b|AIza[\w-]{35})/g,
);
const CARD = atWordStart(/(?:4\d|5[1-5]|2[2-7]|3[4-7]|6[025])\d\d(?:[ -]?\d){11,12}(?![\w]|[.-]\d)/g);

/** For commands that print a bare value, where a masked one would be a wrong one. */
export function maskedValue(): TabwireError {
  return new TabwireError(
    "masked",
    "The value is, or holds, a secret.",
    "Pass --reveal, which needs the Full grant, or use `tabwire read` for masked text.",
  );
}

export class Masker {
  /** Each spelling of a secret, with what stands in its place. */
  #known = new Map<string, string>();

  /** What a secret field holds stays hidden wherever the page repeats it. */
  learn(secret: string): void {
    if (secret.length < MIN_KNOWN_SECRET_CHARS || this.#known.has(secret)) return;
    const inUrl = new URLSearchParams({ s: secret }).toString().slice(2);
    for (const spelling of [secret, JSON.stringify(secret).slice(1, -1), inUrl, inUrl.replaceAll("+", "%20")]) {
      this.#remember(spelling, MASK);
    }
  }

  /** A cookie's value may also be a user's name or an order's id, so it is hidden only after the cookie's name. */
  learnCookie(pair: string): void {
    if (/^[^=]+=.{8}/.test(pair)) this.#remember(pair, `${pair.split("=")[0]}=${MASK}`);
  }

  #remember(spelling: string, instead: string): void {
    this.#known.set(spelling, instead);
    if (this.#known.size > MAX_KNOWN_SECRETS) this.#known.delete(this.#known.keys().next().value!);
  }

  text(text: string): string {
    // The longest first, since a half-typed secret is known too.
    const found = [...this.#known].filter(([secret]) => text.includes(secret)).sort(([a], [b]) => b.length - a.length);
    for (const [secret, instead] of found) text = text.replaceAll(secret, () => instead);
    const named = (all: string, start: string, name: string): string => isSecretName(name) ? start + MASK : all;
    return text
      .replace(URL_PASSWORD, `$1${MASK}`)
      .replace(
        URL_PARAMETER,
        (all, lead, name, value) => isSecretParameter(name, value) ? `${lead}${name}=${MASK}` : all,
      )
      .replace(
        NESTED_PARAMETER,
        (all, lead, name, value) => isSecretParameter(name, value) ? `${lead}${name}%3D${MASK}` : all,
      )
      .replace(HEADER_LINE, `$1${MASK}`)
      .replace(QUOTED_FIELD, (all, start, name, ...quotes) => {
        const opening = start + (quotes[0] ?? quotes[1] ?? quotes[2]);
        // A harmless field may hold more of them, as JSON in a string does.
        return opening + (isSecretName(name) ? MASK : this.#inner(all.slice(opening.length)));
      })
      .replace(BARE_FIELD, named)
      .replace(FORM_PART, named)
      .replace(PRIVATE_KEY, `$1${MASK}`)
      .replace(BEARER, `$1${MASK}`)
      .replace(TOKEN, MASK)
      .replace(CARD, (digits) => passesLuhn(digits) ? MASK : digits);
  }

  #inner(value: string): string {
    return /["']/.test(value) ? this.text(value) : value;
  }

  /** Masks every string inside JSON data, and whatever a secret name holds. */
  data<T>(value: T, secret = false): T {
    if (typeof value === "string") return (secret && value ? MASK : this.text(value)) as T;
    if (Array.isArray(value)) return value.map((item) => this.data(item, secret)) as T;
    if (typeof value !== "object" || value === null) return secret && typeof value === "number" ? MASK as T : value;
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [key, this.data(item, isSecretName(key))]),
    ) as T;
  }
}

/** `code` and `key` also name product codes and sort keys, which are short. */
function isSecretParameter(name: string, value: string): boolean {
  return isSecretName(name) || (/^(code|key|sig|sid|auth|session|ticket)$/i.test(name) && value.length >= 16);
}

function passesLuhn(card: string): boolean {
  const digits = [...card.replace(/\D/g, "")].reverse().map(Number);
  return digits.reduce((sum, digit, place) => sum + (place % 2 ? digit * 2 - (digit > 4 ? 9 : 0) : digit), 0) % 10 ===
    0;
}
