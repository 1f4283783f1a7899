import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** A loopback server that records its connections and requests. */
export async function serve(answer: (response: ServerResponse, request: IncomingMessage) => unknown) {
  const seen = { connections: 0, requests: [] as object[] };
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    seen.requests.push({ method, url, headers, body: await text(request) });
    answer(response, request);
  });
  server.on("connection", () => seen.connections++);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const { port } = server.address() as AddressInfo;
  return { port, url: `http://127.0.0.1:${port}`, seen };
}
