import { setMaxListeners } from "node:events";
import {
  DefaultRestOptions,
  REST,
  type RESTOptions,
  type RequestData,
  type RequestMethod,
  type RouteLike,
} from "discord.js";
import { ChannelError } from "../../../src/contract/channel.ts";
import type { DiscordSettings } from "../platform.ts";
import type { Timing } from "../timing.ts";
import { classify } from "./failures.ts";

/** The SDK sits out a shorter rate limit. A longer one goes to the caller, who can be stopped meanwhile. */
const MAX_RATE_WAIT_MS = 1100;

export interface Request extends Pick<RequestData, "body" | "files" | "auth"> {
  readonly query?: Record<string, string>;
  /** Repeating it could make a second message. */
  readonly isPosting?: boolean;
}

/** For a call that others wait on, or that is cheaper to finish than to abort. Its deadline still holds. */
export const NEVER = new AbortController().signal;

/**
 * The SDK hands its forms to the process's global dispatcher. That belongs to whichever undici loaded first, and Slack's
 * does not know them, so they are encoded here.
 */
const makeRequest: RESTOptions["makeRequest"] = async (url, init) => {
  if (typeof init.body !== "object" || !(init.body instanceof FormData))
    return DefaultRestOptions.makeRequest(url, init);
  const form = new Response(init.body);
  const headers = { ...(init.headers as Record<string, string>), ...Object.fromEntries(form.headers) };
  return DefaultRestOptions.makeRequest(url, { ...init, headers, body: await form.arrayBuffer() });
};

/** discord.js's REST client, with one attempt and a deadline for each call. Nothing that it throws holds a token. */
export class Api {
  readonly options: Partial<RESTOptions>;
  readonly origin: string;
  readonly #rest: REST;
  readonly #token: string;
  readonly #timing: Timing;

  constructor(settings: DiscordSettings, timing: Timing) {
    this.origin = new URL(settings.api_url).origin;
    this.options = {
      api: settings.api_url.replace(/(\/v\d+)?\/*$/, ""),
      cdn: this.origin,
      mediaProxy: this.origin,
      makeRequest,
      retries: 0,
      offset: 0,
      timeout: timing.callDeadlineMs,
      rejectOnRateLimit: ({ retryAfter }) => retryAfter > MAX_RATE_WAIT_MS,
    };
    this.#rest = new REST({ ...this.options, timeout: timing.uploadDeadlineMs, handlerSweepInterval: 60_000 });
    this.#token = settings.bot_token;
    this.#timing = timing;
  }

  /** Rejects with a ChannelError. */
  async call<T>(method: `${RequestMethod}`, route: RouteLike, request: Request, signal: AbortSignal): Promise<T> {
    if (signal.aborted) throw new ChannelError("The call to Discord was cancelled.", { kind: "retry" });
    const { query, isPosting, ...data } = request;
    const deadlineMs = data.files ? this.#timing.uploadDeadlineMs : this.#timing.callDeadlineMs;
    // The SDK never removes its listener, so it gets a signal that lasts for one call.
    const attempt = new AbortController();
    const cancel = (): void => attempt.abort("the call was cancelled");
    const timer = setTimeout(() => attempt.abort(`no answer in ${Math.ceil(deadlineMs / 1000)} s`), deadlineMs);
    setMaxListeners(0, signal);
    signal.addEventListener("abort", cancel);
    try {
      // The SDK forgets its token after any 401.
      return (await this.#rest.setToken(this.#token).request({
        ...data,
        method: method as RequestMethod,
        fullRoute: route,
        query: new URLSearchParams(query),
        signal: attempt.signal,
      })) as T;
    } catch (error) {
      throw classify(error, { isPosting, ended: attempt.signal.reason });
    } finally {
      clearTimeout(timer);
      signal.removeEventListener("abort", cancel);
    }
  }
}
