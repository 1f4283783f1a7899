import type { Quote } from "../contract/incoming.ts";
import { addressOf, getConversation } from "../store/records/conversations.ts";
import type { Task } from "../store/records/tasks.ts";
import type { Work } from "./work.ts";

const MAX_MESSAGES = 50;
const READ_TIMEOUT_MS = 20_000;

/** What people said in a topic before the bot was called into it. The task can go on without it. */
export async function earlierTalk({ store, channel, signal, log }: Work, task: Task): Promise<Quote[]> {
  const { joinsTopic, messageId } = task.request;
  if (!joinsTopic || messageId === undefined || !channel.readTopic) return [];
  const at = addressOf(await getConversation(store.db, task.conversationId));
  try {
    const within = AbortSignal.any([signal, AbortSignal.timeout(READ_TIMEOUT_MS)]);
    return await channel.readTopic(at, messageId, MAX_MESSAGES, within);
  } catch (error) {
    signal.throwIfAborted();
    log.warn(`could not read the earlier messages of a topic: ${(error as Error).message}`);
    return [];
  }
}
