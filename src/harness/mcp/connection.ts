import {
  type CallToolResult,
  Client,
  ProtocolError,
  SSEClientTransport,
  SseError,
  StreamableHTTPClientTransport,
  type Tool,
  type Transport,
} from "@modelcontextprotocol/client";
import type { Logger } from "pino";
import type { McpServerConfig } from "../../config/mcp.ts";
import type { Tokens } from "./oauth.ts";
import { ProcessTransport } from "./process.ts";

export type ListedTool = Tool;

interface Options {
  readonly settings: McpServerConfig;
  readonly tokens: Tokens | undefined;
  readonly timing: { readonly connectMs: number; readonly callMs: number; readonly pingMs: number };
  readonly log: Logger;
  /** Once connected, and again whenever the list changes. */
  onTools(tools: readonly ListedTool[]): void;
}

/** One session with a server. Importing this file loads the MCP client. */
export class Connection {
  readonly #options: Options;
  readonly #client = new Client({ name: "deerbridge", version: "1" });
  readonly #transport: Transport;
  readonly #lost = new AbortController();
  #isReady = false;
  #isChecking = false;

  constructor(options: Options) {
    this.#options = options;
    this.#transport = transportFor(options);
  }

  /** Connects, and resolves with the cause when that fails or the session is lost. Call `close` afterwards. */
  async run(signal: AbortSignal): Promise<unknown> {
    const lose = (cause: unknown): void => this.#lost.abort(cause);
    const lost = new Promise((resolve) => this.#lost.signal.addEventListener("abort", resolve));
    const { connectMs } = this.#options.timing;
    const deadline = setTimeout(() => lose(`It did not answer in ${connectMs / 1000} seconds.`), connectMs);
    signal.addEventListener("abort", lose);
    this.#client.onclose = () => {
      if (this.#transport instanceof ProcessTransport) lose(this.#transport.ending);
      // The client closes a connection that is refused before it reports why.
      else setImmediate(lose, "It closed the connection.");
    };
    // An SSE session ends with its stream.
    this.#client.onerror = (error) => (error instanceof SseError ? lose(error) : this.#check());
    this.#client.setNotificationHandler("notifications/tools/list_changed", () => this.#list().catch(lose));
    this.#client
      .connect(this.#transport, { timeout: connectMs })
      .then(() => this.#list())
      .then(() => clearTimeout(deadline), lose);
    await lost;
    clearTimeout(deadline);
    signal.removeEventListener("abort", lose);
    return this.#lost.signal.reason;
  }

  /** Sent once, whatever becomes of it. */
  async call(name: string, input: Readonly<Record<string, unknown>>, signal: AbortSignal): Promise<CallToolResult> {
    // Only a call that listens for progress is sent any.
    const options = {
      signal,
      timeout: this.#options.timing.callMs,
      resetTimeoutOnProgress: true,
      onprogress: () => {},
    };
    try {
      return await this.#client.request({ method: "tools/call", params: { name, arguments: input } }, options);
    } catch (error) {
      if (error instanceof ProtocolError) return { isError: true, content: [{ type: "text", text: error.message }] };
      if (!signal.aborted) this.#check();
      throw error;
    }
  }

  async close(): Promise<void> {
    await this.#transport.close();
  }

  async #list(): Promise<void> {
    const hasTools = this.#client.getServerCapabilities()?.tools;
    const { tools } = hasTools ? await this.#client.listTools(undefined, { cacheMode: "bypass" }) : { tools: [] };
    this.#isReady = true;
    if (!this.#lost.signal.aborted) this.#options.onTools(tools);
  }

  /** One failure does not show that the session is over, and ending it would fail other people's calls. */
  #check(): void {
    if (!this.#isReady || this.#isChecking || this.#lost.signal.aborted) return;
    this.#isChecking = true;
    void this.#client
      .ping({ timeout: this.#options.timing.pingMs })
      .catch((error: unknown) => error instanceof ProtocolError || this.#lost.abort(error))
      .then(() => {
        this.#isChecking = false;
      });
  }
}

function transportFor({ settings, tokens, log }: Options): Transport {
  if (settings.transport === "stdio") return new ProcessTransport(settings, log);
  const Remote = settings.transport === "sse" ? SSEClientTransport : StreamableHTTPClientTransport;
  return new Remote(new URL(settings.url), { requestInit: { headers: settings.headers }, authProvider: tokens });
}
