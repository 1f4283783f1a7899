// Keeps known secrets out of text that a person, a model or a log will get.

/** Hiding anything shorter would garble the text. */
const SHORTEST = 4;
const MARK = "[secret]";

/** The text without the secrets: as they are, inside JSON or a URL, or line by line. */
export function hide(text: string, secrets: readonly string[]): string {
  const forms = secrets
    .flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1), inUrl(secret), ...secret.split(/\r?\n/)])
    .filter((form) => form.length >= SHORTEST)
    .sort((a, b) => b.length - a.length)
    .map((form) => form.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return forms.length === 0 ? text : text.replace(new RegExp(forms.join("|"), "g"), MARK);
}

/** Where the end of a growing text may be the start of a secret, and so must not be shown yet. */
export function safeLength(text: string, secrets: readonly string[]): number {
  return text.length - Math.max(0, ...secrets.map((secret) => overlap(text, secret)));
}

/** For a text of which only the end was kept, so that it may begin in the middle of a secret. */
export function hideCutStart(text: string, secrets: readonly string[]): string {
  for (const secret of secrets) {
    for (let start = 1; start <= secret.length - SHORTEST; start++) {
      if (text.startsWith(secret.slice(start))) return MARK + text.slice(secret.length - start);
    }
  }
  return text;
}

function inUrl(secret: string): string {
  return new URLSearchParams({ "": secret }).toString().slice(1).replaceAll("+", "%20");
}

/** The length of the longest end of `text` that `secret` starts with. */
function overlap(text: string, secret: string): number {
  let length = Math.min(text.length, secret.length);
  while (length > 0 && !text.endsWith(secret.slice(0, length))) length--;
  return length;
}
