import { setMaxListeners } from "node:events";
import type { Logger } from "pino";
import { ChannelError, type Inbox, type Receipt } from "../../src/contract/channel.ts";
import type { Incoming } from "../../src/contract/incoming.ts";
import { backoffMs, pause } from "./backoff.ts";
import { Cursors, comparePositions, later } from "./cursors.ts";

const MAX_AGE_MS = 24 * 3600_000;
const MAX_MISSED_PER_STREAM = 1000;
/** Events that could not be stored wait in memory. Beyond this many, only history has them. */
const MAX_HELD = 1000;
const PARALLEL_READS = 4;
/** A live event waits this long for its chat's history. Both platforms want a first answer within three seconds. */
const MAX_WAIT_MS = 1500;

/** Something that happened in a stream: a chat or thread whose history one call reads. */
export interface Entry {
  /** Its place in the stream's history (see `comparePositions`). A button press or a native command has none. */
  readonly position?: string;
  /** Called in order, and again if storing fails. Gives nothing for what the core need not see. */
  parse(): Incoming | undefined | Promise<Incoming | undefined>;
}

export interface History {
  /** How many streams are read unasked after a gap. Any other is read when somebody next writes there. */
  readonly maxStreams: number;
  positionAt(timeMs: number): string;
  /** Streams to read beside those that have a cursor, such as the direct chats of `inbox.contacts`. */
  streams(signal: AbortSignal): Promise<readonly string[]>;
  /** The latest `limit` entries after a position, in any order. It is tried again, unless the error is `rejected`. */
  read(stream: string, after: string, limit: number, signal: AbortSignal): Promise<readonly Entry[]>;
}

/** A stream that has work under way. */
interface Lane {
  /** Stores run one after another. */
  tail: Promise<unknown>;
  users: number;
  held: Entry[];
  /** Resolves once live events need wait no longer for the read that is under way. */
  reading?: Promise<void>;
}

/**
 * Passes a channel's live events to the inbox, each behind what was missed in its stream.
 * A cursor moves only while its stream has no gap, so a crash at any moment leaves the gap to the next start.
 */
export class CatchUp {
  readonly #inbox: Inbox;
  readonly #history: History;
  readonly #log: Logger;
  readonly #signal: AbortSignal;
  readonly #firstBackoffMs: number;
  readonly #cursors: Cursors;
  readonly #lanes = new Map<string, Lane>();
  readonly #work = new Set<Promise<unknown>>();
  /** Whether a stream has a gap, where that differs from `#hasGaps`. Each new gap replaces the map. */
  #gaps = new Map<string, boolean>();
  #hasGaps = false;
  #hasConnected = false;
  #heldCount = 0;

  private constructor(inbox: Inbox, history: History, log: Logger, signal: AbortSignal, firstBackoffMs: number) {
    this.#inbox = inbox;
    this.#history = history;
    this.#log = log;
    this.#signal = signal;
    this.#firstBackoffMs = firstBackoffMs;
    this.#cursors = new Cursors(inbox.notes, log);
    setMaxListeners(0, signal);
  }

  /** Call it before connecting. All its work ends with the signal. */
  static async open(
    inbox: Inbox,
    history: History,
    log: Logger,
    signal: AbortSignal,
    firstBackoffMs: number,
  ): Promise<CatchUp> {
    const catchUp = new CatchUp(inbox, history, log, signal, firstBackoffMs);
    catchUp.#hasConnected = await catchUp.#cursors.load(history.positionAt(Date.now()));
    return catchUp;
  }

  /** Call it on each connection that replays nothing, before that connection's first event. */
  connected(): void {
    if (this.#hasConnected) {
      this.#hasGaps = true;
      this.#gaps = new Map();
      this.#track(this.#sweep(this.#gaps));
    }
    this.#hasConnected = true;
  }

  /** Resolves once a live event is stored. If it rejects, an entry with a position is tried again by itself. */
  accept(stream: string, entry: Entry): Promise<Receipt> {
    const lane = this.#enter(stream);
    const turn = this.#hasGap(stream) ? this.#startReading(stream, lane) : undefined;
    const stored = Promise.resolve(turn).then(() => this.#inOrder(lane, () => this.#storeLive(stream, lane, entry)));
    this.#track(stored.finally(() => this.#leave(stream, lane)));
    return stored;
  }

  /** Call it once the signal is aborted and the connection closed. */
  async close(): Promise<void> {
    while (this.#work.size > 0) await Promise.all(this.#work);
    await this.#cursors.save();
  }

  async #storeLive(stream: string, lane: Lane, entry: Entry): Promise<Receipt> {
    const { position } = entry;
    try {
      // What is held goes first.
      if (position !== undefined) await this.#storeHeld(lane);
      const [receipt = "ignored"] = await this.#store([entry]);
      // Even a cursor that stays names its stream to the next start.
      if (position !== undefined) this.#cursors.move(stream, this.#hasGap(stream) ? "" : position);
      return receipt;
    } catch (error) {
      if (position === undefined) throw error;
      if (this.#heldCount < MAX_HELD) {
        lane.held.push(entry);
        this.#heldCount++;
      }
      this.#cursors.move(stream, "");
      this.#gaps.set(stream, true);
      void this.#startReading(stream, lane);
      throw error;
    }
  }

  async #sweep(gaps: Map<string, boolean>): Promise<void> {
    const known = this.#cursors.streams();
    const others = await this.#history.streams(this.#signal).catch((error: unknown) => {
      if (!this.#signal.aborted) this.#log.warn({ err: error }, "Could not list the chats to catch up on.");
      return [];
    });
    const { maxStreams } = this.#history;
    const streams = new Set([...known.slice(0, maxStreams), ...others.slice(0, maxStreams)]).values();
    const readNext = async (): Promise<void> => {
      for (const stream of streams) {
        if (this.#signal.aborted || gaps !== this.#gaps) return;
        if (!this.#hasGap(stream)) continue;
        const lane = this.#enter(stream);
        await this.#startReading(stream, lane);
        this.#leave(stream, lane);
      }
    };
    await Promise.all(Array.from({ length: PARALLEL_READS }, readNext));
  }

  #startReading(stream: string, lane: Lane): Promise<void> {
    lane.reading ??= new Promise((resolve) => {
      const timer = setTimeout(resolve, MAX_WAIT_MS);
      lane.users++;
      const done = (): void => {
        clearTimeout(timer);
        resolve();
        lane.reading = undefined;
        this.#leave(stream, lane);
      };
      this.#track(this.#fillGap(stream, lane).then(done));
    });
    return lane.reading;
  }

  async #fillGap(stream: string, lane: Lane): Promise<void> {
    for (let failures = 1; this.#hasGap(stream) && !this.#signal.aborted; failures++) {
      const gaps = this.#gaps;
      try {
        const missed = await this.#read(stream);
        await this.#inOrder(lane, async () => {
          await this.#storeHeld(lane, missed);
          const last = missed.at(-1)?.position;
          if (last !== undefined) this.#cursors.move(stream, last);
          gaps.set(stream, false);
        });
      } catch (error) {
        if (this.#signal.aborted) return;
        this.#log.warn({ err: error, stream }, "Could not catch up on a chat. Trying again.");
        const asked = error instanceof ChannelError && error.failure.kind === "retry" ? error.failure.afterMs : 0;
        await pause(Math.max(backoffMs(failures, this.#firstBackoffMs), asked ?? 0), this.#signal);
      }
    }
  }

  async #read(stream: string): Promise<Entry[]> {
    const after = later(this.#cursors.get(stream), this.#history.positionAt(Date.now() - MAX_AGE_MS));
    try {
      const entries = await this.#history.read(stream, after, MAX_MISSED_PER_STREAM, this.#signal);
      if (entries.length >= MAX_MISSED_PER_STREAM) {
        this.#log.warn({ stream }, `Only the latest ${MAX_MISSED_PER_STREAM} missed messages of a chat are caught up.`);
      }
      return entries.toSorted(byPosition);
    } catch (error) {
      if (!(error instanceof ChannelError) || error.failure.kind !== "rejected") throw error;
      this.#log.debug({ err: error, stream }, "A chat's history cannot be read.");
      return [];
    }
  }

  async #storeHeld(lane: Lane, missed: readonly Entry[] = []): Promise<void> {
    if (lane.held.length + missed.length === 0) return;
    const entries = new Map([...missed, ...lane.held].map((entry) => [entry.position, entry]));
    await this.#store([...entries.values()].sort(byPosition));
    this.#heldCount -= lane.held.length;
    lane.held = [];
  }

  async #store(entries: readonly Entry[]): Promise<Receipt[]> {
    const events: Incoming[] = [];
    for (const entry of entries) {
      const event = await entry.parse();
      if (event) events.push(event);
    }
    return events.length > 0 ? this.#inbox.accept(events) : [];
  }

  #hasGap(stream: string): boolean {
    return this.#gaps.get(stream) ?? this.#hasGaps;
  }

  #inOrder<T>(lane: Lane, step: () => Promise<T>): Promise<T> {
    const result = lane.tail.then(step);
    lane.tail = result.catch(() => undefined);
    return result;
  }

  #enter(stream: string): Lane {
    const lane = this.#lanes.get(stream) ?? { tail: Promise.resolve(), users: 0, held: [] };
    this.#lanes.set(stream, lane);
    lane.users++;
    return lane;
  }

  #leave(stream: string, lane: Lane): void {
    if (--lane.users === 0) this.#lanes.delete(stream);
  }

  /** Failures are reported where they happen. This only lets `close` wait. */
  #track(work: Promise<unknown>): void {
    const settled = work.catch(() => undefined).finally(() => this.#work.delete(settled));
    this.#work.add(settled);
  }
}

function byPosition(a: Entry, b: Entry): number {
  return comparePositions(a.position ?? "", b.position ?? "");
}
