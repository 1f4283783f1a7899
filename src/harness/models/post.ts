import http, { type IncomingMessage } from "node:http";
import https from "node:https";

const IDLE_CONNECTION_MS = 60_000;
const PLAIN = { client: http, agent: new http.Agent(agentOptions(http.globalAgent)) };
const SECURE = { client: https, agent: new https.Agent(agentOptions(https.globalAgent)) };

/**
 * As much of `fetch` as the providers use. The global one takes more CPU and about 30 MB more memory.
 * This one follows no redirect, so a key goes to one host only.
 */
export function post(url: string | URL | Request, init: RequestInit = {}): Promise<Response> {
  return new Promise((resolve, reject) => {
    const target = new URL(String(url));
    const { client, agent } = target.protocol === "https:" ? SECURE : PLAIN;
    const headers = init.headers as Record<string, string>;
    const request = client.request(target, { method: "POST", headers, agent, signal: init.signal ?? undefined });
    let isAnswered = false;
    request.on("response", (response) => {
      isAnswered = true;
      try {
        resolve(responseOf(response));
      } catch (error) {
        response.destroy();
        reject(error);
      }
    });
    request.on("error", (error: NodeJS.ErrnoException) => {
      // The server closed an idle connection just as it was taken up again.
      if (!isAnswered && request.reusedSocket && error.code === "ECONNRESET") resolve(post(url, init));
      else reject(error);
    });
    request.end(init.body);
  });
}

/** The global agent's options hold the proxy settings, where Node reads them from the environment. */
function agentOptions(global: http.Agent & { options?: http.AgentOptions }): http.AgentOptions {
  return { ...global.options, keepAlive: true, timeout: IDLE_CONNECTION_MS };
}

function responseOf(response: IncomingMessage): Response {
  let isWanted = true;
  const body = new ReadableStream<Uint8Array>({
    start(controller) {
      response.on("data", (chunk: Buffer) => isWanted && controller.enqueue(chunk));
      response.on("end", () => isWanted && controller.close());
      response.on("error", (error) => controller.error(error));
    },
    cancel() {
      isWanted = false;
      response.destroy();
    },
  });
  const headers = Object.entries(response.headers).map(([name, value]) => [name, String(value)]);
  return new Response(body, { status: response.statusCode, statusText: response.statusMessage, headers });
}
