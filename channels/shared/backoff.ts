import { setTimeout as sleep } from "node:timers/promises";
import { askedWaitMs } from "./failures.ts";

const LONGEST_STEP = 64;

/**
 * The wait after `failures` failures in a row. It doubles up to a cap, with jitter so that clients spread out, and is
 * never less than the latest `error` asks for.
 */
export function backoffMs(failures: number, firstMs: number, error?: unknown): number {
  const stepMs = firstMs * Math.min(2 ** (failures - 1), LONGEST_STEP);
  return Math.max(stepMs * (0.75 + Math.random() / 4), askedWaitMs(error));
}

/** Resolves after the time, or at once on abort. */
export async function pause(ms: number, signal: AbortSignal): Promise<void> {
  try {
    await sleep(ms, undefined, { signal });
  } catch (error) {
    if (!signal.aborted) throw error;
  }
}
