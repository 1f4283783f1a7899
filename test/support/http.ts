import { Client } from "@langchain/langgraph-sdk";
import { onTestFinished } from "vitest";
import { FakeModel } from "../fakes/model.ts";
import { testBridge } from "./bridge.ts";

export const TOKEN = "token-of-the-owner";
export const METRICS_TOKEN = "token-for-metrics-only";
export const HTTP = { port: 0, token: TOKEN, metrics_token: METRICS_TOKEN };

/** A bridge with an HTTP server on a free loopback port, and LangGraph's own client for it. */
export async function httpBridge(settings: object = {}, dir?: string) {
  const bridge = await testBridge({ http: HTTP, ...settings }, dir);
  const apiUrl = `${bridge.url}/api/langgraph`;
  const client = new Client<Values>({ apiUrl, apiKey: TOKEN, callerOptions: { maxRetries: 0 } });
  const request = (method: string, path: string, body?: unknown) =>
    fetch(bridge.url + path, {
      method,
      headers: { Authorization: `Bearer ${TOKEN}` },
      body: body instanceof FormData || typeof body === "string" ? body : JSON.stringify(body),
    });
  return {
    bridge,
    client,
    request,
    json: async (...given: Parameters<typeof request>) => JSON.parse(await (await request(...given)).text()),
    newThread: async () => (await client.threads.create()).thread_id,
    /** Resolves with the text of the answer. */
    async ask(threadId: string, text: string, more: object = {}) {
      const values = await client.runs.wait(threadId, "lead_agent", { ...saying(text), ...more });
      return (values as unknown as Values).messages.at(-1)?.content;
    },
  };
}

export interface Values {
  messages: { type: string; content: string; additional_kwargs: { files?: { artifact_url: string }[] } }[];
  artifacts: string[];
}

export const saying = (content: string) => ({ input: { messages: [{ role: "user", content }] } });

/** A fake model that is configured twice, as `main` and as `other`. */
export async function modelSetting() {
  const model = await FakeModel.start();
  onTestFinished(() => model.close());
  const models = ["main", "other"].map((name) => ({
    name,
    provider: "openai-compatible",
    model: `${name}-model`,
    base_url: model.url,
  }));
  return { model, models };
}
