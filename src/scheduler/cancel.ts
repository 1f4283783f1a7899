import { dropQuestion, findQuestion } from "../store/records/questions.ts";
import { removeDraft } from "../store/records/replies.ts";
import { eraseText, taskFrom } from "../store/records/tasks.ts";
import type { Tx } from "../store/store.ts";
import { endTask } from "./claims.ts";

/** Every open task that matches all that is given. */
export interface Selection {
  readonly taskId?: number;
  readonly conversationId?: number;
  readonly threadId?: string;
  readonly person?: string;
}

/** Ends running and queued tasks, and counts them. Their processes are killed once this is committed. */
export async function cancelTasks(tx: Tx, selection: Selection): Promise<{ running: number; queued: number }> {
  const columns = {
    id: selection.taskId,
    conversation_id: selection.conversationId,
    thread_id: selection.threadId,
    person: selection.person,
  };
  const rows = await tx.db
    .selectFrom("tasks")
    .selectAll()
    .where("state", "in", ["running", "queued"])
    .where((task) => task.and(columns))
    .execute();
  const tasks = rows.map(taskFrom);
  for (const task of tasks) {
    await endTask(tx, task, "cancelled");
    // It may be the secret itself, not yet matched to its question.
    if ((await findQuestion(tx.db, task))?.secret) await eraseText(tx, task);
    await removeDraft(tx, task.conversationId, task.draftIds);
    tx.signal({ type: "cancelled", taskId: task.id });
  }
  for (const task of tasks) await dropQuestion(tx, task);
  const running = tasks.filter((task) => task.state === "running").length;
  return { running, queued: tasks.length - running };
}
