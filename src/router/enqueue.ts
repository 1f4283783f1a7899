import type { IncomingMessage } from "../contract/incoming.ts";
import { say } from "../messages/en.ts";
import { isFirstIn } from "../store/records/expiring.ts";
import { addTask, countQueued, type NewTask, type TaskRequest } from "../store/records/tasks.ts";
import { agentOfThread } from "./choose.ts";
import { type Thread, threadForTask } from "./threads.ts";
import { answer, type Turn } from "./turn.ts";

/** Binds a message to its thread and agent, as a task. A command names the agent, and gives the text after its name. */
export async function enqueueMessage(
  turn: Turn,
  message: IncomingMessage,
  command?: { agent: string; text: string },
): Promise<void> {
  const { files_per_task } = turn.config.limits;
  if (message.attachments.length > files_per_task) {
    return answer(turn, say.limits.tooManyFiles(message.attachments.length, files_per_task));
  }
  const thread = await threadForTask(turn);
  const request: TaskRequest = {
    text: command?.text ?? message.text,
    attachments: message.attachments,
    quote: message.quote,
    messageId: message.id,
    isNative: turn.isNative,
    replyTo: turn.replyTo,
    senderName: turn.caller.name,
    isOwner: turn.caller.isOwner,
    isDirect: turn.isDirect,
    byCommand: command !== undefined,
    joinsTopic: await joinsTopic(turn, message),
  };
  await enqueue(turn, thread, { agent: command?.agent ?? agentOfThread(turn, thread).name, request });
}

export async function enqueue(
  turn: Turn,
  thread: Thread,
  task: Pick<NewTask, "agent" | "request" | "fileIds" | "answers">,
): Promise<void> {
  const { tx, conversation, caller, config } = turn;
  const limit = config.limits.queued_per_thread;
  if ((await countQueued(tx.db, thread.id)) >= limit) {
    const isNews = turn.isNative || (await isFirstIn(tx, 60_000, `full:${caller.person}:${thread.id}`));
    return isNews ? answer(turn, say.limits.queueFull(limit)) : undefined;
  }
  await addTask(tx, {
    ...task,
    threadId: thread.id,
    conversationId: conversation.id,
    channel: conversation.channel,
    person: caller.person,
  });
  if (turn.isNative) await answer(turn, say.command.received);
}

/** Whether this is the first request in a topic that people began without the bot. */
async function joinsTopic({ tx, conversation }: Turn, message: IncomingMessage): Promise<boolean> {
  if (conversation.topic === "" || message.isDirect || message.isTopLevel) return false;
  const earlier = await tx.db
    .selectFrom("threads")
    .innerJoin("tasks", "tasks.thread_id", "threads.id")
    .select("tasks.id")
    .where("threads.conversation_id", "=", conversation.id)
    .limit(1)
    .executeTakeFirst();
  return earlier === undefined;
}
