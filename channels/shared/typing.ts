import { ChannelError } from "../../src/contract/channel.ts";
import { pause } from "./backoff.ts";
import { askedWaitMs } from "./failures.ts";

/** Renews "typing" until aborted, or until the platform refuses it for good. Never rejects. */
export async function keepTyping(renew: () => Promise<unknown>, everyMs: number, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    let waitMs = everyMs;
    try {
      await renew();
    } catch (error) {
      if (!(error instanceof ChannelError) || error.failure.kind !== "retry") return;
      waitMs = Math.max(everyMs, askedWaitMs(error));
    }
    await pause(waitMs, signal);
  }
}
