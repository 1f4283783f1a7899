// How the processes that share a state folder keep out of each other's way.
import { closeSync, mkdirSync, openSync, rmSync, watch, writeFileSync } from "node:fs";
import { join } from "node:path";
import { tryLock } from "./sqlite.ts";
import type { Store } from "./store.ts";
import type { Db, Row } from "./tables.ts";

/** The conversations that one process serves: those of its channels, or for a terminal, one chat. */
export interface Scope {
  readonly channels: readonly string[];
  readonly chat?: string;
}

/**
 * Makes this process the only one that serves the scope, so that every claim found in it belongs to a dead holder.
 * Returns how to let go, or undefined if another process serves it.
 */
export function holdScope(store: Store, scope: Scope): (() => void) | undefined {
  const folder = join(store.dir, "locks");
  mkdirSync(folder, { recursive: true });
  const path = join(folder, scope.chat ?? "start");
  const unlock = tryLock(path);
  if (!unlock || scope.chat === undefined) return unlock;
  return () => {
    rmSync(path, { force: true });
    unlock();
  };
}

/** A subquery: the ids of the scope's conversations. */
export function conversationsIn(db: Db, { channels, chat }: Scope) {
  const query = db.selectFrom("conversations").select("id").where("channel", "in", channels);
  return chat === undefined ? query : query.where("chat", "=", chat);
}

export function isInScope({ channels, chat }: Scope, conversation: Row<"conversations">): boolean {
  return channels.includes(conversation.channel) && (chat === undefined || chat === conversation.chat);
}

/** Tells a running bridge to look at the database again. */
export function wakeOthers(store: Store): void {
  writeFileSync(join(store.dir, "wake"), String(Date.now()));
}

export function wakeWhenTold(store: Store, until: AbortSignal): void {
  const path = join(store.dir, "wake");
  closeSync(openSync(path, "a"));
  watch(path, { signal: until, persistent: false }, () => store.announce({ type: "rescan" }));
}
