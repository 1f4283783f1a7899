import { extname } from "node:path";
import { type APIAttachment, type APIMessage, type APIUser, MessageType } from "discord.js";
import type { Attachment, IncomingMessage, Quote, Sender } from "../../../src/contract/incoming.ts";
import type { Place } from "../api/places.ts";

/** People's messages hold 2000 characters too. */
const NEARLY_FULL_LENGTH = 1900;

export interface Bot {
  readonly id: string;
  readonly hasContent: boolean;
  readonly isThreadMode: boolean;
  /** The role that Discord made for it in this server, which the mention picker often inserts. */
  readonly roleId?: string;
}

export interface Member {
  readonly roles: readonly string[];
  readonly nick?: string | null;
}

/** Where a file is. The signed URL lapses, and its message then gives a new one. */
export interface FileRef {
  readonly url: string;
  readonly id: string;
  readonly message?: readonly [channelId: string, messageId: string];
}

/** Not a notice of a pin, a join, a new thread or the like. */
export function isWritten({ type = MessageType.Default }: APIMessage): boolean {
  return type === MessageType.Default || type === MessageType.Reply || type === MessageType.ChatInputCommand;
}

export function parseMessage(message: APIMessage, place: Place, member: Member | undefined, bot: Bot): IncomingMessage {
  const { id, referenced_message: repliedTo } = message;
  const isDirect = place.guildId === undefined;
  const mentionsBot =
    message.mentions.some((user) => user.id === bot.id) ||
    message.mention_roles.some((role) => role === bot.roleId) ||
    repliedTo?.author.id === bot.id;
  const isTopLevel = bot.isThreadMode && !isDirect && place.address.topic === undefined;
  const opensThread = isTopLevel && mentionsBot;
  const quote = repliedTo ? parseQuote(repliedTo, bot) : parseForward(message);
  return {
    type: "message",
    key: id,
    id,
    address: opensThread ? { chat: place.address.chat, topic: id } : place.address,
    sender: parseSender(message.author, place, member),
    isDirect,
    text: textOf(message, bot),
    mentionsBot,
    attachments: message.attachments.map((file) => parseAttachment(file, message)),
    ...(quote && { quote }),
    ...(message.content.length >= NEARLY_FULL_LENGTH && { mayContinue: true }),
    ...(isTopLevel && { isTopLevel }),
    // Without Message Content, a message with no mention comes empty.
    ...(bot.hasContent && (opensThread || place.ownerId === bot.id) && { allowsFollowUps: true }),
  };
}

export function parseSender(user: APIUser, { guildId }: Place, member: Member | undefined): Sender {
  return {
    id: user.id,
    name: member?.nick ?? nameOf(user),
    isBot: user.bot === true,
    ...(guildId !== undefined && { groups: groupsOf([guildId], member?.roles ?? []) }),
  };
}

export function groupsOf(guildIds: readonly string[], roleIds: readonly string[]): string[] {
  return [...guildIds.map((id) => `guild:${id}`), ...roleIds.map((id) => `role:${id}`)];
}

export function parseQuote(message: APIMessage, bot: Bot): Quote {
  return {
    id: message.id,
    author: nameOf(message.author),
    isOwn: message.author.id === bot.id,
    text: textOf(message, bot),
    attachments: message.attachments.map((file) => parseAttachment(file, message)),
  };
}

export function parseAttachment(file: APIAttachment, on?: APIMessage): Attachment {
  const ref: FileRef = { url: file.url, id: file.id, ...(on && { message: [on.channel_id, on.id] }) };
  // Discord strips a file name of all but ASCII, and keeps what the sender wrote as the title.
  const extension = extname(file.filename);
  const name = file.title ? file.title + (file.title.endsWith(extension) ? "" : extension) : file.filename;
  return { ref: JSON.stringify(ref), name, mediaType: file.content_type?.split(";")[0], bytes: file.size };
}

/** Forwarded words are someone else's, and Discord does not say whose. */
function parseForward(message: APIMessage): Quote | undefined {
  const forwarded = message.message_snapshots?.[0]?.message;
  if (!forwarded) return undefined;
  const attachments = forwarded.attachments.map((file) => parseAttachment(file, message));
  return { id: message.id, author: "a forwarded message", isOwn: false, text: forwarded.content, attachments };
}

function textOf(message: APIMessage, bot: Bot): string {
  // A comma or colon after a leading mention is part of the address.
  const words = message.content.replace(/^\s*<@[!&]?(\d+)>[,:，：]/, (whole, id: string) =>
    id === bot.id || id === bot.roleId ? "" : whole,
  );
  const text = words.replace(/<@([!&]?)(\d+)>( ?)/g, (whole, mark: string, id: string, space: string) => {
    if (id === (mark === "&" ? bot.roleId : bot.id)) return "";
    const user = message.mentions.find((mentioned) => mentioned.id === id);
    return user ? `@${nameOf(user)}${space}` : whole;
  });
  const stickers = (message.sticker_items ?? []).map(({ name }) => `[Sticker: ${name}]`);
  return [text, ...stickers].join(" ").trim();
}

function nameOf(user: APIUser): string {
  return user.global_name ?? user.username;
}
