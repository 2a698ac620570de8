// Which labels, field names and parameter names announce a secret.

const WORDS = [
  "pass ?(word|wd|code|phrase)",
  "pwd|pin|otp|totp|cvv|cvc|csc|jwt|secret|(?<!(page|next|continuation|cursor) )token|bearer|csrf|xsrf|signature|authorization|cookie|credentials?",
  "(api|access|private|secret) ?key",
  "(one time|verification|security|authentication|auth|recovery|backup|2fa|mfa) ?code",
  "(card|cc) ?(number|num|no)",
  "x auth|session ?(id|key)|[a-z]*sessid|jsessionid",
];

/** The word must end the name: "New password" holds one, "Password hint" and "Token name" do not. */
const ENGLISH = new RegExp(
  `(^| )(${WORDS.join("|")})( (confirm\\w*|again|repeat|value|input|field|required|optional|\\d))*$`,
);
const JAPANESE = /パスワード|暗証番号|(認証|確認|セキュリティ|ワンタイム)コード|カード番号|秘密鍵|トークン|APIキー/;

export function isSecretName(name: string): boolean {
  if (name.length > 80) return false;
  const words = name.replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase().replace(/[^a-z0-9]+/g, " ").trim();
  return ENGLISH.test(words) || JAPANESE.test(name);
}
