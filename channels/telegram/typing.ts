import { ChannelError } from "../../src/contract/channel.ts";
import type { Address } from "../../src/contract/incoming.ts";
import { pause } from "../shared/backoff.ts";
import type { Client } from "./client.ts";
import { destination } from "./send.ts";

/** Renews "typing" until aborted, or until Telegram refuses it for good. */
export async function showTyping(client: Client, to: Address, everyMs: number, signal: AbortSignal): Promise<void> {
  // Aborting a request closes its connection, and every quick answer would pay for a new one. So it may finish.
  const never = new AbortController().signal;
  while (!signal.aborted) {
    let waitMs = everyMs;
    try {
      await orAbort(client.call("sendChatAction", { ...destination(to), action: "typing" }, never, everyMs), signal);
    } catch (error) {
      if (!(error instanceof ChannelError) || error.failure.kind !== "retry") return;
      waitMs = Math.max(everyMs, error.failure.afterMs ?? 0);
    }
    await pause(waitMs, signal);
  }
}

function orAbort(work: Promise<unknown>, signal: AbortSignal): Promise<unknown> {
  return new Promise((resolve, reject) => {
    signal.addEventListener("abort", resolve);
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", resolve));
  });
}
