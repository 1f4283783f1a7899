import type { Logger } from "pino";
import type { Config } from "../config/schema.ts";
import type { Channel } from "../contract/channel.ts";
import type { Outbox } from "../delivery/outbox.ts";
import type { Registry } from "../registry/registry.ts";
import type { RunAgent } from "../runners/context.ts";
import { type Claim, heldTask } from "../scheduler/claims.ts";
import type { Task } from "../store/records/tasks.ts";
import type { Store, Tx } from "../store/store.ts";

export interface TaskParts {
  readonly store: Store;
  readonly config: Config;
  readonly registry: Registry;
  readonly channels: ReadonlyMap<string, Channel>;
  readonly outbox: Outbox;
  readonly runAgent: RunAgent;
  readonly log: Logger;
}

/** One attempt at a claimed task. Its `log` carries the task's id. */
export interface Work extends TaskParts {
  readonly claim: Claim;
  readonly channel: Channel;
  readonly signal: AbortSignal;
  /** Writes that belong in the transaction that ends the task. */
  readonly atEnd: ((tx: Tx) => Promise<unknown>)[];
}

/** The task was cancelled or erased, so this attempt may write nothing more. */
export class ClaimLost extends Error {
  override readonly name = "ClaimLost";
}

/** A transaction that happens only while the claim holds. It is handed the task as it is stored now. */
export function whileHeld<T>({ store, claim, signal }: Work, change: (tx: Tx, task: Task) => Promise<T>): Promise<T> {
  return store.insist(async (tx) => {
    const task = await heldTask(tx.db, claim);
    if (!task) throw new ClaimLost();
    return change(tx, task);
  }, signal);
}
