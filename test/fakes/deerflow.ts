import { randomUUID } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { parseMultipart } from "./multipart.ts";
import { type Loopback, listen } from "./server.ts";
import { type Truthy, Waiting } from "./waiting.ts";

type Message = { type: string; id?: string; content: unknown; [key: string]: unknown };

interface RunBody {
  input: { messages: { id: string; content: string; additional_kwargs: { files: { filename: string }[] } }[] };
  metadata: object;
  context: Record<string, unknown>;
  stream_mode: string[];
  on_disconnect?: string;
}

export interface Thread {
  readonly id: string;
  readonly user: string;
  readonly uploads: Map<string, Buffer>;
  /** By virtual path. */
  readonly outputs: Map<string, Buffer>;
  readonly artifacts: string[];
  messages: Message[];
}

const MAX_UPLOAD_BYTES = 1024;

/** A run that the test plays, step by step. */
export class Run {
  readonly id = randomUUID();
  readonly thread: Thread;
  readonly body: RunBody;
  readonly #events: string[] = [];
  readonly #watchers = new Set<ServerResponse>();
  status = "running";

  constructor(thread: Thread, body: RunBody) {
    this.thread = thread;
    this.body = body;
    this.send("metadata", { run_id: this.id, thread_id: thread.id });
    // The Gateway gives the message's id to a reminder, and puts recalled memory before the message itself.
    const [{ id, content }] = body.input.messages;
    const hidden = { additional_kwargs: { hide_from_ui: true } };
    const node = "DynamicContextMiddleware.before_agent";
    this.add({ type: "system", id, content: "HIDDEN date", ...hidden }, node);
    this.add({ type: "human", id: `${id}__memory`, content: "HIDDEN memory", ...hidden }, node);
    this.add({ type: "human", id: `${id}__user`, name: "user-input", content }, node);
  }

  get text(): string {
    return this.body.input.messages[0].content;
  }

  send(event: string, data: unknown): void {
    const frame = `event: ${event}\ndata: ${JSON.stringify(data)}\nid: ${this.#events.length}\n\n`;
    this.#events.push(frame);
    for (const watcher of this.#watchers) watcher.write(frame);
  }

  /** Streams a message without storing it. */
  stream(message: Message, node = "model", namespace = `${node}:1`): void {
    this.send("messages", [message, { langgraph_node: node, langgraph_checkpoint_ns: namespace }]);
  }

  add(message: Message, node = "model"): this {
    this.thread.messages.push({ additional_kwargs: {}, ...message });
    this.stream(message, node);
    return this;
  }

  say(...chunks: string[]): this {
    const id = `lc_run--${randomUUID()}`;
    for (const content of ["", ...chunks, ""]) this.stream({ type: "AIMessageChunk", id, content, tool_calls: [] });
    this.thread.messages.push({ type: "ai", id, content: chunks.join(""), additional_kwargs: {}, tool_calls: [] });
    return this;
  }

  call(name: string, args: object, result: object): this {
    this.add({ type: "ai", id: randomUUID(), content: "", tool_calls: [{ name, args }] });
    return this.add({ type: "tool", name, content: "OK", ...result }, "tools");
  }

  /** As in DeerFlow, a file need not exist to be presented. */
  present(files: Record<string, string | Buffer | undefined>): this {
    const { outputs, artifacts } = this.thread;
    const filepaths = Object.entries(files).map(([name, content]) => {
      const path = `/mnt/user-data/outputs/${name}`;
      if (content !== undefined) outputs.set(path, Buffer.from(content));
      if (!artifacts.includes(path)) artifacts.push(path);
      return path;
    });
    return this.call("present_files", { filepaths }, {});
  }

  ask(question: string, labels?: string[]): this {
    const options = labels?.map((label, index) => ({ id: `option-${index + 1}`, label, value: label }));
    const content = [`❓ ${question}`, ...(labels ?? []).map((label, index) => `  ${index + 1}. ${label}`)].join("\n");
    return this.call("ask_clarification", { question }, { content, artifact: { human_input: { question, options } } });
  }

  end(status = "success"): void {
    this.status = status;
    this.send("end", null);
    for (const watcher of this.#watchers) watcher.end();
  }

  cutStreams(): void {
    for (const watcher of this.#watchers) watcher.destroy();
  }

  join(response: ServerResponse): ServerResponse {
    response.writeHead(200, { "content-type": "text/event-stream" }).write(`: heartbeat\n\n${this.#events.join("")}`);
    if (this.status !== "running") return response.end();
    this.#watchers.add(response);
    return response.on("close", () => {
      this.#watchers.delete(response);
      if (this.status === "running" && this.body.on_disconnect !== "continue") this.end("interrupted");
    });
  }
}

/** The part of DeerFlow 2.1's Gateway that the bridge calls. */
export class FakeDeerflow {
  readonly token = "gateway-token-0123456789";
  readonly runs: Run[] = [];
  readonly #threads = new Map<string, Thread>();
  readonly #waiting = new Waiting(() => `Runs: ${this.runs.map((run) => `${run.text} (${run.status})`).join(", ")}`);
  #server: Loopback | undefined;
  #taken = 0;

  static async start(): Promise<FakeDeerflow> {
    const gateway = new FakeDeerflow();
    gateway.#server = await listen((request, body, response) => {
      gateway.#answer(request, body, response);
      gateway.#waiting.changed();
    });
    return gateway;
  }

  get url(): string {
    return this.#server?.url ?? "";
  }

  nextRun(): Promise<Run> {
    const index = this.#taken++;
    return this.waitFor(() => this.runs[index]);
  }

  waitFor<T>(condition: () => T): Promise<Truthy<T>> {
    return this.#waiting.until(condition);
  }

  async close(): Promise<void> {
    await this.#server?.close();
  }

  #answer({ method, url = "", headers }: IncomingMessage, body: Buffer, response: ServerResponse): ServerResponse {
    const reply = (value: unknown, status = 200) =>
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(value));
    const refuse = (status: number, detail: unknown) => reply({ detail }, status);
    if (method === "POST" && headers.cookie !== `csrf_token=${headers["x-csrf-token"]}`) return refuse(403, "CSRF");
    if (headers["x-deerflow-internal-token"] !== this.token) return refuse(401, { code: "not_authenticated" });
    const user = String(headers["x-deerflow-owner-user-id"] ?? "default");
    const { pathname } = new URL(url, this.url);
    if (pathname === "/api/models")
      return reply({ models: ["fast", "deep"].map((name) => ({ name, model: `${name}-1` })) });
    if (pathname === "/api/threads") {
      const id = JSON.parse(String(body)).thread_id;
      if (!/^[\w-]{1,64}$/.test(id)) return refuse(422, "Invalid thread_id");
      const fresh = { id, user, uploads: new Map(), outputs: new Map(), artifacts: [], messages: [] };
      if (!this.#threads.has(id)) this.#threads.set(id, fresh);
      return reply({ thread_id: id, status: "idle" });
    }

    const [, , , threadId, part, ...rest] = pathname.split("/").map(decodeURIComponent);
    const thread = this.#threads.get(threadId);
    if (thread?.user !== user) return refuse(404, `Thread ${threadId} not found`);
    if (part === "state") return reply({ values: thread.messages.length > 0 ? thread : {} });
    if (part === "artifacts") {
      const bytes = thread.outputs.get(`/${rest.join("/")}`);
      return bytes ? response.end(bytes) : refuse(404, "Artifact not found");
    }
    if (part === "uploads") {
      const [{ fileName: filename = "", bytes }] = parseMultipart(headers["content-type"] ?? "", body);
      if (bytes.length > MAX_UPLOAD_BYTES) return refuse(413, "File too large");
      thread.uploads.set(filename, bytes);
      const files = [{ filename, size: bytes.length, virtual_path: `/mnt/user-data/uploads/${filename}` }];
      return reply({ success: true, files, skipped_files: [] });
    }

    const runs = this.runs.filter((run) => run.thread === thread);
    const record = ({ id, status, body }: Run) => ({ run_id: id, status, metadata: body.metadata });
    if (rest.length === 0 && method === "GET") return reply(runs.map(record).reverse());
    if (rest.length === 0) {
      const started = new Run(thread, JSON.parse(String(body)));
      this.runs.push(started);
      if (!/^[\w-]+$/.test(user)) started.end("error");
      return reply(record(started));
    }
    const run = runs.find(({ id }) => id === rest[0]);
    if (!run) return refuse(404, "Run not found");
    if (rest[1] === "join") return run.join(response);
    if (rest[1] !== "cancel") return reply(record(run));
    if (run.status !== "running") return refuse(409, "Run is not cancellable");
    run.end("interrupted");
    return response.writeHead(202).end();
  }
}
