import type { Address, MessageId } from "../../../src/contract/incoming.ts";
import type { Client } from "../api/client.ts";
import { history } from "../api/history.ts";
import { tsAt } from "../api/payloads.ts";
import { privateHandle } from "./messages.ts";

/** How far this machine's clock may be ahead of Slack's. */
const CLOCK_SKEW_MS = 5 * 60_000;

interface Wanted {
  readonly key: string;
  readonly fileId: string | undefined;
  readonly sinceMs: number;
}

export async function findSent(
  client: Client,
  to: Address,
  { key, fileId, sinceMs }: Wanted,
  signal: AbortSignal,
): Promise<MessageId | undefined> {
  // History holds no ephemeral message.
  if (privateHandle(to)) return undefined;
  const range = { oldest: tsAt(Math.max(0, sinceMs - CLOCK_SKEW_MS)), include_all_metadata: true };
  for await (const { ts, metadata, files } of history(client, to, range, signal)) {
    if (metadata?.event_payload?.key === key) return ts;
    if (files?.some(({ id }) => id === fileId)) return fileId;
  }
  return undefined;
}
