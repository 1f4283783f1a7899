// The model loop. It knows nothing about chat: it is handed a model, tools and a history.
import type { LanguageModelV3FunctionTool } from "@ai-sdk/provider";
import { BoundReached, MAX_REPEATS, MAX_STEPS, Repeats } from "./bounds.ts";
import { type Pending, runCalls, unfinished, type Workbench } from "./calls.ts";
import { compact, countToCompact, cutResults, isContextFull } from "./history/compact.ts";
import { messagesOf, type Step, tokensIn } from "./history/step.ts";
import type { Model, ModelAnswer } from "./models/model.ts";

export interface Loop extends Workbench {
  readonly model: Model;
  readonly system: string;
  readonly stateDir: string;
  /** The text of the step that is being written. */
  onText?(text: string): void;
  /** A step ended with calls, after saying this. */
  onAside?(text: string): void;
}

export type LoopEnd =
  | { readonly answer: ModelAnswer }
  /** Calls of the step at `position` wait for the person. */
  | { readonly position: number; readonly pending: readonly Pending[] };

/** Asks the model and runs its calls until it answers or a call needs the person. */
export async function runLoop(loop: Loop): Promise<LoopEnd> {
  const { history } = loop;
  const tools = [...loop.tools.values()].map(
    ({ name, description, inputSchema }): LanguageModelV3FunctionTool => ({
      type: "function",
      name,
      description,
      inputSchema,
    }),
  );
  const fixedTokens = tokensIn(loop.system) + tokensIn(JSON.stringify(tools));
  const repeats = new Repeats();

  for (let steps = 0; steps < MAX_STEPS; steps++) {
    const answer = await askWithRoom(loop, tools, fixedTokens);
    const { message, text, calls } = answer;
    const step = {
      role: "assistant" as const,
      message,
      text,
      results: calls.map((call) => unfinished(call, "planned")),
    };
    if (calls.length === 0) {
      if (text.trim() !== "") history.saveAtEnd(history.add(step));
      return { answer };
    }
    loop.onAside?.(text);
    const entry = history.add(step);
    const pending = await runCalls(loop, entry, calls);
    if (pending.length > 0) return { position: entry.position, pending };
    if (repeats.count(calls, step.results) >= MAX_REPEATS) throw new BoundReached("repeats");
  }
  throw new BoundReached("steps");
}

/** Compacts ahead of need by estimate, and again if the provider finds the context full all the same. */
async function askWithRoom(
  loop: Loop,
  tools: LanguageModelV3FunctionTool[],
  fixedTokens: number,
): Promise<ModelAnswer> {
  const { history, model, system, signal, onText } = loop;
  for (let count = countToCompact(history, model, fixedTokens); ; count = history.entries.length - 1) {
    if (count > 0) await compact(history, count, model, signal);
    const summary: Step[] = history.summary
      ? [{ role: "user", preface: "[Your notes on the earlier part of this conversation:]", text: history.summary }]
      : [];
    const steps = [...summary, ...history.entries.map((entry) => entry.step)];
    const messages = await messagesOf(steps, model.supportsVision ? loop.stateDir : undefined);
    try {
      return await model.ask({ prompt: [{ role: "system", content: system }, ...messages], tools, signal, onText });
    } catch (error) {
      const [first, second] = history.entries;
      if (!isContextFull(error) || !first) throw error;
      if (second) continue;
      if (!cutResults(first.step)) throw error;
      await history.save(first);
    }
  }
}
