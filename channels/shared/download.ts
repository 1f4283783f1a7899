import { get as getHttp, type IncomingMessage, type OutgoingHttpHeaders } from "node:http";
import { get as getHttps } from "node:https";
import { ChannelError, type Failure } from "../../src/contract/channel.ts";
import { errorCode } from "./failures.ts";

const MAX_REDIRECTS = 3;
const IDLE_MS = 60_000;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);

interface Download {
  /** A list of such as `https://files.example.com`, or a test. Every redirect is checked too, and gets the headers. */
  readonly origins: readonly string[] | ((url: URL) => boolean);
  readonly headers?: OutgoingHttpHeaders;
  /** Sees each response before it is read. An error that it returns ends the download. */
  check?(response: IncomingMessage): ChannelError | undefined;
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

async function follow(first: URL, { origins, headers, check, signal }: Download): Promise<IncomingMessage> {
  let url = first;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const isOwn = typeof origins === "function" ? origins(url) : origins.includes(url.origin);
    if (!isOwn) throw failed("it is not on one of the platform's own hosts", "rejected");
    const response = await get(url, { headers, signal });
    const status = response.statusCode ?? 0;
    const problem = check?.(response);
    if (status === 200 && !problem) return response;
    response.destroy();
    if (problem) throw problem;
    const { location } = response.headers;
    if (!REDIRECTS.has(status) || !location) throw failed(`the server answered ${status}`, kindOf(status));
    url = new URL(location, url);
  }
  throw failed("it redirects too often", "rejected");
}

function get(url: URL, options: Pick<Download, "headers" | "signal">): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    const request = (url.protocol === "https:" ? getHttps : getHttp)(url, { ...options, timeout: IDLE_MS }, resolve);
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
