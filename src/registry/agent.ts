import { z } from "zod";

export interface Agent {
  /** The name of its folder. */
  readonly name: string;
  readonly description: string;
  /** Absolute, with no link in it. */
  readonly dir: string;
  readonly builtIn: boolean;
  readonly command: readonly [string, ...string[]];
  /** In lower case, without the slash. */
  readonly chatCommand?: string;
  readonly aliases: readonly string[];
  /** Media types, such as `application/pdf` or `image/*`. */
  readonly accepts: readonly string[];
  /** Checks the caller's further input fields. */
  readonly input?: z.ZodType;
  /** What is left out comes from the config. */
  readonly limits: { readonly timeoutSeconds?: number; readonly memoryMb?: number };
}

const DAY_SECONDS = 24 * 3600;

const argument = z.string("must be text: put it in quotes").refine((text) => !text.includes("\0"), "must not hold NUL");

const command = z
  .array(argument, "must be a list, such as [python3, main.py]")
  .transform(([program, ...args], context): Agent["command"] => {
    if (program) return [program, ...args];
    context.addIssue({ code: "custom", message: "must name a program, as in [python3, main.py]" });
    return z.NEVER;
  });

const jsonSchema = z.record(z.string(), z.unknown()).transform((schema, context) => {
  try {
    return z.fromJSONSchema(schema);
  } catch (error) {
    context.addIssue({ code: "custom", message: `is not a usable JSON Schema: ${(error as Error).message}` });
    return z.NEVER;
  }
});

/** The keys of agent.yaml. */
export const agentFile = z.strictObject({
  description: z.string().trim().min(1),
  kind: z.literal("process").optional(),
  command,
  // What every platform's own menu takes.
  chat_command: z
    .string()
    .regex(/^\/?\w{1,32}$/, "must be 1 to 32 of a-z, 0-9 and _; other words can be aliases")
    .transform((word) => word.replace("/", "").toLowerCase())
    .optional(),
  aliases: z.array(z.string().trim().regex(/^\S+$/, "must be one word")).default([]),
  accepts: z
    .array(z.string().regex(/^(\*\/\*|[\w.+-]+\/(\*|[\w.+-]+))$/, "must be a media type, such as text/csv or image/*"))
    .default([]),
  input: jsonSchema.optional(),
  protocol: z.literal("json").optional(),
  limits: z
    .strictObject({
      timeout_seconds: z.number().positive().max(DAY_SECONDS).optional(),
      memory_mb: z.int().min(16).optional(),
    })
    .default({}),
});
