import { setMaxListeners } from "node:events";
import { Api, GrammyError, HttpError, type RawApi } from "grammy";
import { ChannelError } from "../../src/contract/channel.ts";
import { cancelled, Refusal, unanswered } from "./failures.ts";
import type { TelegramSettings } from "./platform.ts";

type Method = keyof RawApi;
type Result<M extends Method> = Awaited<ReturnType<RawApi[M]>>;
export type Payload<M extends Method> = NonNullable<Parameters<RawApi[M]>[0]>;

/** Above every deadline of ours, so that grammy's own never ends a slow upload. */
const SDK_TIMEOUT_SECONDS = 24 * 3600;

/** grammy's API client, with a deadline on each call. Nothing that it throws holds the token. */
export class Client {
  readonly root: string;
  readonly deadlineMs: number;
  readonly #token: string;
  readonly #api: RawApi;

  constructor(settings: TelegramSettings, deadlineMs: number) {
    this.root = settings.api_url.replace(/\/+$/, "");
    this.deadlineMs = deadlineMs;
    this.#token = settings.bot_token;
    this.#api = new Api(this.#token, { apiRoot: this.root, timeoutSeconds: SDK_TIMEOUT_SECONDS }).raw;
  }

  /** Rejects with a ChannelError: a Refusal if Telegram answered. */
  async call<M extends Method>(
    method: M,
    payload: M extends "getMe" | "getWebhookInfo" ? undefined : Payload<M>,
    signal: AbortSignal,
    deadlineMs = this.deadlineMs,
  ): Promise<Result<M>> {
    if (signal.aborted) throw new ChannelError("The call to Telegram was cancelled.", { kind: "retry" });
    // AbortSignal.any would leak on Node 20, where the long-lived signal keeps a record of every call.
    const attempt = new AbortController();
    const cancel = (): void => attempt.abort();
    const timer = setTimeout(() => attempt.abort(`no answer in ${Math.ceil(deadlineMs / 1000)} s`), deadlineMs);
    // Many calls may share one signal, and each removes its listener.
    setMaxListeners(0, signal);
    signal.addEventListener("abort", cancel);
    try {
      // grammy types its signal as a polyfill's, and takes the built-in one just as well.
      const invoke = this.#api[method] as (...args: unknown[]) => Promise<Result<M>>;
      return await (payload ? invoke(payload, attempt.signal) : invoke(attempt.signal));
    } catch (error) {
      // grammy's errors are never kept as a cause: they hold the URL with the token, and the message's text.
      if (!(error instanceof GrammyError)) {
        if (signal.aborted) throw cancelled(method);
        throw unanswered(method, error instanceof HttpError ? error.error : error, attempt.signal.reason);
      }
      throw new Refusal(method, error.error_code, this.#hideToken(String(error.description)), error.parameters);
    } finally {
      clearTimeout(timer);
      signal.removeEventListener("abort", cancel);
    }
  }

  /** The result holds the token. */
  fileUrl(filePath: string): string {
    // A server in local mode gives a path on its own disk, inside a folder that is named after the token.
    const relative = filePath.split(`/${this.#token}/`).at(-1) ?? filePath;
    return `${this.root}/file/bot${this.#token}/${relative.split("/").map(encodeURIComponent).join("/")}`;
  }

  #hideToken(text: string): string {
    return text.replaceAll(this.#token.slice(this.#token.indexOf(":") + 1), "[token]");
  }
}
