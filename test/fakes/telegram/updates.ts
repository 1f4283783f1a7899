import type { Update } from "grammy/types";
import { ApiError } from "./rules.ts";

/** The bot's queue. An update stays until a poll passes a higher offset. */
export class Updates {
  /** Tests may set it: Telegram picks a random one after a quiet week. */
  nextId = 100;
  #queue: Update[] = [];
  #head = 0;
  readonly #again: Update[] = [];
  #held: { wake(): void; fail(error: ApiError): void } | undefined;

  get unconfirmed(): number {
    return this.#queue.length - this.#head;
  }

  get isPolling(): boolean {
    return this.#held !== undefined;
  }

  isConfirmed({ update_id }: Update): boolean {
    return update_id < (this.#queue[this.#head]?.update_id ?? this.nextId);
  }

  add(content: Omit<Update, "update_id">): Update {
    const update = { ...content, update_id: this.nextId++ };
    this.#queue.push(update);
    this.#held?.wake();
    return update;
  }

  /** Serves an update once more under its old id, whatever the next poll's offset is. */
  redeliver(update: Update): void {
    this.#again.push(update);
    this.#held?.wake();
  }

  dropAll(): void {
    this.#head = this.#queue.length;
  }

  /** Ends a waiting poll as Telegram does when another one arrives. */
  interrupt(): void {
    this.#held?.fail(
      new ApiError(
        409,
        "Conflict: terminated by other getUpdates request; make sure that only one bot instance is running",
      ),
    );
  }

  /** `onClose` registers what to do if the client goes away. */
  async poll(offset: number, limit: number, seconds: number, onClose: (end: () => void) => void): Promise<Update[]> {
    this.interrupt();
    this.#confirm(offset);
    if (this.unconfirmed + this.#again.length === 0 && seconds > 0) await this.#hold(seconds, onClose);
    const again = this.#again.splice(0, limit);
    return [...again, ...this.#queue.slice(this.#head, this.#head + limit - again.length)];
  }

  #confirm(offset: number): void {
    while ((this.#queue[this.#head]?.update_id ?? offset) < offset) this.#head++;
    if (this.#head * 2 < this.#queue.length) return;
    this.#queue = this.#queue.slice(this.#head);
    this.#head = 0;
  }

  #hold(seconds: number, onClose: (end: () => void) => void): Promise<void> {
    return new Promise((resolve, reject) => {
      const end = (error?: ApiError): void => {
        clearTimeout(timer);
        if (this.#held === held) this.#held = undefined;
        if (error) reject(error);
        else resolve();
      };
      const held = { wake: () => end(), fail: end };
      const timer = setTimeout(held.wake, seconds * 1000);
      this.#held = held;
      onClose(held.wake);
    });
  }
}
