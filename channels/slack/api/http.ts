import { type IncomingMessage, type OutgoingHttpHeaders, request as requestHttp } from "node:http";
import { request as requestHttps } from "node:https";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import type { FetchFunction } from "@slack/web-api";

const IDLE_MS = 60_000;

interface Request {
  readonly headers: OutgoingHttpHeaders;
  readonly body: string | AsyncIterable<Uint8Array>;
  readonly signal: AbortSignal;
}

/** One POST, which follows no redirect. */
export function request(url: URL, { headers, body, signal }: Request): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    const options = { method: "POST", headers, signal, timeout: IDLE_MS };
    const outgoing = (url.protocol === "https:" ? requestHttps : requestHttp)(url, options, resolve);
    outgoing.on("error", reject).on("timeout", () => outgoing.destroy(new Error("The server went silent.")));
    if (typeof body === "object") pipeline(body, outgoing).catch(reject);
    else outgoing.end(body);
  });
}

/** A transport for the SDK that ends with `signal`. The built-in fetch would load a second HTTP stack into memory. */
export function fetchUntil(signal: AbortSignal): FetchFunction {
  return async (url, init) => {
    const response = await request(new URL(url), { headers: init?.headers ?? {}, body: String(init?.body), signal });
    const body = await text(response);
    const headers = new Map(Object.entries(response.headers).map(([name, value]) => [name, String(value)]));
    return {
      ok: response.statusCode === 200,
      status: response.statusCode ?? 0,
      statusText: response.statusMessage ?? "",
      url: String(url),
      headers: { get: (name) => headers.get(name) ?? null, entries: () => headers.entries() },
      text: async () => body,
      json: async () => JSON.parse(body),
      arrayBuffer: () => new Blob([body]).arrayBuffer(),
    };
  };
}
