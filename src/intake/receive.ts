// What happens to one event, inside the transaction that stores it.
import { parseCommand } from "../commands/parse.ts";
import { commandTable } from "../commands/table.ts";
import type { Config } from "../config/schema.ts";
import type { Receipt } from "../contract/channel.ts";
import type { Incoming, IncomingChoice, IncomingMessage } from "../contract/incoming.ts";
import { say } from "../messages/en.ts";
import type { Registry } from "../registry/registry.ts";
import { answer, type Turn } from "../router/turn.ts";
import {
  type Conversation,
  type ConversationKey,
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

/** One channel's way in. */
export interface Entrance extends Gate {
  readonly config: Config;
  readonly registry: Registry;
  readonly flood: FloodMeter;
}

type FromPerson = IncomingMessage | IncomingChoice;

export async function receive(tx: Tx, entrance: Entrance, event: Incoming): Promise<Receipt> {
  if (event.type === "move") {
    await moveChat(tx, entrance.channel, event.fromChat, event.toChat);
    return "accepted";
  }
  if (event.sender.isBot) return "ignored";
  if (event.type === "message" && (await becomesOwner(tx, entrance, event))) return "accepted";
  const caller = await admit(tx, entrance, event);
  if (!caller) {
    if (event.isDirect && event.type === "message") await requestPairing(tx, entrance, event);
    return "refused";
  }

  const parsed = event.type === "message" ? parseCommand(event.text, commandTable(entrance.registry)) : undefined;
  const command = parsed && "command" in parsed ? parsed.command.name : undefined;
  const isAddressed = event.type === "choice" || event.isDirect || event.mentionsBot || command !== undefined;
  const arrival: Arrival = { event, caller, isAddressed, isCommand: command !== undefined };
  const key = conversationKey(entrance, event);
  const known = await findConversation(tx.db, key);
  const held = known ? await heldIn(tx.db, known.id) : [];
  const mayBePart = event.type === "message" && event.album !== undefined;
  if (!isAddressed && !mayBePart && !held.some((earlier) => earlier.caller.person === caller.person)) return "ignored";
  if (!(await isFirstSight(tx, entrance, event))) return "duplicate";

  const conversation = known ?? (await openConversation(tx, key));
  const turn = turnOf(tx, entrance, conversation, arrival);
  if (isAddressed && command !== "stop" && (await isFlood(turn, entrance))) return "refused";
  if (held.length === 0 && !awaitsParts(arrival)) {
    await dispatch(turn, event);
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
  if (!(await isFirstSight(tx, entrance, event))) return "duplicate";
  const { id: conversationId } = await openConversation(tx, conversationKey(entrance, event));
  await addReply(tx, { conversationId }, { markdown: say.command.internalError });
  return "refused";
}

async function becomesOwner(tx: Tx, entrance: Entrance, message: IncomingMessage): Promise<boolean> {
  const code = ownerCodeIn(message);
  if (code === undefined || !(await redeemOwnerCode(tx, entrance, code, message))) return false;
  await isFirstSight(tx, entrance, message);
  const { id: conversationId } = await openConversation(tx, conversationKey(entrance, message));
  await addReply(tx, { conversationId }, { markdown: say.pairing.nowOwner });
  return true;
}

async function isFirstSight({ db, nowMs }: Tx, { channel }: Gate, { key }: Incoming): Promise<boolean> {
  const { numInsertedOrUpdatedRows } = await db
    .insertInto("seen")
    .values({ channel, key, received_at: nowMs })
    .onConflict((conflict) => conflict.doNothing())
    .executeTakeFirst();
  return numInsertedOrUpdatedRows === 1n;
}

/** Only the first message past the limit is answered. */
async function isFlood(turn: Turn, { flood, config }: Entrance): Promise<boolean> {
  const limit = config.limits.messages_per_minute;
  const count = flood.count(turn.caller.person, turn.tx.nowMs);
  if (count === limit + 1) await answer(turn, say.limits.tooFast(limit));
  return count > limit;
}

function conversationKey({ channel, settings }: Gate, { address, sender, isDirect }: FromPerson): ConversationKey {
  const isOwn = isDirect || settings.session.group_scope === "per_user";
  return { channel, address, person: isOwn ? `${channel}:${sender.id}` : undefined };
}

function turnOf(tx: Tx, { config, settings, registry }: Entrance, conversation: Conversation, arrival: Arrival): Turn {
  const { event, caller } = arrival;
  const replyTo = event.type === "message" && !event.isDirect ? event.id : undefined;
  return { tx, config, settings, registry, conversation, caller, isDirect: event.isDirect, replyTo };
}
