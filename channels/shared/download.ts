import { get as getHttp, type IncomingMessage } from "node:http";
import { get as getHttps } from "node:https";
import { ChannelError, type Failure } from "../../src/contract/channel.ts";
import { errorCode } from "./network.ts";

const MAX_REDIRECTS = 3;
const IDLE_MS = 60_000;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);

interface Download {
  /** Such as `https://files.example.com`. Every redirect is checked against them too. */
  readonly origins: readonly string[];
  readonly signal: AbortSignal;
}

/** Streams a file from a platform's own hosts. Its errors are ChannelErrors that hold no part of a URL's path. */
export async function* download(url: string, options: Download): AsyncGenerator<Uint8Array> {
  try {
    yield* await follow(new URL(url), options);
  } catch (error) {
    if (error instanceof ChannelError) throw error;
    const code = errorCode(error) ?? "no answer";
    if (code === "ERR_INVALID_URL") throw failed("its address is not valid", "rejected");
    throw failed(`the connection failed (${code})`, "retry");
  }
}

async function follow(first: URL, { origins, signal }: Download): Promise<IncomingMessage> {
  let url = first;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    if (!origins.includes(url.origin)) throw failed("it is not on one of the platform's own hosts", "rejected");
    const response = await get(url, signal);
    const status = response.statusCode ?? 0;
    if (status === 200) return response;
    response.destroy();
    const { location } = response.headers;
    if (!REDIRECTS.has(status) || !location) throw failed(`the server answered ${status}`, kindOf(status));
    url = new URL(location, url);
  }
  throw failed("it redirects too often", "rejected");
}

function get(url: URL, signal: AbortSignal): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    const request = (url.protocol === "https:" ? getHttps : getHttp)(url, { signal, timeout: IDLE_MS }, resolve);
    request.on("error", reject).on("timeout", () => request.destroy(new Error("The server went silent.")));
  });
}

function kindOf(status: number): "retry" | "rejected" | "unauthorized" {
  if (status === 401) return "unauthorized";
  return status === 408 || status === 429 || status >= 500 ? "retry" : "rejected";
}

function failed(reason: string, kind: Exclude<Failure["kind"], "moved">): ChannelError {
  return new ChannelError(`The file could not be downloaded: ${reason}.`, { kind });
}
