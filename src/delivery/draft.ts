import { setTimeout as sleep } from "node:timers/promises";
import type { Root } from "mdast";
import type { Logger } from "pino";
import type { Channel } from "../contract/channel.ts";
import type { Address, MessageId } from "../contract/incoming.ts";
import { newKey } from "../store/records/replies.ts";
import { piecesOf } from "./pieces.ts";
import { failureOf, pauseMs } from "./retry.ts";

export interface DraftParts {
  readonly channel: Channel;
  readonly to: Address;
  readonly replyTo?: MessageId;
  /** Messages left by an earlier attempt at the same task. */
  readonly ids: readonly MessageId[];
  readonly log: Logger;
  /** Earlier replies are still on their way, and a new message would overtake them. */
  isBlocked(): boolean;
  /** Stores the ids, so that the answer replaces these messages even after a crash. */
  saveIds(ids: readonly MessageId[]): Promise<unknown>;
}

/** A quick answer is one message, with nothing before it. */
const QUIET_MS = 800;
const CALL_TIMEOUT_MS = 10_000;

/**
 * The messages that show a run while it lasts. It is best effort: only the newest text is sent, at the platform's pace,
 * and a failure costs nothing but freshness, since the stored answer is written over it.
 */
export class Draft {
  readonly #parts: DraftParts;
  readonly #ids: MessageId[];
  readonly #key = newKey();
  /** What each message shows now, to skip edits that change nothing. */
  readonly #shown: string[] = [];
  readonly #closed = new AbortController();
  #notBeforeMs: number;
  #pending?: string;
  #writing?: Promise<void>;

  constructor(parts: DraftParts) {
    this.#parts = parts;
    this.#ids = [...parts.ids];
    this.#notBeforeMs = Date.now() + Math.min(QUIET_MS, 4 * (parts.channel.edits?.intervalMs(parts.to) ?? 0));
  }

  /** `markdown` is the whole text so far. */
  show(markdown: string): void {
    if (!this.#parts.channel.edits || this.#closed.signal.aborted) return;
    this.#pending = markdown;
    this.#writing ??= this.#write();
  }

  /** Waits for a call under way, so that no late edit lands on the answer. Returns the messages to replace. */
  async close(): Promise<readonly MessageId[]> {
    this.#closed.abort("closed");
    await this.#writing;
    return this.#ids;
  }

  async #write(): Promise<void> {
    const { channel, to, log, isBlocked } = this.#parts;
    const { signal } = this.#closed;
    let failures = 0;
    while (this.#pending !== undefined) {
      await sleep(Math.max(0, this.#notBeforeMs - Date.now()), undefined, { signal }).catch(() => {});
      if (signal.aborted) break;
      let waitMs = channel.edits?.intervalMs(to) ?? 0;
      const markdown: string = this.#pending;
      try {
        if (!isBlocked()) {
          for (const [index, body] of piecesOf(markdown, channel).pieces.entries()) await this.#put(index, body);
          if (this.#pending === markdown) this.#pending = undefined;
          failures = 0;
        }
      } catch (error) {
        const failure = failureOf(error);
        log.debug({ failure: failure.kind }, `could not show progress: ${(error as Error).message}`);
        // Only a call that surely did not arrive is worth repeating: another message might never be replaced.
        if (failure.kind !== "retry") this.#closed.abort("failed");
        waitMs = Math.max(waitMs, pauseMs(failure, ++failures));
      }
      this.#notBeforeMs = Date.now() + waitMs;
    }
    this.#writing = undefined;
  }

  async #put(index: number, body: Root): Promise<void> {
    const { channel, to, replyTo, saveIds } = this.#parts;
    const shown = JSON.stringify(body, (key, value) => (key === "position" ? undefined : value));
    if (shown === this.#shown[index] || this.#closed.signal.aborted) return;
    const message = { body, isDraft: true };
    const signal = AbortSignal.timeout(CALL_TIMEOUT_MS);
    const id = this.#ids[index];
    if (id === undefined) {
      const sending = { key: `${this.#key}-${index}`, replyTo: index === 0 ? replyTo : undefined, signal };
      this.#ids.push(await channel.send(to, message, sending));
      await saveIds(this.#ids);
    } else {
      await channel.edits?.edit(to, id, message, signal);
    }
    this.#shown[index] = shown;
  }
}
