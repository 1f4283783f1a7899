import type { AgentOutput } from "../contract/agent.ts";
import type { Attempt } from "./attempt.ts";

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

/** A failing program often repeats its key by accident. What it gives as its answer is its own choice. */
export function withoutSecrets(attempt: Attempt, secrets: readonly string[]): Attempt {
  if (secrets.length === 0) return attempt;
  const { output, diagnostics = "" } = attempt;
  const shown: AgentOutput =
    output.status === "failed"
      ? { ...output, error: hide(output.error, secrets), detail: hide(output.detail, secrets) }
      : output;
  return { ...attempt, output: shown, diagnostics: hideCutStart(hide(diagnostics, secrets), secrets) };
}

/** Only the end of stderr is kept, so it may begin in the middle of a secret. */
function hideCutStart(text: string, secrets: readonly string[]): string {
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
