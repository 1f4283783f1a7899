import type { Logger } from "pino";
import { Lanes } from "../shared/lanes.ts";
import { scheduleFrom } from "../store/records/schedules.ts";
import type { Scope } from "../store/scope.ts";
import type { Store } from "../store/store.ts";
import type { Db } from "../store/tables.ts";
import { type FiringParts, fire } from "./fire.ts";

export interface ClockParts extends FiringParts {
  readonly store: Store;
  readonly scope: Scope;
  readonly log: Logger;
}

const FIRINGS_PER_COMMIT = 20;
/** Timers count elapsed time, and miss a suspend or a clock that is set. So the wall clock is read this often. */
const LONGEST_SLEEP_MS = 30_000;

/** Fires schedules when they are due. One timer serves them all, and the database is read only when one is due or changed. */
export function runClock(parts: ClockParts, until: AbortSignal): { settled(): Promise<void> } {
  const { store, scope, log } = parts;
  let timer: NodeJS.Timeout | undefined;

  const upcoming = (db: Db, limit: number) =>
    db
      .selectFrom("schedules")
      .innerJoin("conversations", "conversations.id", "schedules.conversation_id")
      .selectAll("schedules")
      .where("next_at", "is not", null)
      .where("channel", "in", [...scope.channels])
      .where((row) => row.and({ chat: scope.chat }))
      .orderBy("next_at")
      .limit(limit);

  function sleepUntil(dueMs: number): void {
    const check = (): void => (Date.now() >= dueMs ? lane.wake(undefined) : sleepUntil(dueMs));
    timer = setTimeout(check, Math.min(dueMs - Date.now(), LONGEST_SLEEP_MS)).unref();
  }

  async function next(): Promise<boolean> {
    if (scope.channels.size === 0) return false;
    const dueMs = (await upcoming(store.db, 1).executeTakeFirst())?.next_at;
    clearTimeout(timer);
    if (typeof dueMs !== "number") return false;
    if (dueMs > Date.now()) {
      sleepUntil(dueMs);
      return false;
    }
    await store.transact(async (tx) => {
      const due = await upcoming(tx.db, FIRINGS_PER_COMMIT).where("next_at", "<=", tx.nowMs).execute();
      for (const row of due) await fire(tx, parts, scheduleFrom(row));
    });
    return true;
  }

  const lane = new Lanes<undefined>(
    { next, failed: (_, err) => log.error({ err }, "could not fire a schedule") },
    until,
  );
  store.listen(({ type }) => (type === "scheduled" || type === "rescan") && lane.wake(undefined), until);
  until.addEventListener("abort", () => clearTimeout(timer));
  return lane;
}
