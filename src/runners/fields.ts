import type { RunRequest } from "../contract/run.ts";
import type { Agent } from "../registry/agent.ts";

const RESERVED = new Set(["text", "files", "output_dir", "run_id", "sender", "state", "bridge"]);
const MAX_FAULTS_SHOWN = 5;

/** The caller's fields, without those that the contract names. */
export function furtherFields({ fields = {} }: RunRequest): Record<string, unknown> {
  return Object.fromEntries(Object.entries(fields).filter(([name]) => !RESERVED.has(name)));
}

/** A `text` field stands in for the request's text, but never for the answer to a question. */
export function textOf({ text, fields, state }: RunRequest): string {
  return state === undefined && typeof fields?.text === "string" ? fields.text : text;
}

/** What is wrong with the caller's fields. It repeats no value, since one may be a password. */
export function faultInFields(agent: Agent, request: RunRequest): string | undefined {
  const text = request.fields?.text;
  if (text !== undefined && typeof text !== "string") return "text: expected string";
  return agent.input
    ?.safeParse(furtherFields(request))
    .error?.issues.slice(0, MAX_FAULTS_SHOWN)
    .map(({ path, message }) => [path.join("."), message.replace(/^Invalid input: /, "")].filter(Boolean).join(": "))
    .join("; ");
}
