import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { LanguageModelV3Message, LanguageModelV3ToolResultPart } from "@ai-sdk/provider";
import type { AssistantMessage } from "../models/model.ts";

/** A picture that no sandbox can change. Its path is relative to the state folder. */
export interface StoredImage {
  readonly path: string;
  readonly mediaType: string;
}

export interface PersonStep {
  readonly role: "user";
  /** What the bridge says about the message: its speaker, quotes and files. */
  readonly preface?: string;
  readonly text: string;
  readonly images?: readonly StoredImage[];
}

/** A model's message together with the results of its calls, so that nothing can part the two. */
export interface ModelStep {
  readonly role: "assistant";
  readonly message: AssistantMessage;
  readonly text: string;
  readonly results: CallResult[];
}

export interface CallResult {
  readonly id: string;
  readonly name: string;
  /** `started` is what a crash or a stop leaves; `waiting` is for the person's answer. */
  readonly state: "planned" | "started" | "waiting" | "done" | "failed";
  readonly text: string;
  readonly images?: readonly StoredImage[];
}

export type Step = PersonStep | ModelStep;

/** Some chat templates refuse two messages of one role in a row. */
const BETWEEN_USERS: LanguageModelV3Message = { role: "assistant", content: [{ type: "text", text: "Noted." }] };
const MAX_IMAGES_SHOWN = 6;
const TOKENS_PER_IMAGE = 1500;

/** A cautious guess that holds for any script. */
export function tokensIn(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / 3.5);
}

export function tokensOf(step: Step, json = JSON.stringify(step)): number {
  // A model's text stands twice in its step, and once in the prompt.
  return (
    tokensIn(json) - (step.role === "assistant" ? tokensIn(step.text) : 0) + imagesOf(step).length * TOKENS_PER_IMAGE
  );
}

export function inputOf({ message }: ModelStep, callId: string): unknown {
  return message.content.flatMap((part) =>
    part.type === "tool-call" && part.toolCallId === callId ? [part.input] : [],
  )[0];
}

/** `imageDir` is the state folder, for a model that can see. Only the latest pictures are shown. */
export async function messagesOf(steps: readonly Step[], imageDir?: string): Promise<LanguageModelV3Message[]> {
  const pictures = new Map<StoredImage, Uint8Array>();
  for (const image of imageDir === undefined ? [] : steps.flatMap(imagesOf).slice(-MAX_IMAGES_SHOWN)) {
    const bytes = await readFile(join(imageDir ?? "", image.path)).catch(() => undefined);
    if (bytes) pictures.set(image, bytes);
  }
  return steps.flatMap((step, index): LanguageModelV3Message[] => {
    const files = imagesOf(step).flatMap((image) => {
      const data = pictures.get(image);
      return data ? [{ type: "file", data, mediaType: image.mediaType } as const] : [];
    });
    const fromPerson = (text: string): LanguageModelV3Message => ({
      role: "user",
      content: [{ type: "text", text }, ...files],
    });
    if (step.role === "user") {
      const message = fromPerson([step.preface, step.text].filter(Boolean).join("\n\n") || "(empty)");
      return steps[index - 1]?.role === "user" ? [BETWEEN_USERS, message] : [message];
    }
    if (step.results.length === 0) return [step.message];
    // Most providers take no picture in a tool's result.
    const shown = files.length > 0 ? [fromPerson("(The pictures that the tools above returned.)")] : [];
    return [step.message, { role: "tool", content: step.results.map(resultPart) }, ...shown];
  });
}

function resultPart({ id, name, state, text }: CallResult): LanguageModelV3ToolResultPart {
  const output = { type: state === "failed" ? "error-text" : "text", value: text || "(no output)" } as const;
  return { type: "tool-result", toolCallId: id, toolName: name, output };
}

function imagesOf(step: Step): readonly StoredImage[] {
  return step.role === "user" ? (step.images ?? []) : step.results.flatMap((result) => result.images ?? []);
}
