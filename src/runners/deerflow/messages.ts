// Reads LangChain's messages, as the Gateway streams and stores them.
import { z } from "zod";

const block = z.union([z.string(), z.object({ type: z.string().optional(), text: z.string().optional() })]);

const humanInput = z.object({
  question: z.string(),
  context: z.string().nullish(),
  options: z.array(z.object({ label: z.string() })),
});

export const message = z.object({
  type: z.string(),
  id: z.string().nullish(),
  name: z.string().nullish(),
  content: z.union([z.string(), z.array(block)]).catch(""),
  additional_kwargs: z
    .object({ hide_from_ui: z.unknown().optional(), deerflow_error_fallback: z.unknown().optional() })
    .catch({}),
  tool_calls: z
    .array(z.object({ name: z.string(), args: z.object({ filepaths: z.array(z.string()) }).catch({ filepaths: [] }) }))
    .catch([]),
  artifact: z.object({ human_input: humanInput }).optional().catch(undefined),
});

export type Message = z.output<typeof message>;

/** Recalled memory and reminders travel among the other messages, and a model's failure is stored as its words. */
export function isSpoken({ type, additional_kwargs: marks }: Message): boolean {
  return /^(ai|assistant)/i.test(type) && !marks.hide_from_ui && !marks.deerflow_error_fallback;
}

export function contentOf({ content }: Message): string {
  if (typeof content === "string") return content;
  return content.map((part) => (typeof part === "string" ? part : part.type === "text" ? part.text : "")).join("");
}

/** Some models put their reasoning before the answer, in the same text. */
export function withoutReasoning(text: string): string {
  return text.replace(/^\s*<think>[\s\S]*?(<\/think>\s*|$)/, "");
}

/**
 * What follows the person's message whose id starts with `key`, up to their next one. A long run's summary can take
 * the place of that message: with `wasAnswered`, the last turn then stands for it.
 */
export function turnOf(messages: readonly Message[], key: string, wasAnswered: boolean): Message[] {
  const visible = messages.filter(({ additional_kwargs }) => !additional_kwargs.hide_from_ui);
  const own = visible.findIndex(({ type, id }) => type === "human" && id?.startsWith(key));
  if (own < 0) return wasAnswered ? visible.slice(visible.findLastIndex(({ type }) => type === "human") + 1) : [];
  const next = visible.findIndex(({ type }, index) => type === "human" && index > own);
  return visible.slice(own + 1, next < 0 ? undefined : next);
}

export function answerOf(turn: readonly Message[]): string {
  const texts = turn.filter(isSpoken).map((each) => withoutReasoning(contentOf(each)));
  return texts.findLast((text) => text.trim() !== "") ?? "";
}

/** The clarification that the turn ends on, if it does. */
export function questionOf(turn: readonly Message[]): { text: string; options: string[] } | undefined {
  const results = turn.slice(turn.findLastIndex(isSpoken) + 1);
  const asked = results.findLast(({ type, name }) => type === "tool" && name === "ask_clarification");
  if (!asked) return undefined;
  // The content numbers the options, which become buttons here.
  const choice = asked.artifact?.human_input;
  if (!choice) return { text: contentOf(asked), options: [] };
  const text = [choice.context, choice.question].filter(Boolean).join("\n\n");
  return { text, options: choice.options.map(({ label }) => label) };
}
