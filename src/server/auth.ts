import { createHash, timingSafeEqual } from "node:crypto";
import type { MiddlewareHandler } from "hono";
import { refusal } from "./requests.ts";

/** Lets through whoever has one of the tokens: as a bearer token, or in `X-Api-Key`, where LangGraph's clients put it. */
export function needToken(...tokens: (string | undefined)[]): MiddlewareHandler {
  const digests = tokens.filter((token) => token !== undefined).map(digestOf);
  return (c, next) => {
    const bearer = /^Bearer +(\S+)$/i.exec(c.req.header("Authorization") ?? "")?.[1];
    const given = digestOf(bearer ?? c.req.header("X-Api-Key") ?? "");
    if (digests.some((digest) => timingSafeEqual(digest, given))) return next();
    c.header("WWW-Authenticate", "Bearer");
    throw refusal(401, "The token is missing or wrong. Send http.token as: Authorization: Bearer TOKEN");
  };
}

/** Digests have one length, so a comparison gives away nothing of the token's. */
function digestOf(token: string): Buffer {
  return createHash("sha256").update(token).digest();
}
