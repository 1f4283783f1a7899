import type { Offer, Turn } from "../router/turn.ts";
import type { Conversation } from "../store/records/conversations.ts";
import type { Tx } from "../store/store.ts";
import type { Gate } from "./access.ts";
import type { FloodMeter } from "./flood.ts";
import type { Arrival } from "./parts/join.ts";

/** One channel's way in. */
export interface Entrance extends Gate, Offer {
  readonly flood: FloodMeter;
  readonly helpNote?: string;
  readonly showsNativeCommands?: boolean;
}

export function turnOf(tx: Tx, entrance: Entrance, conversation: Conversation, { event, caller }: Arrival): Turn {
  const { config, settings, registry, helpNote } = entrance;
  const { isDirect, handle } = event;
  const isNative = event.type === "message" && event.isNative === true;
  const replyTo = event.type === "message" && !isDirect && !isNative ? event.id : undefined;
  const via = handle === undefined ? undefined : { handle, isPrivate: isNative && !entrance.showsNativeCommands };
  return { tx, config, settings, registry, helpNote, conversation, caller, isDirect, isNative, replyTo, via };
}
