import type { IncomingMessage, ServerResponse } from "node:http";
import type { Fault, Faults } from "../faults.ts";
import { parseMultipart } from "../multipart.ts";
import { type Handler, sendJson } from "../server.ts";
import { METHODS, type Params } from "./methods.ts";
import { ApiError } from "./rules.ts";
import type { World } from "./world.ts";

/** One request. A file download has the method `download`. */
export interface Call {
  readonly method: string;
  readonly params: Params;
  /** Why it was refused, if it was. */
  refusal?: string;
}

interface Service {
  readonly world: World;
  readonly token: string;
  readonly faults: Faults;
  readonly calls: Call[];
  changed(call: Call): void;
}

const JSON_FIELDS = new Set(["reply_parameters", "reply_markup"]);

export function createHandler({ world, token, faults, calls, changed }: Service): Handler {
  async function act({ method, params }: Call, response: ServerResponse): Promise<unknown> {
    if (method === "download") return world.files.get(params.file_id ?? "") ?? notFound();
    const run = Object.hasOwn(METHODS, method) ? METHODS[method] : undefined;
    return (run ?? notFound())(world, params, (end) => response.once("close", end));
  }

  return async (request, body, response) => {
    const [, isFile, givenToken, rest = ""] = /^\/(file\/)?bot([^/]+)\/(.+)$/.exec(request.url ?? "") ?? [];
    const call: Call = isFile
      ? { method: "download", params: { file_id: rest.replace("documents/", "") } }
      : { method: rest, params: readParams(request, body) };
    calls.push(call);
    try {
      if (givenToken === undefined) notFound();
      if (givenToken !== token) throw new ApiError(401, "Unauthorized");
      const fault = faults.take(call.method);
      if (fault && !(fault.type === "drop" && fault.when === "after")) return misbehave(fault, response);
      const acting = act(call, response);
      // A poll confirms updates as it starts, and may then be held for long.
      if (call.method === "getUpdates") changed(call);
      const result = await acting;
      if (fault) response.destroy();
      else if (Buffer.isBuffer(result)) response.end(result);
      else sendJson(response, 200, { ok: true, result });
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      const { status, message: description, parameters } = error;
      call.refusal = description;
      sendJson(response, status, { ok: false, error_code: status, description, parameters });
    } finally {
      changed(call);
    }
  };
}

function misbehave(fault: Fault, response: ServerResponse): void {
  if (fault.type === "rate-limit") {
    throw new ApiError(429, `Too Many Requests: retry after ${fault.seconds}`, { retry_after: fault.seconds });
  }
  if (fault.type === "error") throw new ApiError(fault.status, fault.description ?? "Internal Server Error");
  if (fault.type === "bad-gateway") response.writeHead(502).end("<html><h1>502 Bad Gateway</h1></html>");
  if (fault.type === "drop") response.destroy();
}

function notFound(): never {
  throw new ApiError(404, "Not Found");
}

function readParams(request: IncomingMessage, body: Buffer): Params {
  const contentType = request.headers["content-type"] ?? "";
  if (!contentType.startsWith("multipart/")) return body.length > 0 ? JSON.parse(body.toString()) : {};
  const parts = parseMultipart(contentType, body);
  const fields = parts
    .filter(({ fileName }) => fileName === undefined)
    .map(({ name, bytes }) => {
      const value = bytes.toString();
      if (value.startsWith("attach://")) return [name, parts.find((part) => `attach://${part.name}` === value)];
      return [name, JSON_FIELDS.has(name) ? JSON.parse(value) : value];
    });
  return Object.fromEntries(fields);
}
