import { setTimeout as sleep } from "node:timers/promises";

const LONGEST_STEP = 64;

/** The wait after `failures` failures in a row. It doubles up to a cap, with jitter so that clients spread out. */
export function backoffMs(failures: number, firstMs: number): number {
  return firstMs * Math.min(2 ** (failures - 1), LONGEST_STEP) * (0.75 + Math.random() / 4);
}

/** Resolves after the time, or at once on abort. */
export async function pause(ms: number, signal: AbortSignal): Promise<void> {
  try {
    await sleep(ms, undefined, { signal });
  } catch (error) {
    if (!signal.aborted) throw error;
  }
}
