import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { CompiledQuery } from "kysely";
import type { Logger } from "pino";
import { ConfigError } from "../config/error.ts";
import { migrate } from "./migrations/migrate.ts";
import type { Signal } from "./signals.ts";
import { openSqlite, StoreUnavailable } from "./sqlite.ts";
import type { Db } from "./tables.ts";

/** One transaction. Await nothing in it but its own queries: every other transaction waits for it. */
export interface Tx {
  readonly db: Db;
  readonly nowMs: number;
  /** Tells the listeners, once this has been committed. */
  signal(signal: Signal): void;
}

type Work<T> = (tx: Tx) => Promise<T>;

interface Job {
  readonly work: Work<unknown>;
  resolve(value: unknown): void;
  reject(error: unknown): void;
}

const RETRY_MS = 1000;

export class Store {
  /** For reads outside a transaction. */
  readonly db: Db;
  readonly dir: string;
  readonly #log: Logger;
  readonly #listeners = new Set<(signal: Signal) => void>();
  #waiting: Job[] = [];
  #committing: Promise<void> = Promise.resolve();

  static async open(dir: string, log: Logger): Promise<Store> {
    try {
      mkdirSync(dir, { recursive: true, mode: 0o700 });
    } catch (cause) {
      throw new ConfigError(`Cannot make the state folder: ${(cause as Error).message}. Check state_dir.`, { cause });
    }
    const store = new Store(dir, log);
    try {
      await store.transact(({ db }) => migrate(db));
      return store;
    } catch (error) {
      await store.close();
      throw error;
    }
  }

  private constructor(dir: string, log: Logger) {
    this.dir = dir;
    this.db = openSqlite(join(dir, "deerbridge.db"));
    this.#log = log;
  }

  /**
   * Resolves once the work is on disk. Work handed over in one turn of the event loop runs in that order and shares
   * one flush. Work that throws is undone alone; if the database is unavailable, the whole group is.
   */
  transact<T>(work: Work<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.#waiting.push({ work, resolve, reject }) > 1) return;
      this.#committing = this.#committing.then(() => new Promise(setImmediate)).then(() => this.#commitWaiting());
    });
  }

  /** Like `transact`, but waits out a database that is unavailable, until aborted. */
  async insist<T>(work: Work<T>, signal: AbortSignal): Promise<T> {
    for (;;) {
      try {
        return await this.transact(work);
      } catch (error) {
        if (!(error instanceof StoreUnavailable)) throw error;
        await sleep(RETRY_MS, undefined, { signal });
      }
    }
  }

  /** Reads the database as it was at one moment, without holding up other processes' writes. */
  snapshot<T>(read: (db: Db) => Promise<T>): Promise<T> {
    return this.db.transaction().execute(read);
  }

  /** Listens until aborted. */
  listen(listener: (signal: Signal) => void, until: AbortSignal): void {
    this.#listeners.add(listener);
    until.addEventListener("abort", () => this.#listeners.delete(listener), { once: true });
  }

  announce(signal: Signal): void {
    for (const listener of this.#listeners) listener(signal);
  }

  /** Empties the write-ahead log, which holds earlier versions of erased rows. */
  async scrub(): Promise<void> {
    await run(this.db, "pragma wal_checkpoint(truncate)");
  }

  async close(): Promise<void> {
    await this.#committing;
    await this.db.destroy();
  }

  async #commitWaiting(): Promise<void> {
    const jobs = this.#waiting;
    this.#waiting = [];
    let settlers: (() => void)[];
    try {
      settlers = await this.db.connection().execute((db) => this.#commit(db, jobs));
    } catch (error) {
      if (error instanceof StoreUnavailable) this.#log.error(error.message);
      settlers = jobs.map((job) => () => job.reject(error));
    }
    for (const settle of settlers) settle();
  }

  async #commit(db: Db, jobs: readonly Job[]): Promise<(() => void)[]> {
    await run(db, "begin immediate");
    try {
      const settlers = [];
      for (const job of jobs) settlers.push(await this.#attempt(db, job));
      await run(db, "commit");
      return settlers;
    } catch (error) {
      // SQLite rolls back by itself after some errors, and then refuses this.
      await run(db, "rollback").catch(() => {});
      throw error;
    }
  }

  /** Returns what to do once the group is committed. */
  async #attempt(db: Db, job: Job): Promise<() => void> {
    const signals: Signal[] = [];
    await run(db, "savepoint job");
    try {
      const value = await job.work({ db, nowMs: Date.now(), signal: (signal) => signals.push(signal) });
      await run(db, "release job");
      return () => {
        for (const signal of signals) this.announce(signal);
        job.resolve(value);
      };
    } catch (error) {
      if (error instanceof StoreUnavailable) throw error;
      await run(db, "rollback to job");
      await run(db, "release job");
      return () => job.reject(error);
    }
  }
}

async function run(db: Db, sql: string): Promise<void> {
  await db.executeQuery(CompiledQuery.raw(sql));
}
