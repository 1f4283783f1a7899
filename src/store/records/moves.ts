import type { Tx } from "../store.ts";
import { expiring } from "./expiring.ts";

/** Follows a chat to its new id, with its threads and waiting replies. Safe to repeat. */
export async function moveChat(tx: Tx, channel: string, fromChat: string, toChat: string): Promise<void> {
  await expiring<string>(tx, "former-chat").set(`${channel}:${toChat}`, fromChat);
  const inChannel = tx.db.selectFrom("conversations").selectAll().where("channel", "=", channel);
  const existing = await inChannel.where("chat", "=", toChat).execute();
  for (const old of await inChannel.where("chat", "=", fromChat).execute()) {
    const successor = existing.find(({ topic, person }) => topic === old.topic && person === old.person);
    if (successor) await merge(tx, old.id, successor.id);
    else await tx.db.updateTable("conversations").set({ chat: toChat }).where("id", "=", old.id).execute();
  }
}

/** The id that a chat had before it moved, under which the config may still name it. */
export function formerChat(tx: Tx, channel: string, chat: string): Promise<string | undefined> {
  return expiring<string>(tx, "former-chat").get(`${channel}:${chat}`);
}

/** A message from the new chat came before the news of the move. The older conversation goes on, with both's rows. */
async function merge({ db, signal }: Tx, keptId: number, droppedId: number): Promise<void> {
  for (const table of ["threads", "tasks", "replies", "held", "schedules"] as const) {
    await db.updateTable(table).set({ conversation_id: keptId }).where("conversation_id", "=", droppedId).execute();
  }
  const { chat } = await db
    .deleteFrom("conversations")
    .where("id", "=", droppedId)
    .returning("chat")
    .executeTakeFirstOrThrow();
  await db.updateTable("conversations").set({ chat }).where("id", "=", keptId).execute();
  signal({ type: "rescan" });
}
