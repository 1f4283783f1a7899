import type { LanguageModelV3FilePart, LanguageModelV3Message, LanguageModelV3Prompt } from "@ai-sdk/provider";
import type { ModelConfig } from "../../config/models.ts";
import type { AssistantMessage } from "./model.ts";

type Message<Role> = Extract<LanguageModelV3Message, { role: Role }>;

const UNSEEN_IMAGE = "[An image, which this model cannot see.]";
const MOVED_IMAGE = "[An image, shown in the next message.]";
const CACHED = { anthropic: { cacheControl: { type: "ephemeral" } } };

/** Signed reasoning and item ids mean something only to the model that wrote them. */
export function authorOf({ provider, model, use_responses_api }: ModelConfig): string {
  return `${use_responses_api ? "responses" : provider}/${model}`;
}

/** The history in a form that this model accepts, whichever models wrote it. */
export function adaptHistory(
  prompt: LanguageModelV3Prompt,
  settings: ModelConfig,
  takesReasoning: boolean,
): LanguageModelV3Prompt {
  const adapted: LanguageModelV3Prompt = [];
  const movedImages: LanguageModelV3FilePart[] = [];
  for (const [index, message] of prompt.entries()) {
    switch (message.role) {
      case "system": {
        // Threads share the tools and the first system message, so those get a cache entry of their own.
        const isShared = index === 0 && settings.provider === "anthropic";
        if (message.content.trim()) adapted.push(isShared ? { providerOptions: CACHED, ...message } : message);
        break;
      }
      case "user":
        adapted.push(adaptUser(message, settings));
        break;
      case "assistant":
        adapted.push(...adaptAssistant(message, settings, takesReasoning));
        break;
      case "tool":
        adapted.push(adaptResults(message, settings, movedImages));
        if (movedImages.length > 0 && prompt[index + 1]?.role !== "tool")
          adapted.push({ role: "user", content: movedImages.splice(0) });
    }
  }
  return adapted;
}

function adaptUser(message: Message<"user">, { supports_vision }: ModelConfig): Message<"user"> {
  const content = message.content
    .filter((part) => part.type !== "text" || part.text.trim())
    .map((part) => (part.type === "file" && !supports_vision ? { type: "text" as const, text: UNSEEN_IMAGE } : part));
  return { ...message, content: content.length > 0 ? content : [{ type: "text", text: "[An empty message.]" }] };
}

function adaptAssistant(message: AssistantMessage, settings: ModelConfig, takesReasoning: boolean): AssistantMessage[] {
  const isOwn = message.providerOptions?.deerbridge?.author === authorOf(settings);
  const content = message.content
    .filter((part) => (part.type === "reasoning" ? isOwn && takesReasoning : part.type !== "text" || part.text.trim()))
    .map(({ providerOptions, ...part }) => {
      if (!isOwn) return part;
      // The SDK files the signatures of Gemini's OpenAI endpoint under one name, and looks for them under another.
      return {
        ...part,
        providerOptions: providerOptions?.compatible ? { google: providerOptions.compatible } : providerOptions,
      };
    });
  return content.some((part) => part.type !== "reasoning") ? [{ role: "assistant", content }] : [];
}

/** Chat Completions has no place for an image in a tool's result, so there it goes into `movedImages`. */
function adaptResults(
  message: Message<"tool">,
  settings: ModelConfig,
  movedImages: LanguageModelV3FilePart[],
): Message<"tool"> {
  const takesImages = settings.provider === "anthropic" || settings.use_responses_api;
  if (settings.supports_vision && takesImages) return message;
  const content = message.content.map((part) => {
    if (part.type !== "tool-result" || part.output.type !== "content") return part;
    const lines = part.output.value.map((item) => {
      if (item.type === "text") return item.text;
      if (!settings.supports_vision || !("data" in item)) return UNSEEN_IMAGE;
      movedImages.push({ type: "file", data: item.data, mediaType: item.mediaType });
      return MOVED_IMAGE;
    });
    return { ...part, output: { type: "text" as const, value: lines.join("\n") } };
  });
  return { ...message, content };
}
