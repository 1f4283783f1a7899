import type { Logger } from "pino";
import type { Channel } from "../contract/channel.ts";
import { Lanes } from "../shared/lanes.ts";
import { conversationsIn, isInScope, type Scope } from "../store/processes.ts";
import { getConversation } from "../store/records/conversations.ts";
import { nextReply } from "../store/records/replies.ts";
import type { Store } from "../store/store.ts";
import { deliver } from "./deliver.ts";

export interface OutboxParts {
  readonly store: Store;
  readonly scope: Scope;
  readonly channels: ReadonlyMap<string, Channel>;
  readonly log: Logger;
  isConnected(channel: string): boolean;
}

/** Sends stored replies: in order within a conversation, and each conversation in a lane of its own. */
export class Outbox {
  readonly #parts: OutboxParts;
  readonly #lanes: Lanes<number>;
  /** Conversations whose next piece may have been sent without being recorded. */
  readonly #inDoubt = new Set<number>();
  readonly #stop = new AbortController();

  constructor(parts: OutboxParts) {
    this.#parts = parts;
    this.#lanes = new Lanes(
      {
        next: (conversationId) => this.#deliverNext(conversationId),
        failed: (conversation, err) => {
          this.#inDoubt.add(conversation);
          parts.log.error({ err, conversation }, "could not deliver");
        },
      },
      this.#stop.signal,
    );
  }

  async start(): Promise<void> {
    this.#parts.store.listen((signal) => {
      if (signal.type === "reply") this.#lanes.wake(signal.conversationId);
      if (signal.type === "rescan")
        this.#scan().catch((err) => this.#parts.log.error({ err }, "could not scan replies"));
    }, this.#stop.signal);
    await this.#scan();
  }

  /** Whether the conversation has replies waiting, which anything newer must not overtake. */
  isBusy(conversationId: number): boolean {
    return this.#lanes.isBusy(conversationId);
  }

  /** Resolves when nothing is waiting to be sent. */
  settled(): Promise<void> {
    return this.#lanes.settled();
  }

  /** What has not left within `graceMs` stays stored for the next start. */
  async stop(graceMs: number): Promise<void> {
    const timer = setTimeout(() => this.#stop.abort(), graceMs);
    await this.settled();
    clearTimeout(timer);
    this.#stop.abort();
  }

  async #scan(): Promise<void> {
    const { store, scope } = this.#parts;
    const waiting = await store.db
      .selectFrom("replies")
      .select("conversation_id")
      .distinct()
      .where("state", "=", "pending")
      .where("conversation_id", "in", conversationsIn(store.db, scope))
      .execute();
    for (const { conversation_id } of waiting) {
      this.#inDoubt.add(conversation_id);
      this.#lanes.wake(conversation_id);
    }
  }

  async #deliverNext(conversationId: number): Promise<boolean> {
    const { store, scope, channels, log, isConnected } = this.#parts;
    const mayHaveLeft = this.#inDoubt.delete(conversationId);
    const reply = await nextReply(store.db, conversationId);
    if (!reply) return false;
    const conversation = await getConversation(store.db, conversationId);
    const channel = channels.get(conversation.channel);
    if (!channel || !isInScope(scope, conversation)) return false;
    const route = {
      store,
      channel,
      conversation,
      log: log.child({ task: reply.taskId, channel: conversation.channel }),
      signal: this.#stop.signal,
      isConnected: () => isConnected(conversation.channel),
    };
    await deliver(route, reply, mayHaveLeft);
    return true;
  }
}
