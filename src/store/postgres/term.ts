import { createHash, randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { sql } from "kysely";
import pg from "pg";
import { StoreUnavailable, type Term } from "../backend.ts";
import type { Db } from "../tables.ts";
import { connectionOptions, rethrow } from "./connect.ts";

export const SIGNALS_CHANNEL = "deerbridge";

const PING_MS = 1000;
/** The server ends a session that is silent for this long, and frees its locks. */
const SERVER_PATIENCE_MS = 9000;
/** This process stops acting well before that. */
const TRUST_MS = 7000;

/** A term is one session. Its advisory locks are the term's locks, and one of them shows that its holder lives. */
export async function beginTerm(url: string, hear: (payload: string) => void): Promise<Term> {
  const client = new pg.Client(connectionOptions(url));
  const lapse = new AbortController();
  const holder = randomUUID();
  let trustedUntilMs = performance.now() + TRUST_MS;

  const giveUp = (): void => lapse.abort(new StoreUnavailable("This process was paused, or lost the database."));
  function check(): void {
    if (performance.now() > trustedUntilMs) giveUp();
    lapse.signal.throwIfAborted();
  }
  async function tryHold(name: string, mode?: "shared"): Promise<boolean> {
    const lock = mode === "shared" ? "pg_try_advisory_lock_shared" : "pg_try_advisory_lock";
    return (await client.query(`select ${lock}($1) as held`, [lockKey(name)]).catch(rethrow)).rows[0].held;
  }
  async function end(): Promise<void> {
    giveUp();
    // A server that cannot be reached never answers the goodbye.
    await Promise.race([client.end(), sleep(PING_MS, undefined, { ref: false })]);
    client.connection.stream.destroy();
  }
  async function ping(): Promise<void> {
    for (;;) {
      await sleep(PING_MS, undefined, { signal: lapse.signal });
      const sentMs = performance.now();
      const silence = setTimeout(giveUp, trustedUntilMs - sentMs);
      await client.query("select 1").finally(() => clearTimeout(silence));
      check();
      trustedUntilMs = sentMs + TRUST_MS;
    }
  }

  client.on("error", giveUp).on("end", giveUp);
  client.on("notification", ({ payload }) => payload && hear(payload));
  try {
    await client.connect();
    await client.query(`set idle_session_timeout = ${SERVER_PATIENCE_MS}; listen ${SIGNALS_CHANNEL}`);
    await tryHold(`holder-${holder}`);
  } catch (error) {
    await end();
    rethrow(error);
  }
  ping().catch(giveUp);
  return { holder, lapsed: lapse.signal, check, doubt: giveUp, tryHold, end };
}

export async function isAlive(db: Db, holder: string): Promise<boolean> {
  const key = lockKey(`holder-${holder}`);
  const { rows } = await sql<{ free: boolean }>`select pg_try_advisory_xact_lock_shared(${key}) as free`.execute(db);
  return rows[0]?.free === false;
}

export function lockKey(name: string): string {
  return createHash("sha256").update(`deerbridge ${name}`).digest().readBigInt64BE().toString();
}
