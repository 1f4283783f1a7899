import type { CallbackQuery, Message, Update, User } from "grammy/types";
import type { Address, Incoming, IncomingChoice, Quote, Sender } from "../../../src/contract/incoming.ts";
import { attachmentsOf, describe } from "./media.ts";
import { type Bot, readRequest, readText } from "./text.ts";

/** Apps cut a long paste at a line or word end shortly before 4,096 characters. */
const NEAR_LIMIT_LENGTH = 3800;

/** Gives nothing for edits, service messages and commands for other bots. */
export function parseUpdate({ message, callback_query: press }: Update, bot: Bot): Incoming | undefined {
  if (press) return parsePress(press, bot);
  if (!message) return undefined;
  // Both the old chat and the new one announce a move. They share a key, so whichever comes first counts.
  if (message.migrate_to_chat_id) return move(message.chat.id, message.migrate_to_chat_id, bot);
  if (message.migrate_from_chat_id) return move(message.migrate_from_chat_id, message.chat.id, bot);
  return parseMessage(message, bot);
}

function move(from: number, to: number, bot: Bot): Incoming {
  return { type: "move", key: `${bot.id}:move:${from}`, fromChat: String(from), toChat: String(to) };
}

function parseMessage(message: Message, bot: Bot): Incoming | undefined {
  const sender = senderOf(message);
  const request = readRequest(message, bot);
  if (!sender || !request || message.from?.id === bot.id) return undefined;
  const attachments = attachmentsOf(message);
  const text = request.text || describe(message);
  if (!text && !request.namesBot && attachments.length === 0) return undefined;
  const quote = quoteOf(message, bot);
  return {
    type: "message",
    key: `${bot.id}:${message.chat.id}:${message.message_id}`,
    id: String(message.message_id),
    address: addressOf(message),
    sender,
    isDirect: message.chat.type === "private",
    text,
    mentionsBot: request.namesBot || quote?.isOwn === true,
    attachments,
    ...(quote && { quote }),
    ...(message.media_group_id && { album: message.media_group_id }),
    ...((message.text?.length ?? 0) >= NEAR_LIMIT_LENGTH && { mayContinue: true }),
  };
}

function parsePress({ id, from, message, data }: CallbackQuery, bot: Bot): IncomingChoice | undefined {
  if (!message || data === undefined) return undefined;
  return {
    type: "choice",
    key: `${bot.id}:choice:${id}`,
    address: addressOf(message),
    sender: person(from),
    isDirect: message.chat.type === "private",
    on: String(message.message_id),
    choiceId: data,
  };
}

/** A chain of replies has a thread id too, but Telegram refuses that one in a send. */
function addressOf(message: Pick<Message, "chat" | "is_topic_message" | "message_thread_id">): Address {
  const chat = String(message.chat.id);
  const topic = message.is_topic_message ? message.message_thread_id : undefined;
  return topic === undefined ? { chat } : { chat, topic: String(topic) };
}

/** For anonymous admins and channels, `from` is one stand-in that all of them share, so it must never be admitted. */
function senderOf({ from, sender_chat: chat, author_signature, is_automatic_forward }: Message): Sender | undefined {
  if (!chat) return from && person(from);
  const id = String(chat.id);
  return { id, name: author_signature ?? chat.title ?? id, isBot: is_automatic_forward === true };
}

function person(user: User): Sender {
  const name = [user.first_name, user.last_name].filter(Boolean).join(" ");
  return { id: String(user.id), name: name || String(user.id), isBot: user.is_bot };
}

function quoteOf({ reply_to_message: quoted, quote: selection }: Message, bot: Bot): Quote | undefined {
  // Every message in a topic looks like a reply to the notice that opened it.
  if (!quoted || quoted.forum_topic_created) return undefined;
  const text = selection?.text ?? (readText(quoted) || describe(quoted));
  const attachments = attachmentsOf(quoted);
  if (!text && attachments.length === 0) return undefined;
  const author = senderOf(quoted)?.name ?? "";
  return { id: String(quoted.message_id), author, isOwn: quoted.from?.id === bot.id, text, attachments };
}
