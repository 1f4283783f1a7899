import { z } from "zod";
import { defineTool } from "./define.ts";

export const askClarification = defineTool<void>()({
  name: "ask_clarification",
  description: "Asks the person a question and ends your turn. Only for what you cannot go on without.",
  input: z.object({
    question: z.string().trim().min(1),
    options: z.array(z.string().trim().min(1)).max(10).nullish().describe("Short answers, shown as buttons."),
  }),
  run: async ({ question, options }) => ({ ask: { question, options: options ?? undefined } }),
});
