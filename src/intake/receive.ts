// What happens to one event, inside the transaction that stores it.
import type { Command } from "../commands/command.ts";
import { parseCommand } from "../commands/parse.ts";
import { commandTable } from "../commands/table.ts";
import type { Receipt } from "../contract/channel.ts";
import type { Incoming, IncomingMessage } from "../contract/incoming.ts";
import { say } from "../messages/en.ts";
import { answer, type Offer, type Turn } from "../router/turn.ts";
import {
  type Conversation,
  findConversation,
  getConversation,
  openConversation,
} from "../store/records/conversations.ts";
import { moveChat } from "../store/records/moves.ts";
import { addReply } from "../store/records/replies.ts";
import type { Tx } from "../store/store.ts";
import { admit, type Gate } from "./access.ts";
import { dispatch } from "./dispatch.ts";
import type { FloodMeter } from "./flood.ts";
import { heldIn, hold, takeComplete } from "./held.ts";
import { type Arrival, awaitsParts } from "./join.ts";
import { ownerCodeIn, redeemOwnerCode } from "./owner-code.ts";
import { requestPairing } from "./pairing.ts";
import { conversationKey, interrupt, latestAddress, takeFloor } from "./place.ts";
import { isFirstSight } from "./seen.ts";

/** One channel's way in. */
export interface Entrance extends Gate, Offer {
  readonly flood: FloodMeter;
  readonly helpNote?: string;
}

export async function receive(tx: Tx, entrance: Entrance, event: Incoming): Promise<Receipt> {
  if (event.type === "move") {
    await moveChat(tx, entrance.channel, event.fromChat, event.toChat);
    return "accepted";
  }
  if (event.sender.isBot) return "ignored";
  const message = event.type === "message" ? event : undefined;
  const command = message && commandIn(message, entrance);
  const isKnownTopic = message?.allowsFollowUps && !message.isNative && (await interrupt(tx, entrance, message));
  const isCall = !message || message.isDirect || message.mentionsBot || message.isNative || command !== undefined;
  // A refusal is recorded too, or a catch-up would run the message once its sender is admitted or has the floor.
  const isRecorded = isCall || isKnownTopic;
  if (isRecorded && !(await isFirstSight(tx, entrance.channel, event.key))) return "duplicate";
  if (message && (await becomesOwner(tx, entrance, message))) return "accepted";
  const caller = await admit(tx, entrance, event);
  if (!caller) {
    if (message?.isDirect) await requestPairing(tx, entrance, message);
    return "refused";
  }

  const meansLatest = message?.isTopLevel && command && (message.isNative || !command.isRequest);
  const placed = meansLatest ? { ...message, address: await latestAddress(tx, entrance, message) } : event;
  const key = conversationKey(entrance, placed);
  const known = await findConversation(tx.db, key);
  const held = known ? await heldIn(tx.db, known.id) : [];
  const isAddressed = isCall || (message?.allowsFollowUps === true && known?.floor === caller.person);
  const mayBePart = message?.album !== undefined || held.some((earlier) => earlier.caller.person === caller.person);
  if (!isAddressed && !mayBePart) return "ignored";
  if (!isRecorded && !(await isFirstSight(tx, entrance.channel, event.key))) return "duplicate";

  const conversation = known ?? (await openConversation(tx, key));
  const arrival: Arrival = { event: placed, caller, isAddressed, isCommand: command !== undefined };
  const turn = turnOf(tx, entrance, conversation, arrival);
  if (isAddressed && command?.name !== "stop" && (await isFlood(turn, entrance))) return "refused";
  if (message?.allowsFollowUps && isAddressed && !meansLatest) await takeFloor(tx, entrance, message, conversation.id);
  if (held.length === 0 && !awaitsParts(arrival)) {
    await dispatch(turn, placed);
  } else {
    await hold(tx, conversation.id, arrival);
    await releaseHeld(tx, entrance, conversation.id);
  }
  return "accepted";
}

/** Routes the conversation's held events, in order, as far as they are complete. */
export async function releaseHeld(tx: Tx, entrance: Entrance, conversationId: number): Promise<void> {
  for (;;) {
    const next = await takeComplete(tx, entrance.channel, conversationId);
    if (!next) return;
    if (!next.isAddressed || !(await admit(tx, entrance, next.event))) continue;
    await dispatch(turnOf(tx, entrance, await getConversation(tx.db, conversationId), next), next.event);
  }
}

/** Ends an event that met a fault of ours with a notice, so that it does not block the events behind it. */
export async function apologize(tx: Tx, entrance: Entrance, event: Incoming): Promise<Receipt> {
  if (event.type === "move" || !(await admit(tx, entrance, event))) return "refused";
  if (event.type === "message" && !event.isDirect && !event.mentionsBot) return "ignored";
  if (!(await isFirstSight(tx, entrance.channel, event.key))) return "duplicate";
  const { id: conversationId } = await openConversation(tx, conversationKey(entrance, event));
  await addReply(tx, { conversationId }, { markdown: say.command.internalError });
  return "refused";
}

async function becomesOwner(tx: Tx, entrance: Entrance, message: IncomingMessage): Promise<boolean> {
  const code = ownerCodeIn(message);
  if (code === undefined || !(await redeemOwnerCode(tx, entrance, code, message))) return false;
  const { id: conversationId } = await openConversation(tx, conversationKey(entrance, message));
  await addReply(tx, { conversationId }, { markdown: say.pairing.nowOwner });
  return true;
}

function commandIn({ text }: IncomingMessage, entrance: Entrance): Command | undefined {
  const parsed = parseCommand(text, commandTable(entrance));
  return parsed && "command" in parsed ? parsed.command : undefined;
}

/** Only the first message past the limit is answered. */
async function isFlood(turn: Turn, { flood, config }: Entrance): Promise<boolean> {
  const limit = config.limits.messages_per_minute;
  const count = flood.count(turn.caller.person, turn.tx.nowMs);
  if (count === limit + 1) await answer(turn, say.limits.tooFast(limit));
  return count > limit;
}

function turnOf(tx: Tx, entrance: Entrance, conversation: Conversation, { event, caller }: Arrival): Turn {
  const { config, settings, registry, helpNote } = entrance;
  const { isDirect, handle } = event;
  const isNative = event.type === "message" && event.isNative === true;
  const replyTo = event.type === "message" && !isDirect && !isNative ? event.id : undefined;
  const via = handle === undefined ? undefined : { handle, isPrivate: isNative };
  return { tx, config, settings, registry, helpNote, conversation, caller, isDirect, isNative, replyTo, via };
}
