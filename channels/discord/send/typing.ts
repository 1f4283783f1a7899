import { Routes } from "discord.js";
import { ChannelError } from "../../../src/contract/channel.ts";
import type { Address } from "../../../src/contract/incoming.ts";
import { pause } from "../../shared/backoff.ts";
import type { Api } from "../api/api.ts";
import type { Places } from "../api/places.ts";
import type { Timing } from "../timing.ts";

/** Renews "typing" until aborted, or until Discord refuses it for good. */
export async function showTyping(
  api: Api,
  places: Places,
  to: Address,
  timing: Timing,
  signal: AbortSignal,
): Promise<void> {
  await pause(timing.typingAfterMs, signal);
  while (!signal.aborted) {
    let waitMs = timing.typingMs;
    try {
      await api.call("POST", Routes.channelTyping(await places.target(to)), {}, signal);
    } catch (error) {
      if (!(error instanceof ChannelError) || error.failure.kind !== "retry") return;
      waitMs = Math.max(waitMs, error.failure.afterMs ?? 0);
    }
    await pause(waitMs, signal);
  }
}
