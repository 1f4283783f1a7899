import { EventEmitter, once } from "node:events";
import type { RunEvent } from "../contract/run.ts";
import { hasUndelivered, type Reply } from "../store/records/replies.ts";
import { findTask, type Task } from "../store/records/tasks.ts";
import type { Db } from "../store/tables.ts";
import type { Answer } from "./types.ts";

const STATUSES: Partial<Record<Task["state"], Answer["status"]>> = { done: "success", asked: "needs_input" };

/** One request, and all that its conversation is sent until it falls quiet. */
export class Exchange {
  readonly conversationId: number;
  readonly #db: Db;
  readonly #news = new EventEmitter();
  /** By key, since a send may be repeated. */
  readonly #received = new Map<string, Reply & { readonly data?: Uint8Array }>();
  #listener?: (event: RunEvent) => void;
  #isStale = false;

  constructor(db: Db, conversationId: number) {
    this.#db = db;
    this.conversationId = conversationId;
  }

  /** Forgets what came before the request, such as a schedule's firing or the end of a cancelled task. */
  begin(listener: (event: RunEvent) => void): void {
    this.#received.clear();
    this.#listener = listener;
  }

  hear(event: RunEvent): void {
    this.#listener?.(event);
  }

  receive(reply: Reply, data?: Uint8Array): void {
    this.#received.set(reply.key, { ...reply, data });
    this.wake();
  }

  wake(): void {
    this.#isStale = true;
    this.#news.emit("change");
  }

  /** Resolves when the conversation has no open task, and each of its replies has been received. */
  async quiet(signal: AbortSignal): Promise<void> {
    for (;;) {
      signal.throwIfAborted();
      this.#isStale = false;
      if (await this.#isQuiet()) return;
      if (!this.#isStale) await once(this.#news, "change", { signal });
    }
  }

  /** A command answers without a task. Beside a task's replies, the others are notices such as "queued". */
  async answer(wantsTask: boolean): Promise<Omit<Answer, "conversation">> {
    const all = [...this.#received.values()];
    const taskId = all.findLast((reply) => reply.taskId !== undefined)?.taskId;
    const replies = all.filter((reply) => taskId === undefined || reply.taskId !== undefined);
    const texts = replies.flatMap(({ content }) => ("markdown" in content ? [content] : []));
    const task = taskId === undefined ? undefined : await findTask(this.#db, taskId);
    const ended = task ? STATUSES[task.state] : wantsTask || all.length === 0 ? undefined : "success";
    return {
      status: (task && (await hasUndelivered(this.#db, task.id)) ? undefined : ended) ?? "failed",
      text: texts.map(({ markdown }) => markdown).join("\n\n"),
      files: replies.flatMap(({ content, data }) =>
        "file" in content && data ? [{ name: content.file.name, mediaType: content.file.mediaType, data }] : [],
      ),
      choices: texts.at(-1)?.choices ?? [],
      result: task?.result,
    };
  }

  /** Tasks come first, since a task's end is committed with its replies. */
  async #isQuiet(): Promise<boolean> {
    const open = await this.#db
      .selectFrom("tasks")
      .select("id")
      .where("state", "in", ["running", "queued"])
      .where("conversation_id", "=", this.conversationId)
      .limit(1)
      .executeTakeFirst();
    if (open) return false;
    const pending = await this.#db
      .selectFrom("replies")
      .select(["key", "content"])
      .where("state", "=", "pending")
      .where("conversation_id", "=", this.conversationId)
      .execute();
    // A blank reply is never sent.
    return pending.every(({ key, content }) => this.#received.has(key) || JSON.parse(content).markdown?.trim() === "");
  }
}
