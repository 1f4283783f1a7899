import { setMaxListeners } from "node:events";
import { ChannelError } from "../../src/contract/channel.ts";

/** For a call that others wait on, or that is cheaper to finish than to abort. Its deadline still holds. */
export const NEVER = new AbortController().signal;

/**
 * Runs one call to a platform, with a signal that ends with `signal` or at the deadline. Its reason says which, in words.
 * AbortSignal.any would leak on Node 20, and some SDKs never remove their listener.
 */
export async function withDeadline<T>(
  deadlineMs: number,
  signal: AbortSignal,
  work: (attempt: AbortSignal) => Promise<T>,
): Promise<T> {
  if (signal.aborted) throw new ChannelError("The call was cancelled.", { kind: "retry" });
  const attempt = new AbortController();
  const cancel = (): void => attempt.abort("the call was cancelled");
  const timer = setTimeout(() => attempt.abort(`no answer in ${Math.ceil(deadlineMs / 1000)} s`), deadlineMs);
  setMaxListeners(0, signal);
  signal.addEventListener("abort", cancel);
  try {
    return await work(attempt.signal);
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", cancel);
  }
}
