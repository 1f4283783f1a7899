import type { AgentOutput } from "../contract/agent.ts";
import { hide, hideCutStart } from "../shared/hide.ts";
import type { Attempt } from "./attempt.ts";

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
