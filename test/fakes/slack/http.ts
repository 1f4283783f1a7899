import type { IncomingMessage, ServerResponse } from "node:http";
import type { Fault, Faults } from "../faults.ts";
import { parseMultipart } from "../multipart.ts";
import { type Handler, sendJson } from "../server.ts";
import { METHODS, type Params } from "./methods.ts";
import { ApiError, refuse, show } from "./rules.ts";
import type { World } from "./world.ts";

/** One request: a Web API method, or `upload`, `download` or `respond`. */
export interface Call {
  readonly method: string;
  readonly params: Params;
  /** Why it was refused, if it was. */
  refusal?: string;
}

interface Service {
  readonly world: World;
  readonly tokens: { bot: string; app: string };
  readonly faults: Faults;
  readonly calls: Call[];
  changed(): void;
}

const SIGN_IN_PAGE = { type: "text/html; charset=utf-8", bytes: "<!DOCTYPE html><title>Sign in | Slack</title>" };

export function createHandler({ world, tokens, faults, calls, changed }: Service): Handler {
  function act(
    { method, params }: Call,
    { headers }: IncomingMessage,
    body: Buffer,
  ): { type: string; bytes: Buffer | string } {
    const token = method === "apps.connections.open" ? tokens.app : tokens.bot;
    const isAuthorized = headers.authorization === `Bearer ${token}`;
    const file = world.files.get(params.id ?? "");
    if (method === "download") {
      if (!isAuthorized || !world.hasScope("files:read") || !file?.bytes) return SIGN_IN_PAGE;
      return { type: file.mimetype, bytes: file.bytes };
    }
    let result = {};
    if (method === "upload") {
      (file ?? refuse("file_not_found")).bytes = parseMultipart(headers["content-type"] ?? "", body)[0]?.bytes;
    } else if (method === "respond") {
      respond(world, params.id ?? "", body);
    } else {
      if (!isAuthorized) refuse("invalid_auth");
      result = (METHODS[method] ?? refuse("unknown_method"))(world, params);
    }
    return { type: "application/json", bytes: JSON.stringify({ ok: true, ...result }) };
  }

  return (request, body, response) => {
    const [, route = "", id = ""] = (request.url ?? "").split("/");
    const isApi = route === "api";
    const call: Call = isApi
      ? { method: id, params: Object.fromEntries(new URLSearchParams(String(body))) }
      : { method: route, params: { id } };
    calls.push(call);
    try {
      const fault = faults.take(call.method);
      if (fault && !(fault.type === "drop" && fault.when === "after")) return misbehave(fault, response);
      const { type, bytes } = act(call, request, body);
      if (fault) response.destroy();
      else response.writeHead(200, { "content-type": type, "x-oauth-scopes": [...world.scopes].join(",") }).end(bytes);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      call.refusal = error.message;
      sendJson(response, isApi ? 200 : 404, { ok: false, error: error.message, ...error.extra });
    } finally {
      changed();
    }
  };
}

/** As on Slack, an answer to a press replaces its message unless it says otherwise. */
function respond(world: World, id: string, body: Buffer): void {
  const target = world.responseUrls.get(id);
  if (!target || ++target.uses > 5) refuse("used_url");
  const { chat, user, on } = target;
  const { text, blocks, replace_original, delete_original, response_type } = JSON.parse(String(body));
  const onlyFor = response_type === "in_channel" ? undefined : user;
  if (on && delete_original) on.isDeleted = true;
  else if (on && replace_original !== false) world.revise(chat, on, show(text, blocks));
  else world.publish(chat, { ...show(text, blocks), topic: undefined, onlyFor });
}

/** An error with status 200 is refused with its description as the code. */
function misbehave(fault: Fault, response: ServerResponse): void {
  if (fault.type === "rate-limit") {
    sendJson(response.setHeader("retry-after", fault.seconds), 429, { ok: false, error: "ratelimited" });
  }
  if (fault.type === "error")
    sendJson(response, fault.status, { ok: false, error: fault.description ?? "fatal_error" });
  if (fault.type === "bad-gateway") response.writeHead(502).end("<html><h1>502 Bad Gateway</h1></html>");
  if (fault.type === "drop") response.destroy();
}
