// The keys of agent.yaml, and the agent that they describe.
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { basename, join } from "node:path";
import { z } from "zod";
import { audience } from "../config/audience.ts";
import { decodeText } from "../config/decode.ts";
import { hostList } from "../config/hosts.ts";
import { parseYaml } from "../config/yaml-file.ts";
import type { Agent, ProcessAgent } from "./agent.ts";
import { deerflowKeys, deerflowSettings } from "./kinds/deerflow.ts";

const NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_.-]{0,63}$/u;
const DAY_SECONDS = 24 * 3600;
const MAX_WARM = 16;

const argument = z.string("must be text: put it in quotes").refine((text) => !text.includes("\0"), "must not hold NUL");

const command = z
  .array(argument, "must be a list, such as [python3, main.py]")
  .transform(([program, ...args], context): ProcessAgent["command"] => {
    if (program) return [program, ...args];
    context.addIssue({ code: "custom", message: "must name a program, as in [python3, main.py]" });
    return z.NEVER;
  });

const jsonSchema = z.record(z.string(), z.unknown()).transform((schema, context) => {
  try {
    return { schema, check: z.fromJSONSchema(schema) };
  } catch (error) {
    context.addIssue({ code: "custom", message: `is not a usable JSON Schema: ${(error as Error).message}` });
    return z.NEVER;
  }
});

const commonKeys = z.strictObject({
  description: z.string().trim().min(1),
  kind: z.string().optional(),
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
  allowed_users: audience.default(["*"]),
  approval: z.enum(["allow", "ask"]).default("allow"),
});

const processKeys = commonKeys.extend({
  command,
  protocol: z.literal("json").optional(),
  limits: z
    .strictObject({
      timeout_seconds: z.number().positive().max(DAY_SECONDS).optional(),
      memory_mb: z.int().min(16).optional(),
    })
    .default({}),
  network: hostList.default([]),
  warm: z.int().min(0).max(MAX_WARM).default(0),
});

const names = z.array(z.string().trim().min(1)).optional();
const llmKeys = commonKeys.extend({ model: z.string().optional(), tools: names, skills: names, subagents: names });

const kindKey = z.looseObject({ kind: z.enum(["process", "llm", "deerflow"]).default("process") });

/** Throws an error that names the file, and the line where there is one. */
export function readAgent(dir: string, builtIn: boolean): Agent {
  const name = basename(dir);
  const file = join(dir, "agent.yaml");
  if (!existsSync(file)) throw new Error(`${join(dir, "agent.yml")}: rename it to agent.yaml.`);
  if (!NAME.test(name)) throw new Error(`${dir}: rename the folder to at most 64 letters, digits, "-", "_" and ".".`);
  const source = readFileSync(file);
  const common = (keys: z.output<typeof commonKeys>) => ({
    name,
    builtIn,
    description: keys.description,
    chatCommand: keys.chat_command,
    aliases: keys.aliases,
    accepts: keys.accepts,
    input: keys.input?.check,
    inputSchema: keys.input?.schema,
    allowedUsers: keys.allowed_users,
    approval: keys.approval,
  });

  const { kind } = parseYaml(source, file, kindKey);
  if (kind === "llm") {
    const keys = parseYaml(source, file, llmKeys);
    const { model, tools, skills, subagents } = keys;
    return { ...common(keys), kind, soul: readSoul(join(dir, "SOUL.md")), model, tools, skills, subagents };
  }
  if (kind === "deerflow") {
    const keys = parseYaml(source, file, commonKeys.extend(deerflowKeys.shape));
    return { ...common(keys), ...deerflowSettings(keys) };
  }
  const keys = parseYaml(source, file, processKeys);
  const limits = { timeoutSeconds: keys.limits.timeout_seconds, memoryMb: keys.limits.memory_mb };
  return {
    ...common(keys),
    kind,
    dir: realpathSync.native(dir),
    command: keys.command,
    limits,
    network: keys.network,
    warm: keys.warm,
  };
}

function readSoul(file: string): string {
  if (!existsSync(file)) throw new Error(`${file} is missing. Write there who the agent is and how it works.`);
  return decodeText(readFileSync(file), file).trim();
}
