// Hides secrets in everything that leaves the hub. Values of secret fields never leave the page at all.

import { TabwireError } from "../base/errors.ts";
import { isSecretName } from "./secret_names.ts";

export const MASK = "[masked]";

/** Shorter values would match ordinary text. */
const MIN_KNOWN_SECRET_CHARS = 6;
const MAX_KNOWN_SECRETS = 100;

const URL_PASSWORD = /(:\/\/[^\s/:@]{0,256}:)[^\s/@]{1,256}(?=@)/g;
const URL_PARAMETER = /(^|[?&#;])([\w.%[\]-]{1,64})=([^\s&#?"'<>\\)]+)/g;
const JSON_FIELD = /("([\w.-]{1,64})"\s{0,4}:\s{0,4}")(?:[^"\\]|\\.){1,4096}(?=")/g;
const BEARER = /\b(Bearer )(?=[\w.~+/-]{0,64}\d)[\w.~+/-]{16,}=*/g;
const TOKEN =
  /(?<![\w-])(?:eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*|[sr]k_(?:live|test)_\w{16,}|sk-[\w-]{24,}|gh[opsur]_\w{30,}|github_pat_\w{30,}|glpat-[\w-]{20,}|xox[abprs]-[\w-]{16,}|A[KS]IA[A-Z0-9]{16}\b|AIza[\w-]{35})/g;
const CARD = /(?<![\w.-])(?:4\d|5[1-5]|2[2-7]|3[4-7]|6[025])\d\d(?:[ -]?\d){11,12}(?![\w]|[.-]\d)/g;

/** For commands that print a bare value, where a masked one would be a wrong one. */
export function maskedValue(): TabwireError {
  return new TabwireError(
    "masked",
    "The value is, or holds, a secret.",
    "Pass --reveal, which needs the Full grant, or use `tabwire read` for masked text.",
  );
}

export class Masker {
  #known = new Set<string>();

  /** What was typed into a secret field stays hidden wherever the page repeats it. */
  learn(secret: string): void {
    if (secret.length < MIN_KNOWN_SECRET_CHARS) return;
    const spellings = [
      secret,
      JSON.stringify(secret).slice(1, -1),
      new URLSearchParams({ s: secret }).toString().slice(2),
    ];
    for (const spelling of spellings) this.#known.add(spelling);
    for (const old of [...this.#known].slice(0, -MAX_KNOWN_SECRETS)) this.#known.delete(old);
  }

  text(text: string): string {
    for (const secret of this.#known) text = text.replaceAll(secret, MASK);
    return text
      .replace(URL_PASSWORD, `$1${MASK}`)
      .replace(
        URL_PARAMETER,
        (all, lead, name, value) => isSecretParameter(name, value) ? `${lead}${name}=${MASK}` : all,
      )
      .replace(JSON_FIELD, (all, start, name) => isSecretName(name) ? start + MASK : all)
      .replace(BEARER, `$1${MASK}`)
      .replace(TOKEN, MASK)
      .replace(CARD, (digits) => passesLuhn(digits) ? MASK : digits);
  }

  /** Masks every string inside JSON data. */
  data<T>(value: T): T {
    if (typeof value === "string") return this.text(value) as T;
    if (Array.isArray(value)) return value.map((item) => this.data(item)) as T;
    if (typeof value !== "object" || value === null) return value;
    return Object.fromEntries(
      Object.entries(value).map((
        [key, item],
      ) => [key, item && typeof item === "string" && isSecretName(key) ? MASK : this.data(item)]),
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
