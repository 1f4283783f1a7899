// The keys of agent.yaml for `kind: pipeline`.
import { z } from "zod";
import { name } from "../../config/values.ts";

const MAX_STEPS = 20;
const FIELD_PATH = /^\$(\.[^.[\]\s]+|\[-?\d+\])+$/;

export interface WrittenStep {
  readonly agent: string;
  /** Each value is a constant, or a path into the step's input such as `$.files[0].path`. */
  readonly input: Readonly<Record<string, unknown>>;
}

const value = z
  .unknown()
  .refine(
    (given) => !isFieldPath(given) || FIELD_PATH.test(given),
    "Expected a path of names and numbers, such as $.files[0].path.",
  );

const step = z.preprocess(
  (given) => (typeof given === "string" ? { agent: given } : given),
  z.strictObject({ agent: name, input: z.record(z.string(), value).default({}) }),
);

export const pipelineKeys = z.object({
  steps: z.array(step).min(1, "Expected at least one step.").max(MAX_STEPS, `Expected at most ${MAX_STEPS} steps.`),
});

export function isFieldPath(value: unknown): value is string {
  return typeof value === "string" && /^\$[.[]/.test(value);
}
