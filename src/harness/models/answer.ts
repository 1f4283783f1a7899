import { randomBytes } from "node:crypto";
import type { LanguageModelV3Prompt } from "@ai-sdk/provider";
import type { ModelConfig } from "../../config/models.ts";
import { authorOf } from "./history.ts";
import type { AssistantMessage, ModelAnswer, ModelCall, ModelRequest } from "./model.ts";
import type { Streamed } from "./stream.ts";

/** What every provider accepts: Anthropic limits the characters, and OpenAI the length. */
const PORTABLE_ID = /^[\w-]{1,40}$/;
const BYTES_PER_TOKEN = 4;
const TOKENS_PER_IMAGE = 1000;

/** `text` is what remains of the streamed text without its `<think>` blocks. */
export function answerOf(
  { parts, finish }: Streamed,
  text: string,
  request: ModelRequest,
  settings: ModelConfig,
): ModelAnswer {
  const content: AssistantMessage["content"] = [];
  const calls: ModelCall[] = [];
  const { unified } = finish.finishReason;
  let takenIds: Set<string> | undefined;
  let unplacedText = text;
  for (const part of parts) {
    if (part.type === "reasoning") content.push(part);
    if (part.type === "text" && unplacedText) {
      content.push({ ...part, text: unplacedText });
      unplacedText = "";
    }
    if (part.type !== "tool-call") continue;
    takenIds ??= callIds(request.prompt);
    const id = PORTABLE_ID.test(part.toolCallId) && !takenIds.has(part.toolCallId) ? part.toolCallId : newId();
    takenIds.add(id);
    // No arguments mean an empty object, unless the answer ended before them.
    const input = parseObject(part.input.trim() || (unified === "length" ? "" : "{}"));
    calls.push({ id, name: part.toolName, input });
    const toolName = part.toolName.replace(/[^\w-]/g, "_").slice(0, 64) || "_";
    content.push({
      type: "tool-call",
      toolCallId: id,
      toolName,
      input: input ?? {},
      providerOptions: part.providerMetadata,
    });
  }
  const message = { role: "assistant", content, providerOptions: { deerbridge: { author: authorOf(settings) } } };
  return {
    message: JSON.parse(JSON.stringify(message)) as AssistantMessage,
    text,
    calls,
    ending: unified === "length" ? "cut off" : unified === "content-filter" ? "filtered" : "complete",
    tokens: {
      input: finish.usage.inputTokens.total || estimateTokens([request.prompt, request.tools]),
      output:
        finish.usage.outputTokens.total ||
        estimateTokens(parts.map((part) => ("text" in part ? part.text : part.input))),
    },
  };
}

function callIds(prompt: LanguageModelV3Prompt): Set<string> {
  const parts = prompt.flatMap((message) => (message.role === "assistant" ? message.content : []));
  return new Set(parts.flatMap((part) => (part.type === "tool-call" ? part.toolCallId : [])));
}

/** Nine letters and digits, the only form that Mistral accepts. */
function newId(): string {
  return randomBytes(5).toString("hex").slice(1);
}

function parseObject(json: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(json);
    // Small models sometimes encode the object twice.
    if (typeof value === "string") return parseObject(value);
    return typeof value === "object" && value !== null && !Array.isArray(value)
      ? (value as Record<string, unknown>)
      : undefined;
  } catch {
    return undefined;
  }
}

function estimateTokens(value: unknown): number {
  let images = 0;
  const json = JSON.stringify(value, (_, each: unknown) => {
    if (typeof each !== "object" || each === null || !("mediaType" in each && "data" in each)) return each;
    images++;
    return undefined;
  });
  return Math.ceil(Buffer.byteLength(json) / BYTES_PER_TOKEN) + images * TOKENS_PER_IMAGE;
}
