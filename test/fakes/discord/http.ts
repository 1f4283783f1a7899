import type { IncomingMessage, ServerResponse } from "node:http";
import type { Fault, Faults } from "../faults.ts";
import { parseMultipart } from "../multipart.ts";
import { type Handler, sendJson } from "../server.ts";
import { type Request, ROUTES } from "./routes.ts";
import { ApiError, refuse } from "./rules.ts";
import type { World } from "./world.ts";

/** One request, named as in `ROUTES`. A file download has the method `download`. */
export interface Call {
  readonly method: string;
  readonly body: Request["body"];
  /** Why it was refused, if it was. */
  refusal?: string;
}

const PATTERNS = [
  ...Object.entries(ROUTES).map(([method, [route, act]]) => {
    const pattern = new RegExp(`^${route.replace(" ", " /api/v10").replaceAll("*", "([^/]+)")}$`);
    return { method, pattern, act, needsToken: !/interactions|webhooks/.test(route) };
  }),
  { method: "download", pattern: /^GET \/attachments\/(\d+)\//, act: download, needsToken: false },
];

export function createHandler(world: World, faults: Faults, calls: Call[]): Handler {
  return (request, bytes, response) => {
    const { pathname, searchParams: query } = new URL(request.url ?? "", world.origin);
    const line = `${request.method} ${decodeURIComponent(pathname)}`;
    const route = PATTERNS.find(({ pattern }) => pattern.test(line));
    const { body, files } = readBody(request, bytes);
    const call: Call = { method: route?.method ?? line, body };
    calls.push(call);
    try {
      if (!route) refuse(404, 0, "404: Not Found");
      if (route.needsToken && request.headers.authorization !== `Bot ${world.token}`)
        refuse(401, 0, "401: Unauthorized");
      const fault = faults.take(call.method);
      if (fault && !(fault.type === "drop" && fault.when === "after")) return misbehave(fault, response);
      const result = route.act({ world, ids: route.pattern.exec(line)?.slice(1) ?? [], query, body, files });
      if (fault) response.destroy();
      else if (Buffer.isBuffer(result)) response.end(result);
      else if (result === undefined) response.writeHead(204).end();
      else sendJson(response, 200, result);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      call.refusal = error.message;
      sendJson(response, error.status, { code: error.code, message: error.message });
    } finally {
      world.waiting.changed();
    }
  };
}

function download({ world, ids: [id = ""], query }: Request): Buffer {
  const isSigned = query.get("hm") === String(world.signature);
  return (isSigned && world.files.get(id)) || refuse(404, 0, "This content is no longer available.");
}

function misbehave(fault: Fault, response: ServerResponse): void {
  if (fault.type === "rate-limit") {
    response.setHeader("retry-after", fault.seconds);
    sendJson(response, 429, { message: "You are being rate limited.", retry_after: fault.seconds, global: false });
  }
  if (fault.type === "error") refuse(fault.status, 0, fault.description ?? `${fault.status}: Error`);
  if (fault.type === "bad-gateway") response.writeHead(502).end("<html><h1>502 Bad Gateway</h1></html>");
  if (fault.type === "drop") response.destroy();
}

function readBody(request: IncomingMessage, bytes: Buffer): Pick<Request, "body" | "files"> {
  const contentType = request.headers["content-type"] ?? "";
  if (!contentType.startsWith("multipart/")) return { body: JSON.parse(String(bytes) || "{}"), files: [] };
  const parts = parseMultipart(contentType, bytes);
  return {
    body: JSON.parse(String(parts.find(({ name }) => name === "payload_json")?.bytes ?? "{}")),
    files: parts.filter(({ name }) => /^files\[\d]$/.test(name)),
  };
}
