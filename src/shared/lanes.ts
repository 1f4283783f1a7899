import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";

interface Lane {
  /** Work may have been added since the lane last looked. */
  isStale: boolean;
  drained: Promise<void>;
}

export interface LaneWork<Key> {
  /** Does the next piece of a key's stored work, and says whether there was one. */
  next(key: Key): Promise<boolean>;
  /** `next` threw, and will be called again shortly. */
  failed(key: Key, error: unknown): void;
}

const RETRY_MS = 1000;

/** Works through stored rows: one at a time for each key, and keys side by side. An idle key costs nothing. */
export class Lanes<Key> {
  readonly #lanes = new Map<Key, Lane>();
  readonly #work: LaneWork<Key>;
  readonly #until: AbortSignal;

  constructor(work: LaneWork<Key>, until: AbortSignal) {
    this.#work = work;
    this.#until = until;
    // Every lane may wait on it at once.
    setMaxListeners(0, until);
  }

  wake(key: Key): void {
    const running = this.#lanes.get(key);
    if (running) {
      running.isStale = true;
      return;
    }
    const lane: Lane = { isStale: true, drained: Promise.resolve() };
    this.#lanes.set(key, lane);
    lane.drained = this.#drain(key, lane);
  }

  /** Resolves when every lane is idle, those that start meanwhile included. */
  async settled(): Promise<void> {
    for (const lane of this.#lanes.values()) await lane.drained;
  }

  async #drain(key: Key, lane: Lane): Promise<void> {
    const signal = this.#until;
    while (lane.isStale && !signal.aborted) {
      lane.isStale = false;
      try {
        if (await this.#work.next(key)) lane.isStale = true;
      } catch (error) {
        if (!signal.aborted) this.#work.failed(key, error);
        lane.isStale = true;
        await sleep(RETRY_MS, undefined, { signal }).catch(() => {});
      }
    }
    this.#lanes.delete(key);
  }
}
