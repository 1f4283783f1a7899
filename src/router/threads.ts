import { randomUUID } from "node:crypto";
import { lapseSecretQuestions } from "../store/records/questions.ts";
import { openTasks } from "../store/records/tasks.ts";
import type { Row } from "../store/tables.ts";
import type { Turn } from "./turn.ts";

export type Thread = Pick<Row<"threads">, "id" | "agent" | "model" | "tokens">;

export async function findThread({ tx, conversation }: Turn): Promise<Thread | undefined> {
  if (conversation.thread_id === null) return undefined;
  return tx.db
    .selectFrom("threads")
    .select(["id", "agent", "model", "tokens"])
    .where("id", "=", conversation.thread_id)
    .executeTakeFirst();
}

/** Points the conversation at a fresh thread. Tasks of the old one still finish there. */
export async function startThread({ tx, conversation }: Turn, agent: string | null = null): Promise<Thread> {
  const thread = { id: randomUUID(), agent, model: null, tokens: 0 };
  await tx.db
    .insertInto("threads")
    .values({ ...thread, conversation_id: conversation.id, created_at: tx.nowMs })
    .execute();
  if (conversation.thread_id !== null) await lapseSecretQuestions(tx, conversation.thread_id, thread.id);
  await tx.db
    .updateTable("conversations")
    .set({ thread_id: thread.id, active_at: tx.nowMs })
    .where("id", "=", conversation.id)
    .execute();
  return thread;
}

export async function pinModel({ tx }: Turn, thread: Thread, model: string | null): Promise<Thread> {
  await tx.db.updateTable("threads").set({ model }).where("id", "=", thread.id).execute();
  return { ...thread, model };
}

/** The thread that the next task joins: the current one, unless it has been idle for too long. */
export async function threadForTask(turn: Turn): Promise<Thread> {
  const { tx, conversation, settings } = turn;
  const thread = await findThread(turn);
  const idleLimitMs = settings.session.idle_reset_minutes * 60_000;
  const isIdle = idleLimitMs > 0 && tx.nowMs - conversation.active_at > idleLimitMs;
  if (!thread || (isIdle && (await openTasks(tx.db, thread.id)).length === 0)) return startThread(turn);
  await tx.db.updateTable("conversations").set({ active_at: tx.nowMs }).where("id", "=", conversation.id).execute();
  return thread;
}
