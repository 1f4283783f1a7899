import { z } from "zod";
import type { Env } from "../contract/platform.ts";
import { ConfigError } from "./error.ts";
import { validate } from "./explain.ts";
import { credential, flag, name, webAddress, whole } from "./values.ts";

const provider = z.enum(["openai", "anthropic", "google", "openai-compatible"]);
type Provider = z.output<typeof provider>;

interface Usual {
  readonly keyVariables: readonly string[];
  readonly urlVariable: string;
  readonly url?: string;
  /** The maker's own clients add this to the base URL, so people leave it out. */
  readonly version?: string;
}

const USUAL: Readonly<Record<Provider, Usual>> = {
  openai: { keyVariables: ["OPENAI_API_KEY"], urlVariable: "OPENAI_BASE_URL", url: "https://api.openai.com/v1" },
  "openai-compatible": { keyVariables: ["OPENAI_API_KEY"], urlVariable: "OPENAI_BASE_URL" },
  anthropic: {
    keyVariables: ["ANTHROPIC_API_KEY"],
    urlVariable: "ANTHROPIC_BASE_URL",
    url: "https://api.anthropic.com",
    version: "v1",
  },
  google: {
    keyVariables: ["GOOGLE_GENERATIVE_AI_API_KEY", "GEMINI_API_KEY", "GOOGLE_API_KEY"],
    urlVariable: "GOOGLE_GEMINI_BASE_URL",
    url: "https://generativelanguage.googleapis.com",
    version: "v1beta",
  },
};

export const KEY_VARIABLES = Object.values(USUAL).flatMap(({ keyVariables }) => keyVariables);

const endpointKeys = z.strictObject({ model: name, base_url: webAddress.optional(), api_key: credential.optional() });

const modelKeys = endpointKeys.extend({
  name: name.optional(),
  provider,
  context_window: whole(1024).default(128_000),
  max_tokens: whole(1).optional(),
  supports_vision: flag.default(false),
  supports_thinking: flag.default(false),
  use_responses_api: flag.default(false),
  provider_options: z.record(z.string(), z.json()).default({}),
});

interface Endpoint {
  /** With no slash at its end. */
  base_url: string;
  api_key?: string | undefined;
}

export type ModelConfig = z.output<typeof modelKeys> & Endpoint & { name: string };
export type TranscriptionConfig = Endpoint & { model: string };

export function modelsSchema(env: Env): z.ZodType<ModelConfig[]> {
  const model = modelKeys.transform((keys, context) => {
    if (keys.use_responses_api && keys.provider !== "openai")
      refuse(context, ["use_responses_api"], "This needs provider: openai.");
    if ((keys.max_tokens ?? 0) >= keys.context_window)
      refuse(context, ["max_tokens"], "Expected less than context_window.");
    return { ...keys, name: keys.name ?? keys.model, ...endpointOf(keys, USUAL[keys.provider], env, context) };
  });
  return z.array(model).transform((models, context) => {
    const names = models.map((each) => each.name.toLowerCase());
    for (const [index, each] of names.entries()) {
      if (each === "default") refuse(context, [index, "name"], "/model default means no choice. Use another name.");
      else if (names.indexOf(each) < index)
        refuse(context, [index, "name"], "An earlier model has this name. Give each its own.");
    }
    return models;
  });
}

export function transcriptionSchema(env: Env): z.ZodType<TranscriptionConfig> {
  return endpointKeys.transform((keys, context) => ({ ...keys, ...endpointOf(keys, USUAL.openai, env, context) }));
}

/** The model that DEERBRIDGE_MODEL names, if it is set. */
export function modelFromEnv(env: Env): ModelConfig[] {
  if (!env.DEERBRIDGE_MODEL) return [];
  const [, prefix, model] = /^([^/]+)\/(.+)$/.exec(env.DEERBRIDGE_MODEL) ?? [];
  if (!prefix)
    throw new ConfigError(
      `DEERBRIDGE_MODEL: Expected provider/model, where provider is one of: ${provider.options.join(", ")}.`,
    );
  const result = validate([{ provider: prefix.toLowerCase(), model }], modelsSchema(env));
  if ("value" in result) return result.value;
  throw new ConfigError(
    result.mistakes.map(({ path, problem }) => `DEERBRIDGE_MODEL: ${String(path.at(-1))}: ${problem}`).join("\n"),
  );
}

/** Fills the gaps from the environment. A key found there goes only to the server that the environment means. */
function endpointOf(keys: Partial<Endpoint>, usual: Usual, env: Env, context: z.RefinementCtx): Endpoint {
  const usualUrl = env[usual.urlVariable] ?? usual.url;
  const url = webAddress.safeParse(keys.base_url ?? usualUrl).data;
  if (!url)
    return refuse(
      context,
      ["base_url"],
      `Set this key or ${usual.urlVariable} to an address such as http://127.0.0.1:11434/v1.`,
    );
  const isAt = (other = ""): boolean => URL.canParse(other) && new URL(other).origin === new URL(url).origin;
  const variable = isAt(usualUrl) ? usual.keyVariables.find((each) => env[each]) : undefined;
  const api_key = keys.api_key ?? (variable && env[variable]);
  if (!api_key && isAt(usual.url)) refuse(context, ["api_key"], `Set this key or ${usual.keyVariables.join(" or ")}.`);
  if (api_key && !credential.safeParse(api_key).success)
    refuse(context, ["api_key"], `${variable} holds a space or a special character. Copy it again.`);
  const base = url.replace(/(\/chat\/completions|\/audio\/transcriptions|\/responses|\/messages)?\/*$/, "");
  return {
    base_url: usual.version && !/\/v\d\w*(\/|$)/.test(new URL(base).pathname) ? `${base}/${usual.version}` : base,
    api_key,
  };
}

function refuse(context: z.RefinementCtx, path: PropertyKey[], message: string): never {
  context.addIssue({ code: "custom", path, message });
  return z.NEVER;
}
