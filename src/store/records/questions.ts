import type { Tx } from "../store.ts";
import type { Db } from "../tables.ts";
import type { Question } from "./tasks.ts";

const LAPSE_MS = 15 * 60_000;

/** A person has at most one open question in a thread. */
interface Asked {
  readonly threadId: string;
  readonly person: string;
}

export async function saveQuestion(tx: Tx, asked: Asked, question: Question): Promise<void> {
  await dropQuestion(tx, asked);
  await tx.db
    .insertInto("questions")
    .values({
      thread_id: asked.threadId,
      person: asked.person,
      question: JSON.stringify(question),
      expires_at: tx.nowMs + LAPSE_MS,
    })
    .execute();
}

export async function findQuestion(db: Db, asked: Asked): Promise<(Question & { expiresAtMs: number }) | undefined> {
  const row = await db
    .selectFrom("questions")
    .selectAll()
    .where("thread_id", "=", asked.threadId)
    .where("person", "=", asked.person)
    .executeTakeFirst();
  return row && { ...JSON.parse(row.question), expiresAtMs: row.expires_at };
}

export async function dropQuestion({ db }: Tx, asked: Asked): Promise<void> {
  await db.deleteFrom("questions").where("thread_id", "=", asked.threadId).where("person", "=", asked.person).execute();
}
