// Reading a request, and refusing one.
import type { Context, MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { HTTPException } from "hono/http-exception";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import type { z } from "zod";

export const MIB = 1024 * 1024;

/** Thrown, it becomes `{detail}`. The detail names the cause and the fix, and holds no secret. */
export function refusal(status: ContentfulStatusCode, detail: string): HTTPException {
  return new HTTPException(status, { message: detail });
}

export function limitBody(megabytes: number): MiddlewareHandler {
  return bodyLimit({
    maxSize: megabytes * MIB,
    onError(c) {
      // The rest of the body is never read, so the connection can carry no other request.
      c.header("Connection", "close");
      throw refusal(413, `The body is over ${megabytes} MB. Send less at a time.`);
    },
  });
}

const limitJson = limitBody(1);

/** The request's JSON, bounded and checked. No body counts as `{}`. */
export async function bodyOf<T>(c: Context, schema: z.ZodType<T>): Promise<T> {
  await limitJson(c, async () => {});
  const result = schema.safeParse(parse(await c.req.text()));
  if (result.success) return result.data;
  const problems = result.error.issues
    .slice(0, 5)
    .map(({ path, message }) => `${path.join(".") || "body"}: ${message}`);
  throw refusal(422, problems.join("; "));
}

function parse(text: string): unknown {
  try {
    return text.trim() === "" ? {} : JSON.parse(text);
  } catch {
    throw refusal(400, "The body is not JSON.");
  }
}
