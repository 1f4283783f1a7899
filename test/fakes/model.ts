import type { ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { type Loopback, listen, sendJson } from "./server.ts";
import { type Truthy, Waiting } from "./waiting.ts";

export interface ChatMessage {
  role: "system" | "developer" | "user" | "assistant" | "tool";
  content: string | null | { type: string; text?: string; image_url?: { url: string } }[];
  tool_calls?: { id: string; function: { name: string; arguments: string } }[];
  tool_call_id?: string;
}

export interface ChatRequest {
  model: string;
  messages: ChatMessage[];
  tools?: { function: { name: string; description?: string; parameters: unknown } }[];
  [key: string]: unknown;
}

interface Script {
  text?: string;
  /** The text in pieces, in place of `text`. */
  chunks?: string[];
  chunkDelayMs?: number;
  reasoning?: string;
  /** An input that is a string is sent as it is. An id of null is left out. */
  calls?: { name: string; input?: unknown; id?: string | null }[];
  finish?: "stop" | "length" | "tool_calls" | "content_filter";
  /** With null, no usage is sent. */
  tokens?: { input: number; output: number } | null;
  status?: number;
  /** A message, or the whole error object. Without `status`, it comes inside the stream, after the text. */
  error?: string | Record<string, unknown>;
  retryAfterSeconds?: number;
  /** Sends the text, if any, and then nothing more. */
  stall?: boolean;
  /** Sends the text, if any, and then cuts the connection. */
  drop?: boolean;
  /** Nothing is sent until it settles. */
  wait?: Promise<unknown>;
}

export type Answer = string | Script;
type Responder = (request: ChatRequest) => Answer | Promise<Answer>;

/** A scriptable server for OpenAI's streamed Chat Completions. */
export class FakeModel {
  /** Oldest first. A long run may empty it. */
  readonly requests: ChatRequest[] = [];
  /** Why each invalid history was refused. */
  readonly refusals: string[] = [];
  /** How many answers the client hung up on. */
  abandoned = 0;
  readonly #stalled = new Set<ServerResponse>();
  readonly #queue: Answer[] = [];
  readonly #waiting = new Waiting(
    () => `The model's last request: ${JSON.stringify(this.requests.at(-1)?.messages.at(-1))}`,
  );
  #responder: Responder = ({ messages }) => textOf(messages.findLast(({ role }) => role === "user"));
  #server: Loopback | undefined;
  #calls = 0;

  static async start(): Promise<FakeModel> {
    const model = new FakeModel();
    model.#server = await listen(async (request, body, response) => {
      if (request.url === "/v1/chat/completions") await model.#answer(JSON.parse(String(body)), body.length, response);
      else sendJson(response, 404, { error: { message: `Unknown request URL: ${request.url}` } });
    });
    return model;
  }

  /** The `base_url`. */
  get url(): string {
    return `${this.#server?.url}/v1`;
  }

  get connections(): number {
    return this.#server?.connections ?? 0;
  }

  /** Queues one answer for each of the next requests. */
  reply(...answers: Answer[]): void {
    this.#queue.push(...answers);
  }

  /** Answers when the queue is empty. At first, that is an echo of the last user message. */
  respond(responder: Responder): void {
    this.#responder = responder;
  }

  /** Resolves with the condition's first truthy value. */
  waitFor<T>(condition: (requests: ChatRequest[]) => T, deadlineMs?: number): Promise<Truthy<T>> {
    return this.#waiting.until(() => condition(this.requests), deadlineMs, condition);
  }

  /** Cuts the connections of the answers that have stalled so far. */
  cutStalled(): void {
    for (const response of this.#stalled) response.destroy();
    this.#stalled.clear();
  }

  async close(): Promise<void> {
    await this.#server?.close();
  }

  async #answer(request: ChatRequest, bytes: number, response: ServerResponse): Promise<void> {
    this.requests.push(request);
    const fault = faultIn(request.messages);
    if (fault) this.refusals.push(fault);
    response.on("close", () => {
      if (!response.writableEnded) this.abandoned++;
      this.#waiting.changed();
    });
    this.#waiting.changed();
    const answer = fault ? { status: 400, error: fault } : (this.#queue.shift() ?? (await this.#responder(request)));
    const script: Script = typeof answer === "string" ? { text: answer } : answer;
    await script.wait;
    if (!script.status || script.status === 200) return this.#stream(script, request, bytes, response);
    if (script.retryAfterSeconds !== undefined) response.setHeader("retry-after", script.retryAfterSeconds);
    sendJson(response, script.status, errorOf(script));
  }

  async #stream(script: Script, request: ChatRequest, bytes: number, response: ServerResponse): Promise<void> {
    const head = { id: "chatcmpl-fake", object: "chat.completion.chunk", created: 1, model: request.model };
    const send = (value: unknown): boolean => response.write(`data: ${JSON.stringify(value)}\n\n`);
    const delta = (delta: unknown, finish_reason: string | null = null): boolean =>
      send({ ...head, choices: [{ index: 0, delta, finish_reason }] });
    const { calls = [], chunks = script.text ? [script.text] : [] } = script;

    response.writeHead(200, { "content-type": "text/event-stream" });
    delta({ role: "assistant", content: "", reasoning_content: script.reasoning });
    for (const [index, content] of chunks.entries()) {
      if (index > 0 && script.chunkDelayMs) await sleep(script.chunkDelayMs);
      if (response.destroyed) return;
      delta({ content });
    }
    if (script.stall) return void this.#stalled.add(response);
    if (script.drop) return void response.write("\n", () => response.destroy());
    if (script.error) return void response.end(`data: ${JSON.stringify(errorOf(script))}\n\n`);
    for (const [index, { name, input = {}, id = `call_${++this.#calls}` }] of calls.entries()) {
      const call = { name, arguments: typeof input === "string" ? input : JSON.stringify(input) };
      delta({ tool_calls: [{ index, id: id ?? undefined, type: "function", function: call }] });
    }
    delta({}, script.finish ?? (calls.length > 0 ? "tool_calls" : "stop"));
    const { tokens = { input: Math.ceil(bytes / 4), output: Math.ceil(JSON.stringify([chunks, calls]).length / 4) } } =
      script;
    if (tokens && request.stream_options) {
      const usage = {
        prompt_tokens: tokens.input,
        completion_tokens: tokens.output,
        total_tokens: tokens.input + tokens.output,
      };
      send({ ...head, choices: [], usage });
    }
    response.end("data: [DONE]\n\n");
  }
}

export function textOf(message: ChatMessage | undefined): string {
  const content = message?.content ?? "";
  return typeof content === "string" ? content : content.flatMap((part) => part.text ?? []).join("\n");
}

function errorOf({ error = "The request failed.", status = 500 }: Script): unknown {
  const type = status < 500 ? "invalid_request_error" : "server_error";
  return { error: typeof error === "string" ? { message: error, type, param: null, code: null } : error };
}

/** Each tool call needs exactly one result, straight after the message that made it. */
function faultIn(messages: ChatMessage[]): string | undefined {
  const open = new Set<string>();
  for (const { role, tool_calls = [], tool_call_id = "" } of messages) {
    if (role === "tool" && !open.delete(tool_call_id))
      return `The tool message ${tool_call_id} answers no open tool call.`;
    if (role === "tool") continue;
    if (open.size > 0) break;
    for (const { id } of tool_calls) open.add(id);
    if (open.size < tool_calls.length) return "Two tool calls have the same id.";
  }
  return open.size > 0 ? `These tool calls have no tool message: ${[...open].join(", ")}.` : undefined;
}
